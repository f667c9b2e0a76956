"""Lets each copy of a strategy import its own neighbours, though they share `sys.modules`."""

import os
import sys
import weakref
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType

from cardcli.players.sources import is_reserved, read_source


class _Loader(SourceFileLoader):
    """Compiles the code that was fingerprinted, and never reads or writes `__pycache__`."""

    def __init__(self, name: str, path: str, code: dict[str, str]) -> None:
        super().__init__(name, path)
        self.code = code  # one strategy's, and so a sign of whose module this is

    def get_code(self, fullname: str) -> CodeType:
        source = self.code[self.path] if self.path in self.code else read_source(Path(self.path))
        return compile(source, self.path, "exec", dont_inherit=True)


class Neighbourhood:
    """The modules of one copy of a strategy. Only those of the current one are in `sys.modules`."""

    def __init__(self, path: str, code: dict[str, str]) -> None:
        self.path, self.folder, self.code = path, os.path.dirname(path), code
        self.added: list[str] = []  # by it to `sys.path`, and kept here instead
        self.names: set[str] = set()
        self.shelved: dict[str, ModuleType] = {}

    def enter(self) -> None:
        """Where neither this one nor the current one has `names`, only FINDER needs telling."""
        before, FINDER.current = FINDER.current, self
        for name in before.names:
            if name in sys.modules:
                before.shelved[name] = sys.modules.pop(name)
        sys.modules.update(self.shelved)

    def load(self) -> ModuleType:
        if FINDER not in sys.meta_path:
            sys.meta_path.insert(0, FINDER)
            FINDER.common = set(sys.path)
        self.enter()
        name = f"strategy_{id(self)}"
        loader = _Loader(name, self.path, self.code)
        spec = spec_from_file_location(name, self.path, loader=loader)
        assert spec
        module = sys.modules[name] = module_from_spec(spec)
        weakref.finalize(self, sys.modules.pop, name, None)
        try:
            loader.exec_module(module)
        finally:
            self._claim_paths()
        return module

    def is_anothers(self, namespace: dict[str, object]) -> bool:
        loader = namespace.get("__loader__")
        return isinstance(loader, _Loader) and loader.code is not self.code

    def _claim_paths(self) -> None:
        added = [
            each for each in sys.path if each not in FINDER.common and "-packages" not in str(each)
        ]
        if added:
            sys.path[:] = [each for each in sys.path if each not in added]
            self.added = list(dict.fromkeys([*map(os.path.abspath, added), *self.added]))

    def find(self, name: str, path: Sequence[str] | None) -> ModuleSpec | None:
        top = name.partition(".")[0]
        if not self.path or is_reserved(top) or (path is not None and top not in self.names):
            return None
        self._claim_paths()
        spec = PathFinder.find_spec(name, path or [self.folder, *self.added])
        if spec is None or (path is None and not spec.loader and PathFinder.find_spec(name)):
            return None  # an installed package beats a bare folder
        if spec.origin and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.origin, self.code)
        self.names.add(name)
        return spec


class _Finder:
    def __init__(self) -> None:
        self.current = NOWHERE
        self.common: set[str] = set()  # `sys.path` before any strategy ran

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        return self.current.find(name, path)


NOWHERE = Neighbourhood("", {})  # a built-in has no neighbours
FINDER = _Finder()
