"""A strategy file is imported as Python would, but from the code that was read at the start."""

import marshal
import os
import sys
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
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
_one_at_a_time = threading.RLock()  # All threads share `sys.modules`.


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
        if _was_loaded_here(name):
            for module in list(sys.modules):
                if module.partition(".")[0] == name:
                    del sys.modules[module]


class OwnModules:
    """This keeps a strategy's modules apart from those of a user's program that calls it.

    Two strategies and their caller may then each have a `utils.py`, and share none of its state.
    """

    def __init__(self, code: dict[str, str]) -> None:
        folder = Path(next(iter(code))).parent
        files = [Path(path) for path in code if Path(path).is_relative_to(folder)]
        names = [file.relative_to(folder).parts[0].removesuffix(".py") for file in files]
        self.names = {name for name in names if not is_reserved(name) and name != "__main__"}
        self.modules: dict[str, ModuleType] = {}
        self.path = sys.path.copy()

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Let imports find the strategy's modules, and afterwards the caller's again."""
        with _one_at_a_time:
            callers_path = sys.path
            callers_modules = self._take_out()
            known = set(sys.modules)
            sys.path = self.path
            sys.modules.update(self.modules)
            sys.meta_path.insert(0, _Finder)
            try:
                yield
            finally:
                # The strategy may have imported modules that its code does not name.
                self.names.update(filter(_was_loaded_here, sys.modules.keys() - known))
                self.modules = self._take_out()
                self.path = sys.path
                sys.meta_path.remove(_Finder)
                sys.modules.update(callers_modules)
                sys.path = callers_path

    def _take_out(self) -> dict[str, ModuleType]:
        names = [name for name in self.names if name in sys.modules]
        packages = tuple(f"{name}." for name in names if hasattr(sys.modules[name], "__path__"))
        if packages:
            names += [name for name in list(sys.modules) if name.startswith(packages)]
        return {name: sys.modules.pop(name) for name in names}


def _was_loaded_here(name: str) -> bool:
    """Say whether this is a top-level module that comes from a strategy's own source."""
    loader = getattr(sys.modules.get(name), "__loader__", None)
    return "." not in name and isinstance(loader, _Loader)
