"""Tells the user everything that is not a result. It all goes to stderr."""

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
_NARROWEST = 30
_WIDEST = 78
_ESCAPES_ON = 0x5  # Windows' flags for processed output and for a virtual terminal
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
    """Return whether this terminal now obeys escape codes. Windows' console must be asked to."""
    if sys.platform == "win32":
        handle = ctypes.c_void_p(msvcrt.get_osfhandle(fd))
        mode = (_console_mode(fd) or 0) | _ESCAPES_ON
        return bool(ctypes.windll.kernel32.SetConsoleMode(handle, mode))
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
    """Return how long a line on stderr may be."""
    with suppress(OSError, ValueError, AttributeError):
        columns = os.get_terminal_size(sys.stderr.fileno()).columns or 80
        return max(min(columns - 2, _WIDEST), _NARROWEST)
    return _WIDEST


def wrapped(text: str) -> str:
    return wording.wrapped(text, width())


def is_unicode(stream: TextIO | None) -> bool:
    # In the C locale Python writes UTF-8 all the same, which a terminal there may not show.
    ascii_locale = os.name != "nt" and not locale.getencoding().lower().startswith("utf")
    if ascii_locale and (stream is sys.stderr or is_terminal(stream)):
        return False
    encoding = getattr(stream, "encoding", None) or "utf"
    return encoding.lower().startswith("utf")


def fit(text: str, stream: TextIO | None = None) -> str:
    """Make lines safe for any terminal. Without Unicode, our own words get plain letters."""
    if not is_unicode(stream or sys.stderr):
        text = text.replace("plié", "plie").replace("–", "-")
    return "\n".join(map(printable, text.split("\n")))


def with_cards(text: str, stream: TextIO, signs: bool = True) -> str:
    """On a terminal, draw hearts and diamonds in red, and suits as `signs` if it can."""
    if not takes_escapes(stream):
        return text
    signs = signs and is_unicode(stream)

    def drawn(card: re.Match[str]) -> str:
        shown = card[0]
        rank, suit = card.groups()
        if not rank or shown in names:  # It is in backquotes, or is part of a name.
            return shown
        if signs:
            shown = rank + _SIGNS[suit]
        if suit in "HD" and not os.getenv("NO_COLOR"):
            shown = f"\x1b[31m{shown}\x1b[0m"
        return shown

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
    except OSError:  # Nobody is listening, which is no reason to stop a match.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)


def command(*words: str) -> str:
    """Return a cardcli command, quoted for this system's shell."""
    quoted = quoted_for_cmd if os.name == "nt" else shlex.quote
    return " ".join(quoted(word) for word in ("cardcli", *words))


def quoted_for_cmd(word: str) -> str:
    """Quote a word for Windows' `cmd`, which reads the line, and the program, which splits it."""
    if re.fullmatch(r"[\w./\\:=+-]+", word):
        return word
    # Backslashes count double before a quote. No quotes hide `%`, but `%"PATH"%` names no variable.
    parts = [re.sub(r'(\\+)(?="|\Z)', r"\1\1", part) for part in word.split("%")]
    return "%".join('"' + part.replace('"', '""') + '"' for part in parts)


def short_path(path: str) -> str:
    return path.removeprefix(os.getcwd() + os.sep)
