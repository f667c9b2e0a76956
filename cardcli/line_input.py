"""Reading a line that a person types, with line editing where the system has it."""

import io
import sys
from contextlib import suppress
from functools import cache
from types import ModuleType
from typing import cast

from cardcli import signals, terminal
from cardcli.errors import Quit, RunFailed
from cardcli.files.text import encoding_of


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
        typed = (
            stdin.encoding
            if stdin.isatty()
            else encoding_of(cast(io.BufferedReader, stdin.buffer).peek(4))
        )
        stdin.reconfigure(encoding=typed, errors="replace")


def edited_line(question: str) -> str:
    if (editor := line_editor()) is None:
        return input(question)
    with signals.surviving_ctrl_z(lambda: terminal.emit(question + editor.get_line_buffer())):
        return input(question)


def ask(question: str) -> str:
    question, typed = terminal.fit(question), terminal.is_terminal(sys.stdin)
    try:
        if typed and terminal.is_terminal(sys.stdout):
            _prepare_stdin()
            return edited_line(question)
        terminal.emit(question)
        _prepare_stdin()
        if not (line := sys.stdin.readline(1 << 16) if sys.stdin else ""):
            raise EOFError
    except KeyboardInterrupt:
        terminal.say()
        raise
    except EOFError:
        terminal.say()
        if typed:
            raise Quit from None
        raise RunFailed(
            "input ended in the middle of a game. Type `quit` to stop early; "
            "for a game among robots, use `cardcli play GAME --humans 0`"
        ) from None
    if not typed:
        terminal.say(line.strip())
    return line
