"""Everything said to the user that is not a result. It all goes to stderr."""

import locale
import os
import re
import shlex
import subprocess
import sys
import threading
from typing import TextIO

from cardcli.wording import printable

_RED_CARD = re.compile(r"(?<![\w#])(?:10|[2-9AJQK])[HD]\b")
_STYLE = re.compile(r"\x1b\[[0-9;]*m")
CLEAR_LINE = "\r\x1b[K"
progress_showing = threading.Event()  # on a line that must be wiped before anything is said


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty()


def takes_escapes(stream: TextIO | None) -> bool:
    return is_terminal(stream) and os.environ.get("TERM") != "dumb"


def fit(text: str) -> str:
    """Lines that any terminal can show. cardcli's only word beyond ASCII is plié."""
    if not (locale.getencoding().lower().startswith("utf") and _stderr_is_unicode()):
        text = text.replace("plié", "plie")
    return "\n".join(map(printable, text.split("\n")))


def _stderr_is_unicode() -> bool:
    return (getattr(sys.stderr, "encoding", None) or "utf-8").lower().startswith("utf")


def coloured(text: str, stream: TextIO) -> str:
    if os.environ.get("NO_COLOR") or not takes_escapes(stream):
        return text
    return _RED_CARD.sub("\x1b[31m\\g<0>\x1b[0m", text)


def say(text: str = "") -> None:
    wipe = CLEAR_LINE if progress_showing.is_set() else ""
    emit(wipe + fit(text) + "\n")


def show(text: str) -> None:
    """Say something about a game, with hearts and diamonds in red."""
    emit(coloured(fit(text), sys.stderr) + "\n")


def quote(name: str, text: str) -> None:
    """Pass on what a bot printed, under its name."""
    plain = _STYLE.sub("", text)
    say("\n".join(f"[{name}] {line}" for line in plain.splitlines() or [""]))


def warn(text: str) -> None:
    say(f"Warning: {text}")


def emit(raw: str) -> None:
    if sys.stderr is None:
        return
    try:
        sys.stderr.write(raw)
        sys.stderr.flush()
    except OSError:  # nobody is listening, which is no reason to stop a match
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)


def command(*words: str) -> str:
    """A cardcli command, quoted for this system's shell."""
    return (subprocess.list2cmdline if os.name == "nt" else shlex.join)(["cardcli", *words])


def short_path(path: str) -> str:
    return path.removeprefix(os.getcwd() + os.sep)
