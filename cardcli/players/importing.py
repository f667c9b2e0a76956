"""A strategy file is imported as Python would, but from the code that was read at the start."""

import marshal
import os
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress
from importlib.machinery import (
    EXTENSION_SUFFIXES,
    BuiltinImporter,
    FrozenImporter,
    ModuleSpec,
    PathFinder,
    SourceFileLoader,
)
from importlib.util import module_from_spec, spec_from_file_location
from itertools import count
from pathlib import Path
from types import CodeType, ModuleType
from typing import cast

from cardcli.entries.sources import imported_names, is_reserved, read_source
from cardcli.errors import BadInput

_PLAIN_PATH = list(sys.path)  # before any strategy has added to it
_code: dict[str, str] = {}  # by path
_compiled: dict[str, bytes] = {}  # by path, some of that code as `compiled` gave it
_imported: set[str] = set()  # by the strategies that share this process
_numbers = count(1)


class Clash(BadInput):
    """Two strategies cannot share a process."""


class _Loader(SourceFileLoader):
    """This compiles the code that was fingerprinted, and never reads or writes `__pycache__`."""

    def get_code(self, fullname: str) -> CodeType:
        if self.path in _compiled:
            return cast(CodeType, marshal.loads(_compiled[self.path]))
        source = _code[self.path] if self.path in _code else read_source(Path(self.path))
        return compile(source, self.path, "exec", dont_inherit=True)


def compiled(code: dict[str, str]) -> dict[str, bytes]:
    """Compile code once for many processes. A file that Python objects to is left to them."""
    done = {}
    for path, source in code.items():
        with suppress(Exception), warnings.catch_warnings(action="error"):
            done[path] = marshal.dumps(compile(source, path, "exec", dont_inherit=True))
    return done


use_compiled = _compiled.update


class _Finder:
    """This keeps a neighbour from replacing a standard module, and gives others to _Loader."""

    @staticmethod
    def find_spec(
        name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if is_reserved(name.partition(".")[0]):
            inside = BuiltinImporter.find_spec(name) or FrozenImporter.find_spec(name)
            return inside or PathFinder.find_spec(name, path or _PLAIN_PATH)
        spec = PathFinder.find_spec(name, path)
        if spec and spec.origin and isinstance(spec.loader, SourceFileLoader):
            installed = "-packages" in spec.origin and spec.origin not in _code
            return None if installed else _spec(name, spec.origin)
        for folder in path or sys.path:
            file = os.path.join(folder, name.rpartition(".")[2] + ".py")
            if file in _code:  # it has been deleted since it was read
                return _spec(name, file)
        return None


class _FolderFinder:
    """This finds modules among some known files. Python's own finder must list the folder."""

    def __init__(self, folder: str, files: Sequence[str]) -> None:
        self.folder = folder
        self.files = files

    def find_spec(self, name: str, target: ModuleType | None = None) -> ModuleSpec | None:
        place = os.path.join(self.folder, name.rpartition(".")[2])
        for stem in os.path.join(place, "__init__"), place:
            for suffix in *EXTENSION_SUFFIXES, ".py", ".pyc":
                if stem + suffix in self.files:
                    return spec_from_file_location(name, stem + suffix)
        if not any(file.startswith(place + os.sep) for file in self.files):
            return None
        package = ModuleSpec(name, None)  # one without `__init__.py`
        package.submodule_search_locations = [place]
        return package


def find_without_listing(files: Sequence[str]) -> None:
    """Let a strategy import these files, its own first, when it may open nothing beside them."""
    for file in files:
        folder = file
        depth = file.count(os.sep) - files[0].count(os.sep)
        for _ in range(depth + 1):  # each folder up to the strategy's own
            folder = os.path.dirname(folder)
            sys.path_importer_cache[folder] = _FolderFinder(folder, files)


def _spec(name: str, path: str) -> ModuleSpec:
    spec = spec_from_file_location(name, path, loader=_Loader(name, path))
    assert spec
    return spec


def import_strategy(code: dict[str, str], shared: bool) -> ModuleType:
    """Import the first file in `code`, which is by path. A `shared` process has other bots too."""
    _code.update(code)
    path = next(iter(code))
    folder, file = os.path.split(path)
    if _Finder not in sys.meta_path:
        sys.meta_path.insert(0, _Finder)
    sys.path[:] = [folder, *(each for each in sys.path if each != folder)]
    name = file[: -len(".py")].replace(".", "_")
    if shared or is_reserved(name) or name == "__main__":
        name = f"strategy_{next(_numbers)}"
    if shared:  # so that each seat has its own neighbours
        _forget_neighbours()
    spec = _spec(name, path)
    strategy = module_from_spec(spec)
    sys.modules[name] = strategy
    _Loader(name, path).exec_module(strategy)
    if shared:
        _imported.update(imported_names(code))
        _refuse_clashes()
    return strategy


def _refuse_clashes() -> None:
    folders = [folder for folder in sys.path if folder not in _PLAIN_PATH]
    for name in sorted(_imported):
        files = set()
        for folder in folders:
            spec = PathFinder.find_spec(name, [folder])
            if spec:
                files.add(os.path.realpath(spec.origin or str(spec.submodule_search_locations)))
        if len(files) > 1:
            raise Clash(
                f"two bots each have a module called `{name}`, and one process cannot hold both; "
                "rename one, or drop --in-process"
            )


def _forget_neighbours() -> None:
    for name in _imported:
        loader = getattr(sys.modules.get(name), "__loader__", None)
        if isinstance(loader, _Loader):
            for module in list(sys.modules):
                if module.partition(".")[0] == name:
                    del sys.modules[module]
