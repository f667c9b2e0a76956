"""Default names for the entries that have none."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from cardcli.players.entry import BROKEN, Entry
from cardcli.wording import numbered, printable


def with_names(entries: Sequence[Entry], taken: Iterable[str] = ()) -> list[Entry]:
    """Give each its nickname or its stem; or else its folder's name; or else a number."""
    unnamed = [entry for entry in entries if not entry.name]
    places = {(_short(entry), entry.root or entry.path) for entry in unnamed}
    shorts = Counter(short for short, _ in places)
    # An entry keeps the name that it would have if the others had no nicknames.
    hidden = {entry.stem + entry.label for entry in unnamed if entry.nickname and not entry.root}
    folders = Counter((short, Path(path).parent.name) for short, path in places)
    used = {*taken, *(entry.name for entry in entries)}
    named = []
    for entry in entries:
        if not entry.name:
            short, folder = _short(entry), Path(entry.root or entry.path).parent.name
            clashes = shorts[short] > 1 or (short in hidden and not entry.nickname)
            if clashes and folder and folders[short, folder] == 1:
                short = f"{folder}/{short}" if entry.nickname else folder + entry.label
            entry = replace(entry, name=numbered(printable(short), used))
            used.add(entry.name)
        named.append(entry)
    return named


def _short(entry: Entry) -> str:
    return (entry.nickname or entry.stem) + entry.label


def with_both_names(entries: Sequence[Entry]) -> list[Entry]:
    """Also as version 1 records named them: with no nicknames, and without the broken entries."""
    sound = [replace(entry, nickname="", root="") for entry in entries if entry.kind != BROKEN]
    old = iter(with_names(sound))
    return [
        entry if entry.kind == BROKEN else replace(entry, name_v1=next(old).name)
        for entry in with_names(entries)
    ]
