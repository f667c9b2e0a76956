"""Gives each player a file in one folder, which never passes to another player."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from cardcli.wording import numbered

_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)($|\.)", re.IGNORECASE)  # on Windows
_UNSAFE = r'[\0-\x1f\x7f/\\:*?"<>|]|[. ]$'


def file_name(name: str, unsafe: str = _UNSAFE) -> str:
    """Return a name that every system allows, and that is neither hidden nor like an option."""
    safe = re.sub(rf"{unsafe}|^[.-]", "_", name)
    safe = safe.encode(errors="replace")[:200].decode(errors="ignore")  # The limit is in bytes.
    return f"_{safe}" if _DEVICES.match(safe) or not safe else safe


def allot(
    folder: str,
    names: Iterable[str],
    suffix: str,
    owner_of: Callable[[Path], str | None],
    stem_of: Callable[[str], str] = file_name,
) -> dict[str, Path]:
    """Give each name the file that it had in an earlier run, or else one that nobody has had."""
    found = [Path(folder, name) for name in sorted(os.listdir(folder)) if name.endswith(suffix)]
    owned = {owner_of(path): path for path in reversed(found)}
    used = {path.stem.casefold() for path in found}  # Some systems do not tell capitals apart.
    paths = {}
    # A name that is safe as it is gets the first choice.
    for name in sorted(names, key=lambda name: name != stem_of(name)):
        stem = stem_of(name)
        number = numbered(stem.casefold(), used).removeprefix(stem.casefold())
        paths[name] = owned.get(name) or Path(folder, stem + number + suffix)
        used.add(paths[name].stem.casefold())
    return paths
