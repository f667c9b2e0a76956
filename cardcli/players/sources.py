"""A strategy file's code, with that of the neighbours it imports, and their fingerprint."""

import ast
import os
import sys
import warnings
from collections.abc import Iterator
from hashlib import sha256
from importlib.util import decode_source
from pathlib import Path

from cardcli.errors import BadInput
from cardcli.files.text import decode, open_bytes


class BadSyntax(BadInput):
    """The file is there, but is not Python."""


def read_bytes(path: Path) -> bytes:
    with open_bytes(path) as file:
        return file.read()


def read_source(path: Path) -> str:
    data = read_bytes(path)
    try:
        if b"\0" not in data:
            return decode_source(data)  # which heeds a `coding:` line
    except (SyntaxError, ValueError):
        pass
    return decode(data)


def read_with_neighbours(path: Path) -> dict[str, str]:
    """Source code by absolute path. A syntax error in the file itself is refused here."""
    code: dict[str, str] = {}
    waiting = [path]
    while waiting:
        file = waiting.pop()
        if (key := os.path.abspath(file)) in code:
            continue
        code[key] = read_source(file)
        try:
            with warnings.catch_warnings(action="ignore"):
                waiting += _imported(ast.parse(code[key]), file, path.parent)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            if file == path:
                line, cause = getattr(error, "lineno", 1) or 1, getattr(error, "msg", error)
                raise BadSyntax(f"{path}:{line}: syntax error: {cause}; mend that line") from None
    return code


def is_reserved(module: str) -> bool:
    """A neighbour cannot stand in for these, since the runner in the same process needs them."""
    return module in sys.stdlib_module_names or module == "cardcli"


def _imported(tree: ast.AST, file: Path, folder: Path) -> Iterator[Path]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            base, modules = folder, [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = file.parent.joinpath(*[".."] * (node.level - 1)) if node.level else folder
            modules = [f"{node.module or ''}.{alias.name}".lstrip(".") for alias in node.names]
        else:
            continue
        for module in modules:
            place = base
            if base == folder and is_reserved(module.partition(".")[0]):
                continue
            for part in module.split("."):
                place /= part
                yield from filter(os.path.isfile, (place.with_suffix(".py"), place / "__init__.py"))


def fingerprint(path: Path, code: dict[str, str]) -> str:
    """It survives moving the folder, renaming the file itself, and a change of line endings."""
    own = os.path.abspath(path)
    digest = sha256(code[own].encode(errors="replace"))
    for other in sorted(code.keys() - {own}):
        name = Path(os.path.relpath(other, os.path.dirname(own))).as_posix()
        digest.update(f"\0{name}\0{code[other]}".encode(errors="replace"))
    return digest.hexdigest()
