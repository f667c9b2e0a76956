"""Default names for the entries that have none."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from cardcli.players.entry import Entry
from cardcli.wording import printable


def with_names(entries: Sequence[Entry], taken: Iterable[str] = ()) -> list[Entry]:
    """Give every entry without a name its stem, or else its folder's name, or else a number."""
    unnamed = [entry for entry in entries if not entry.name]
    places = {(entry.stem + entry.label, entry.path) for entry in unnamed}
    stems = Counter(stem for stem, _ in places)
    folders = Counter((stem, Path(path).parent.name) for stem, path in places)
    used = {*taken, *(entry.name for entry in entries)}
    named = []
    for entry in entries:
        if not entry.name:
            stem, folder = entry.stem + entry.label, Path(entry.path).parent.name
            if stems[stem] > 1 and folder and folders[stem, folder] == 1:
                stem = folder + entry.label
            name = stem = printable(stem)
            number = 1
            while name in used:
                number += 1
                name = f"{stem}-{number}"
            used.add(name)
            entry = replace(entry, name=name)
        named.append(entry)
    return named
