"""The files that are a bot's own in the sandbox, and the checks that none is somebody else's."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from cardcli.entries import command_line
from cardcli.entries.entry import COMMAND, FILE, Entry
from cardcli.entries.fingerprint import compiled_files
from cardcli.errors import BadInput
from cardcli.sandbox.surroundings import installation_of, system_files
from cardcli.system.terminal import short_path


def readable(entry: Entry) -> list[str]:
    """What it may read, besides the system's files."""
    own = [entry.root] if entry.root else _code_files(entry)
    if entry.kind == COMMAND and not _is_own_program(program := program_of(entry), entry):
        return own + installation_of(program)
    return own


def start_folder(entry: Entry) -> str:
    return entry.root or entry.folder or os.path.dirname(next(iter(entry.code), "/"))


def program_of(entry: Entry) -> str:
    """A version manager's shim, such as pyenv's, would need new processes to find the real one."""
    program = command_line.resolved(entry.words, Path(entry.folder))[0]
    if Path(program).parent.name != "shims" or not _is_on_path(program):
        return program
    if Path(program).name in ("python", "python3", "python{}.{}".format(*sys.version_info)):
        return sys.executable
    raise BadInput(
        f"{program} is a version manager's shim, which cannot run in the sandbox; "
        "put the folder of the real program first in PATH"
    )


def _is_on_path(program: str) -> bool:
    return os.path.dirname(program) in map(os.path.normpath, os.get_exec_path())


def _is_own_program(program: str, entry: Entry) -> bool:
    """Else it is an interpreter that the user chose, by PATH or in the match file."""
    return not _is_on_path(program) and (bool(entry.root) or program == entry.path)


def _code_files(entry: Entry) -> list[str]:
    """Those that cardcli itself reads or runs for it."""
    if entry.kind == FILE:
        return [*entry.code, *map(str, compiled_files(entry.code))]
    return [entry.path] if entry.path else []


def _real(path: str) -> Path:
    return Path(os.path.realpath(path))


def _place(path: str) -> Path:
    """Where it lies, even if it is a link."""
    return _real(os.path.dirname(path)) / os.path.basename(path)


def _is_under(path: Path, places: Iterable[str]) -> bool:
    return any(path.is_relative_to(_real(place)) for place in places)


class Owners:
    """Which of some entries each file belongs to."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        bots = [entry for entry in entries if entry.root or entry.path]
        self.homes = {_place(entry.root or entry.path): entry for entry in bots}
        # Loose entries may share a helper, but none may link to another's.
        self.helpers = {_place(file): each for each in bots for file in list(each.code)[1:]}

    def check(self, entry: Entry) -> None:
        """Raises BadInput if the entry reaches outside itself. cardcli would read that for it."""
        home = entry.root or entry.path
        for path in filter(None, [home, *_code_files(entry), *_links_in(entry.root)]):
            if other := self._other_owner(path, entry):
                raise BadInput(
                    f"{short_path(path)} leads to another entry, {other.name}, which the sandbox "
                    "forbids; give each bot its own copy of what it needs"
                )
        for place, other in self.homes.items():
            if entry.root and place.is_relative_to(_real(home)) and not _is_same(entry, other):
                raise BadInput(
                    f"its folder holds another entry, {other.name}, which the sandbox forbids; "
                    "move that out"
                )
        _check_inside(entry)

    def _other_owner(self, path: str, entry: Entry) -> Entry | None:
        real = _real(path)
        owner = next((self.homes[p] for p in (real, *real.parents) if p in self.homes), None)
        if not owner and os.path.islink(path):
            owner = self.helpers.get(real)
        return owner if owner and not _is_same(entry, owner) else None


def _is_same(entry: Entry, other: Entry) -> bool:
    """One bot can be entered twice, with other params, or as a file and as its folder."""
    if entry.root and other.root:
        return _place(entry.root) == _place(other.root)
    return bool(entry.path and other.path) and _place(entry.path) == _place(other.path)


def _links_in(root: str) -> Iterator[str]:
    for folder, folders, files in os.walk(root):
        paths = (os.path.join(folder, name) for name in (*folders, *files))
        yield from filter(os.path.islink, paths)


def _check_inside(entry: Entry) -> None:
    files = _code_files(entry)
    if entry.kind == COMMAND and _is_own_program(program := program_of(entry), entry):
        files.append(program)
    if entry.root:
        files.append(os.path.join(entry.root, "bot.yaml"))
    elif entry.kind == COMMAND:
        return  # the match file names its files
    for file in files:
        if not _is_under(_real(file), [start_folder(entry), *system_files()]):
            raise BadInput(
                f"{short_path(file)} leads out of the bot's folder, which the sandbox forbids; "
                "put a copy in the folder"
            )


def check_hidden(private: dict[str, str], entries: Sequence[Entry]) -> None:
    """Raises BadInput if a bot could read one of these paths, which are keyed by what they are."""
    folders = {f"{entry.name}'s folder": entry.root for entry in entries if entry.root}
    _check_not_under(private | folders, system_files(), "every bot", "the system's folders")
    for entry in entries:
        if entry.kind in (FILE, COMMAND):
            _check_not_under(private, readable(entry), entry.name, "that bot's files")


def _check_not_under(private: dict[str, str], places: list[str], who: str, whose: str) -> None:
    for what, path in private.items():
        if _is_under(_real(path), places):
            raise BadInput(
                f"in the sandbox, {who} could read {what}, {short_path(path)}; "
                f"move it away from {whose}"
            )


def refresh_access_times(entry: Entry) -> None:
    """A first read moves a file's access time, which a later game could see. Later reads do not."""
    for folder, _, files in os.walk(entry.root):
        for path in (os.path.join(folder, name) for name in files):
            if os.path.isfile(path) and not os.path.islink(path):
                with suppress(OSError), open(path, "rb", 0) as file:
                    file.read(1)
