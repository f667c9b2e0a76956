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
    """Return the words of a line. On Windows, a backslash is part of a path, and no escape."""
    if isinstance(line, str) and os.name == "nt":
        line = line.replace("\\", "\\\\")
    try:
        words = tuple(shlex.split(line) if isinstance(line, str) else line)
    except ValueError as error:
        raise BadInput(
            f"the command cannot be split into words ({error}); fix its quotes"
        ) from None
    if not words or "\0" in "".join(words):
        raise BadInput(
            "the command is empty; write a program and its arguments, as in `node bot.js`"
        )
    return words


def resolved(words: Sequence[str], folder: Path) -> list[str]:
    """Return the words to run in `folder`: the program's full path, and `~` or `\\` put right."""
    return [_program(words[0], folder), *(_argument(word, folder) for word in words[1:])]


def files_named(words: Sequence[str], folder: Path) -> tuple[list[Path], list[Path]]:
    """Return two lists: the program if it is given by a path, and the arguments that are files."""
    program, *arguments = resolved(words, folder)
    files = [folder / word for word in arguments if os.path.isfile(folder / word)]
    if is_path(words[0]):
        return [Path(program)], files
    return [], files


def is_path(word: str) -> bool:
    return "/" in word or "\\" in word


def _argument(word: str, folder: Path) -> str:
    path = relative_to(folder, word)
    if is_path(word) and not os.path.exists(folder / word) and os.path.exists(path):
        return str(path)
    return word


def _program(word: str, folder: Path) -> str:
    for place in _places_to_look(word, folder):
        for suffix in _suffixes(word):
            found = shutil.which(f"{place}{suffix}")
            if found:
                return os.path.abspath(found)
    if os.path.isfile(relative_to(folder, word)):
        fix = "make it executable (chmod +x)" if is_path(word) else f"write ./{word}"
        raise BadInput(f"`{word}` cannot be run; {fix}, or put its interpreter before it")
    raise BadInput(f"the program `{brief(word)}` was not found; install it, or give its path")


def _places_to_look(word: str, folder: Path) -> list[Path]:
    """`shutil.which` alone would take a relative part of PATH from the caller's folder."""
    if is_path(word):
        return [relative_to(folder, word)]
    searched = os.get_exec_path()
    if os.name == "nt":
        searched = [".", *searched]
    return [folder / each / word for each in searched]


def _suffixes(word: str) -> list[str]:
    """Windows runs `npx.cmd`, and not the `npx` beside it, which is for other systems."""
    if os.name != "nt":
        return [""]
    known = [each for each in os.getenv("PATHEXT", ".EXE").split(";") if each]
    if any(word.upper().endswith(suffix.upper()) for suffix in known):
        return [""]
    return [*known, ""]


def script_problem(program: str) -> str:
    """Say what is wrong with a script's `#!` line, if anything. The system's message misleads."""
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
        programs = words[:1]
        if words and words[0].endswith("/env"):
            programs = words[:2]
        for word in programs:
            if not word.startswith("-") and not shutil.which(word):
                return f"the #! line of {name} names the interpreter {word}, which is not installed"
    return ""
