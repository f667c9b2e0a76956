"""A player as it was entered, and the name that it gets."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from cardcli.entries.sources import read_source
from cardcli.records.format import RecordedPlayer
from cardcli.system import terminal
from cardcli.wording import numbered, printable

HUMAN = "human"
BUILT_IN = "built-in"
FILE = "file"
COMMAND = "command"
FUNCTION = "function"  # from Python; it plays in the caller's process
BROKEN = "broken"  # cannot play, but keeps its name so that nobody else gets it

_LARGEST_SCRIPT = 1 << 20


@dataclass(frozen=True)
class Entry:
    """A person, a built-in, a strategy file or a command. Making one runs none of its code."""

    kind: str
    stem: str  # a built-in's name, or the stem of a file or script
    name: str = ""  # `with_names` fills it in
    label: str = ""  # params as typed after a colon, which show in the default name
    nickname: str = ""  # a default name that is better than the stem, from a folder
    name_v1: str = ""  # the name that a version 1 record may have for it
    path: str = ""  # of the strategy file or the command's script
    folder: str = ""  # where a command runs; in a folder entry, past any wrapping folders
    root: str = ""  # the folder, if a whole folder is the entry
    words: tuple[str, ...] = ()
    build: tuple[str, ...] = ()  # a command to run first, on a copy of the root
    borrows: str = ""  # what a folder entry plays, if that is not its own code
    params: dict[str, object] = field(default_factory=dict)  # as JSON holds them
    given_params: dict[str, object] = field(default_factory=dict)  # as Python gave them
    code: dict[str, str] = field(default_factory=dict)  # by path; edits during a run are not seen
    function: Callable[..., object] | None = None
    ignore: tuple[str, ...] = ()  # patterns of files that the fingerprint leaves out
    fingerprint: str = ""
    fingerprint_v1: str = ""
    unranked: bool = False  # it is a filler or a reference
    croupier: bool = False
    problem: str = ""  # why it is broken
    where: str = ""  # its line in a match file

    @property
    def complaint(self) -> str:
        return f"{self.where}: {self.problem}" if self.where else self.problem

    @property
    def reason(self) -> str:
        """Why it is broken, for its author: with paths from its own folder."""
        text = self.problem.removeprefix(f"{self.name} cannot start: ")
        if folder := self.root or os.path.dirname(self.path):
            for path in os.path.realpath(folder), folder, terminal.short_path(folder):
                text = text.replace(f"{path}{os.sep} ", "its folder ").replace(path + os.sep, "")
        return text

    def source(self) -> str:
        """Return a strategy's code, or a program's script if it has a small one."""
        if self.kind == FILE:
            return "\n".join(self.code.values())
        if os.path.isfile(self.path) and os.path.getsize(self.path) < _LARGEST_SCRIPT:
            return read_source(Path(self.path))
        return ""

    def for_record(self) -> RecordedPlayer:
        return RecordedPlayer(
            self.name, self.params, self.fingerprint, self.unranked, self.fingerprint_v1
        )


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
            short = _short(entry)
            folder = Path(entry.root or entry.path).parent.name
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
