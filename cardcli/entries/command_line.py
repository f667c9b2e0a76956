"""An entry's command line: its words, and the files that they name."""

import os
import shlex
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from cardcli.errors import BadInput
from cardcli.system.text import relative_to
from cardcli.wording import brief


def split(line: str | Sequence[str]) -> tuple[str, ...]:
    try:
        escaped = line.replace("\\", "\\\\") if isinstance(line, str) and os.name == "nt" else line
        words = tuple(shlex.split(escaped) if isinstance(escaped, str) else escaped)
    except ValueError as error:
        raise BadInput(
            f"the command cannot be split into words ({error}); mend its quotes"
        ) from None
    if not words or "\0" in "".join(words):
        raise BadInput(
            "the command is empty; write a program and its arguments, as in `node bot.js`"
        )
    return words


def resolved(words: Sequence[str], folder: Path) -> list[str]:
    """The words to run in `folder`: the program's full path, and `~` or `\\` mended in a path."""
    return [_program(words[0], folder), *(_argument(word, folder) for word in words[1:])]


def is_path(word: str) -> bool:
    return "/" in word or "\\" in word


def _argument(word: str, folder: Path) -> str:
    path = relative_to(folder, word)
    mended = is_path(word) and not os.path.exists(folder / word) and os.path.exists(path)
    return str(path) if mended else word


def _program(word: str, folder: Path) -> str:
    # `shutil.which` alone would take a relative part of PATH from the caller's folder.
    windows = os.name == "nt"
    folders = [".", *os.get_exec_path()] if windows else os.get_exec_path()
    path = relative_to(folder, word)
    for place in [path] if is_path(word) else [folder / each / word for each in folders]:
        for suffix in _suffixes(word) if windows else [""]:
            if found := shutil.which(f"{place}{suffix}"):
                return os.path.abspath(found)
    if os.path.isfile(path):
        fix = "make it executable (chmod +x)" if is_path(word) else f"write ./{word}"
        raise BadInput(f"`{word}` cannot be run; {fix}, or put its interpreter before it")
    raise BadInput(f"the program `{brief(word)}` was not found; install it, or give its path")


def _suffixes(word: str) -> list[str]:
    """Windows runs `npx.cmd`, and not the `npx` beside it, which is for other systems."""
    known = [each for each in os.getenv("PATHEXT", ".EXE").split(";") if each]
    return [""] if word.upper().endswith(tuple(map(str.upper, known))) else [*known, ""]


def script_problem(program: str) -> str:
    """What is wrong with a script's `#!` line, if anything. The system's own message misleads."""
    with suppress(OSError), open(program, "rb") as file:
        line = file.readline(256)
        name = os.path.basename(program)
        if line.startswith(b"\xef\xbb\xbf#!"):
            return f"{name} has a byte order mark before its #! line; save it as plain UTF-8"
        if not line.startswith(b"#!"):
            return ""
        if line.endswith(b"\r\n"):
            return f"{name} has Windows line endings (CRLF), which break its #! line; save with LF"
        words = line[2:].decode(errors="replace").split()
        for word in words[: 2 if words and words[0].endswith("/env") else 1]:
            if not word.startswith("-") and not shutil.which(word):
                return f"the #! line of {name} names the interpreter {word}, which is not installed"
    return ""
