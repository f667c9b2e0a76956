"""Whether Koltsina's core runs as machine code. `setup.py` builds it, and loads this file alone.

A module with a `.pxd` file beside it is compiled at install, if there is a C compiler. Python would
prefer the compiled file even after its source was edited, or if the others failed to compile. So
a build that is whole ends by writing a stamp, with a digest of its sources. Unless the stamp fits
today's sources, every one of these modules is imported from its `.py` file.
"""

import sys
from collections.abc import Sequence
from functools import cache
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path
from zlib import crc32

PACKAGE = Path(__file__).parent
FOLDERS = ("core", "expert", "judging")  # of Koltsina
STAMP = f"built{EXTENSION_SUFFIXES[0]}.txt"  # Each Python has a build of its own.


def sources() -> dict[str, Path]:
    """Return the `.py` file of each module that is compiled, by the module's name."""
    found = {}
    for folder in FOLDERS:
        for types in sorted((PACKAGE / "games" / "koltsina" / folder).glob("*.pxd")):
            found[f"cardcli.games.koltsina.{folder}.{types.stem}"] = types.with_suffix(".py")
    return found


def digest() -> str:
    files = [path.with_suffix(kind) for path in sources().values() for kind in (".py", ".pxd")]
    return " ".join(str(crc32(file.read_bytes())) for file in files)


@cache
def compiled() -> bool:
    """Say whether Koltsina's core runs as machine code. If not, it plays the same, but slower."""
    stamp = PACKAGE / STAMP
    return stamp.is_file() and stamp.read_text(encoding="ascii") == digest()


class _PlainSource:
    """Finds the source of the compiled modules, for `import`."""

    def __init__(self) -> None:
        self.sources = sources()

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        if name not in self.sources:
            return None
        return spec_from_file_location(name, self.sources[name])


def pass_over_a_stale_build() -> None:
    if not compiled():
        sys.meta_path.insert(0, _PlainSource())
