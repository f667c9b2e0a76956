"""A strategy file's code, with that of the neighbours it imports."""

import ast
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import decode_source
from pathlib import Path

from cardcli.errors import BadInput
from cardcli.system.text import decode, open_bytes


class BadSyntax(BadInput):
    """The file is there, but is not Python."""


def read_source(path: Path) -> str:
    with open_bytes(path) as file:
        data = file.read()
    try:
        if b"\0" not in data:
            return decode_source(data)  # which heeds a `coding:` line
    except (SyntaxError, ValueError):
        pass
    return decode(data)


def read_with_neighbours(path: Path) -> dict[str, str]:
    """Return code by absolute path, the file's own first. A syntax error in that is refused."""
    own = Path(os.path.realpath(path))
    code: dict[str, str] = {}
    waiting = [own]
    while waiting:
        file = waiting.pop()
        key = os.path.abspath(file)
        if key in code:
            continue
        code[key] = read_source(path if file == own else file)
        try:
            with warnings.catch_warnings(action="ignore"):
                for place in _places(ast.parse(code[key]), file, own.parent):
                    waiting += filter(os.path.isfile, (Path(f"{place}.py"), place / "__init__.py"))
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            if file == own:
                line = getattr(error, "lineno", 1) or 1
                cause = getattr(error, "msg", error)
                raise BadSyntax(f"{path}:{line}: syntax error: {cause}; fix that line") from None
    return code


def is_reserved(module: str) -> bool:
    """A neighbour cannot stand in for these, since cardcli's code in its process needs them."""
    return module in sys.stdlib_module_names or module == "cardcli"


def parsed(source: str) -> ast.Module:
    """Return an empty module if the source cannot be parsed. Loading it will report that."""
    with (
        suppress(SyntaxError, ValueError, RecursionError, MemoryError),
        warnings.catch_warnings(action="ignore"),
    ):
        return ast.parse(source)
    return ast.Module([], [])


def imported_names(code: dict[str, str]) -> set[str]:
    """Return the top-level modules in the `import` statements, other than the reserved ones."""
    names = set()
    for source in code.values():
        for dots, module in imports(parsed(source)):
            if not dots:
                names.add(module.partition(".")[0])
    return {name for name in names if not is_reserved(name)}


def imports(tree: ast.AST) -> Iterator[tuple[int, str]]:
    """Yield each module that may be imported, after its number of leading dots."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield 0, alias.name
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                yield node.level, f"{node.module or ''}.{alias.name}".lstrip(".")


def imported_places(code: dict[str, str]) -> set[Path]:
    """Return where the `import` statements may find a neighbour, as paths with no suffix."""
    folder = Path(next(iter(code))).parent
    return {place for path in code for place in _places(parsed(code[path]), Path(path), folder)}


def _places(tree: ast.AST, file: Path, folder: Path) -> Iterator[Path]:
    for dots, module in imports(tree):
        place = folder
        if dots:  # One dot is the file's own folder, and each further dot goes up.
            place = file.parent / ("../" * (dots - 1))
        if place != folder or not is_reserved(module.partition(".")[0]):
            for part in module.split("."):
                place /= part
                yield place
