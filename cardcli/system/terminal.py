"""Everything said to the user that is not a result. It all goes to stderr."""

import locale
import os
import re
import shlex
import sys
import threading
from contextlib import suppress
from functools import cache
from typing import TextIO

from cardcli import wording
from cardcli.wording import printable

if sys.platform == "win32":
    import ctypes
    import msvcrt

_CARD = re.compile(r"`[^`\n]*`|(?<![\w#/.-])(10|[2-9AJQK])([SHDC])(?![\w/-])")
_SIGNS = dict(zip("SHDC", "♠♥♦♣", strict=True))
_WIDEST = 78
_STYLE = re.compile(r"\x1b\[[0-9;]*m")
CLEAR_LINE = "\r\x1b[K"
names: set[str] = set()  # the words in players' names, which are never drawn as cards
progress_showing = threading.Event()  # on a line that must be wiped before anything is said


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty() and _is_terminal(stream.fileno())


def _is_terminal(fd: int) -> bool:
    """On Windows the null device passes for one, unless it is asked for its console mode."""
    return os.isatty(fd) and (sys.platform != "win32" or _console_mode(fd) is not None)


def _switch_escapes_on(fd: int) -> bool:
    """Whether this terminal now obeys escape codes. Windows' classic console must be asked to."""
    if sys.platform == "win32":
        handle = ctypes.c_void_p(msvcrt.get_osfhandle(fd))
        return bool(ctypes.windll.kernel32.SetConsoleMode(handle, (_console_mode(fd) or 0) | 0x5))
    return True


def _console_mode(fd: int) -> int | None:
    mode = None
    if sys.platform == "win32":
        handle = ctypes.c_void_p(msvcrt.get_osfhandle(fd))
        found = ctypes.c_ulong()
        if ctypes.windll.kernel32.GetConsoleMode(handle, ctypes.byref(found)):
            mode = found.value
    return mode


def takes_escapes(stream: TextIO | None) -> bool:
    if stream is None or not is_terminal(stream) or os.environ.get("TERM") == "dumb":
        return False
    return _switch_escapes_on(stream.fileno())


def width() -> int:
    """How long a line on stderr may be."""
    with suppress(OSError, ValueError, AttributeError):
        return max(min((os.get_terminal_size(sys.stderr.fileno()).columns or 80) - 2, _WIDEST), 30)
    return _WIDEST


def wrapped(text: str) -> str:
    return wording.wrapped(text, width())


def is_unicode(stream: TextIO | None) -> bool:
    # In the C locale Python writes UTF-8 all the same, which a terminal there may not show.
    ascii_locale = os.name != "nt" and not locale.getencoding().lower().startswith("utf")
    own = stream is sys.stderr or is_terminal(stream)
    return (getattr(stream, "encoding", None) or "utf").lower().startswith("utf") and not (
        own and ascii_locale
    )


def fit(text: str, stream: TextIO | None = None) -> str:
    """Lines that are safe on any terminal. cardcli's own text beyond ASCII gets plain letters."""
    if not is_unicode(stream or sys.stderr):
        text = text.replace("plié", "plie").replace("–", "-")
    return "\n".join(map(printable, text.split("\n")))


def with_cards(text: str, stream: TextIO, signs: bool = True) -> str:
    """On a terminal: hearts and diamonds in red, and suits as `signs` if it can show them."""
    if not takes_escapes(stream):
        return text
    signs = signs and is_unicode(stream)

    def drawn(card: re.Match[str]) -> str:
        if not card[1] or card[0] in names:
            return card[0]
        shown = card[1] + _SIGNS[card[2]] if signs else card[0]
        return f"\x1b[31m{shown}\x1b[0m" if card[2] in "HD" and not os.getenv("NO_COLOR") else shown

    return _CARD.sub(drawn, text)


def say(text: str = "") -> None:
    wipe = CLEAR_LINE if progress_showing.is_set() else ""
    emit(wipe + fit(text) + "\n")


def show(text: str, signs: bool = True) -> None:
    """Say something about a game."""
    if is_terminal(sys.stderr):
        text = wrapped(text)
    emit(with_cards(fit(text), sys.stderr, signs) + "\n")


def quote(name: str, text: str) -> None:
    """Pass on what a bot printed, under its name."""
    plain = _STYLE.sub("", text)
    say("\n".join(f"[{name}] {line}" for line in plain.splitlines() or [""]))


def warn(text: str) -> None:
    say(f"Warning: {text}")


warn_once = cache(warn)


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
    return " ".join(map(quoted_for_cmd if os.name == "nt" else shlex.quote, ["cardcli", *words]))


def quoted_for_cmd(word: str) -> str:
    """For Windows' `cmd`, which reads the line first, and for the program, which splits it."""
    if re.fullmatch(r"[\w./\\:=+-]+", word):
        return word
    # Backslashes count double before a quote. No quotes hide `%`, but `%"PATH"%` names no variable.
    parts = [re.sub(r'(\\+)(?="|\Z)', r"\1\1", part) for part in word.split("%")]
    return "%".join('"' + part.replace('"', '""') + '"' for part in parts)


def short_path(path: str) -> str:
    return path.removeprefix(os.getcwd() + os.sep)
