"""A player as it was entered, and the name that it gets."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from cardcli.entries.sources import read_source
from cardcli.records.format import RecordedPlayer
from cardcli.records.labels import HUMAN as HUMAN
from cardcli.system import terminal
from cardcli.wording import numbered, printable

BUILT_IN = "built-in"
FILE = "file"
COMMAND = "command"
FUNCTION = "function"  # from Python; it plays in the caller's process
BROKEN = "broken"  # cannot play, but keeps its name so that nobody else gets it

_LARGEST_SCRIPT = 1 << 20


@dataclass(frozen=True)
class Entry:
    """An Entry is a person, a built-in, a strategy or a command. Making one runs no bot's code."""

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
    original: "Entry | None" = None  # as it was entered, if this is its built copy
    borrows: str = ""  # what a folder entry plays, if that is not its own code
    passed_over: str = ""  # the files of its folder that define `choose` too, but do not play
    uses: tuple[str, ...] = ()  # the built-in robots, or the coach, in a graded hand-in's code
    params: dict[str, object] = field(default_factory=dict)  # as JSON holds them
    given_params: dict[str, object] = field(default_factory=dict)  # as Python gave them
    code: dict[str, str] = field(default_factory=dict)  # by path; edits during a run are not seen
    function: Callable[..., object] | None = None
    ignore: tuple[str, ...] = ()  # patterns of files that the fingerprint leaves out
    fingerprint: str = ""
    fingerprint_v1: str = ""
    unranked: bool = False  # it is a filler or a reference
    croupier: bool = False
    practises: bool = False  # it is a folder in a match with `practice`, outside the sandbox
    problem: str = ""  # why it is broken
    where: str = ""  # its line in a match file

    @property
    def complaint(self) -> str:
        """Say why it is broken, for whoever wrote the match file."""
        if self.where:
            return f"{self.where}: {self.problem}"
        return self.problem

    @property
    def reason(self) -> str:
        """Say why it is broken, for its author: with paths from its own folder."""
        text = self.problem.removeprefix(f"{self.name} cannot start: ")
        folder = self.root or os.path.dirname(self.path)
        if folder:
            for path in os.path.realpath(folder), folder, terminal.short_path(folder):
                text = text.replace(f"{path}{os.sep} ", "its folder ").replace(path + os.sep, "")
        return text

    @property
    def own_file(self) -> str:
        """Say what plays, for its author: a path from its own folder, or `cmd:` and a command."""
        path = Path(self.path)
        if self.root and path.is_relative_to(self.root):
            return printable(path.relative_to(self.root).as_posix())
        if self.root and self.words:
            return printable("cmd:" + " ".join(self.words))
        return printable(path.name)

    def source(self) -> str:
        """Return a strategy's code, or a program's script if it has a small one."""
        if self.kind == FILE:
            return "\n".join(self.code.values())
        if os.path.isfile(self.path) and os.path.getsize(self.path) < _LARGEST_SCRIPT:
            return read_source(Path(self.path))
        return ""

    def for_record(self) -> RecordedPlayer:
        return RecordedPlayer(
            self.name, self.params, self.fingerprint, self.unranked, self.fingerprint_v1, self.uses
        )


def with_names(entries: Sequence[Entry], taken: Iterable[str] = ()) -> list[Entry]:
    """Name each entry that has no name, by its nickname or else its stem.

    Where different bots would share that name, their folders tell them apart, or else numbers do.
    """
    unnamed = [entry for entry in entries if not entry.name]
    bots = {(_short_name(entry), entry.root or entry.path) for entry in unnamed}
    by_name = Counter(short for short, _ in bots)
    by_name_and_folder = Counter((short, Path(path).parent.name) for short, path in bots)
    # An entry keeps the name that it would have if the others had no nicknames.
    hidden = {entry.stem + entry.label for entry in unnamed if entry.nickname and not entry.root}

    def wanted_name(entry: Entry) -> str:
        short = _short_name(entry)
        folder = Path(entry.root or entry.path).parent.name
        clashes = by_name[short] > 1 or (short in hidden and not entry.nickname)
        folder_helps = folder and by_name_and_folder[short, folder] == 1
        if not clashes or not folder_helps:
            return short
        if entry.nickname:
            return f"{folder}/{short}"
        return folder + entry.label

    used = {*taken, *(entry.name for entry in entries)}
    named = []
    for entry in entries:
        if not entry.name:
            entry = replace(entry, name=numbered(printable(wanted_name(entry)), used))
            used.add(entry.name)
        named.append(entry)
    return named


def _short_name(entry: Entry) -> str:
    return (entry.nickname or entry.stem) + entry.label


def with_both_names(entries: Sequence[Entry]) -> list[Entry]:
    """Name them, and also as version 1 records did: with no nicknames and no broken entries."""
    working = [replace(entry, nickname="", root="") for entry in entries if entry.kind != BROKEN]
    old_names = (entry.name for entry in with_names(working))
    named = []
    for entry in with_names(entries):
        if entry.kind != BROKEN:
            entry = replace(entry, name_v1=next(old_names))
        named.append(entry)
    return named
