"""This seeds `random` and NumPy's global source, so that a bot that draws from them repeats."""

import random
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

from cardcli.engine.seeds import derive

_NUMPY = "numpy.random"


def seed_global_sources(seed: str) -> None:
    """Seed them from a seat's seed. Each draws other numbers than the seat's `rng`."""
    random.seed(int(derive(seed, "random"), 16))
    key = list(bytes.fromhex(derive(seed, "numpy")))
    if _NUMPY in sys.modules:
        sys.modules[_NUMPY].seed(key)
    else:
        sys.meta_path.insert(0, _NumpySeeder(key))


class _NumpySeeder(SourceFileLoader):
    """This finds and loads `numpy.random` if the bot ever imports it, and seeds it then."""

    def __init__(self, key: list[int]) -> None:
        super().__init__(_NUMPY, "")
        self.key = key

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != _NUMPY:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec and isinstance(spec.loader, SourceFileLoader):
            self.path = spec.loader.path
            spec.loader = self
        return spec

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        module.seed(self.key)
