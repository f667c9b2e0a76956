"""Reads a line that a person types, with line editing where the system has it."""

import io
import os
import sys
import threading
from concurrent.futures import Future
from contextlib import suppress
from functools import cache
from types import ModuleType
from typing import cast

from cardcli.errors import InputEnded, Quit
from cardcli.system import signals, terminal
from cardcli.system.text import encoding_of


@cache
def line_editor() -> ModuleType | None:
    """Importing `readline` is what turns line editing on, where the system has it."""
    with suppress(ImportError):
        import readline

        return readline
    return None


@cache
def _prepare_stdin() -> None:
    stdin = cast(io.TextIOWrapper, sys.stdin)
    with suppress(AttributeError, OSError):
        encoding = stdin.encoding
        if not stdin.isatty():
            encoding = encoding_of(cast(io.BufferedReader, stdin.buffer).peek(4))
        stdin.reconfigure(encoding=encoding, errors="replace")


def edited_line(question: str) -> str:
    editor = line_editor()
    if editor is None:
        return input(question)
    with signals.surviving_ctrl_z(lambda: terminal.emit(question + editor.get_line_buffer())):
        return input(question)


def _line() -> str:
    _prepare_stdin()
    return sys.stdin.readline(1 << 16) if sys.stdin else ""


_awaited: list["Future[str]"] = []  # A line that did not come in time serves the next question.


@cache
def _own_stdin() -> None:
    """At exit Python closes its own stdin, and would wait for ever for a thread that reads it."""
    if sys.stdin:
        sys.stdin = open(os.dup(0), encoding=sys.stdin.encoding, closefd=False)  # noqa: SIM115


def _line_in_time() -> str:
    """Where no signal can end a read, a thread does the reading."""
    if not _awaited:
        _own_stdin()
        line = Future[str]()
        _awaited.append(line)
        threading.Thread(target=lambda: line.set_result(_line()), daemon=True).start()
    text = signals.result_of(_awaited[0])
    _awaited.clear()
    return text


def ask(question: str) -> str:
    """Return the answer. At the end of input, raise Quit for a person and InputEnded for a pipe."""
    question = terminal.fit(question)
    if terminal.is_terminal(sys.stderr) and len(question) > terminal.width():
        above, newline, last = terminal.wrapped(question.rstrip()).rpartition("\n")
        terminal.emit(above + newline)
        question = f"{last} "
    typed = terminal.is_terminal(sys.stdin)
    try:
        if signals.has_deadline() or _awaited:
            terminal.emit(question)
            line = _line_in_time()
        elif typed and terminal.is_terminal(sys.stdout):
            _prepare_stdin()
            return edited_line(question)
        else:
            terminal.emit(question)
            line = _line()
        if not line:
            raise EOFError
    except KeyboardInterrupt:
        terminal.say()
        raise
    except EOFError:
        terminal.say()
        if typed:
            raise Quit from None
        raise InputEnded(
            "input ended in the middle of a game. Type `quit` to stop early; "
            "for a game among robots, use `cardcli play GAME --humans 0`"
        ) from None
    if not typed:
        terminal.say(line.strip())
    return line
