"""What a bot may read in the sandbox, and the checks that none of it is somebody else's."""

import os
import sys
import time
from collections import defaultdict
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
    """Return what it may read, besides the system's files."""
    paths = [entry.root] if entry.root else _code_files(entry)
    if _has_program(entry):
        program = program_of(entry)
        if not _is_own_program(program, entry):
            paths += installation_of(program)
    return paths


def start_folder(entry: Entry) -> str:
    return entry.folder or os.path.dirname(next(iter(entry.code), "/"))


def program_of(entry: Entry) -> str:
    """Return what to run. A shim, such as pyenv's, would need new processes to find that."""
    program = command_line.resolved(entry.words, Path(entry.folder))[0]
    if Path(program).parent.name != "shims" or not _is_on_path(program):
        return program
    if Path(program).name in ("python", "python3", "python{}.{}".format(*sys.version_info)):
        return sys.executable
    raise BadInput(
        f"{program} is a version manager's shim, which cannot run in the sandbox; "
        "put the folder of the real program first in PATH"
    )


def _has_program(entry: Entry) -> bool:
    return entry.kind == COMMAND and not entry.build  # or it may not be there yet


def _is_on_path(program: str) -> bool:
    return os.path.dirname(program) in map(os.path.normpath, os.get_exec_path())


def _is_own_program(program: str, entry: Entry) -> bool:
    """Say whether it came with the bot, and is no interpreter from PATH or the match file."""
    return not _is_on_path(program) and (bool(entry.root) or program == entry.path)


def _code_files(entry: Entry) -> list[str]:
    """Return the files that cardcli itself reads or runs for it."""
    if entry.kind == FILE:
        return [*entry.code, *map(str, compiled_files(entry.code))]
    return [entry.path] if entry.path else []


def _real(path: str) -> Path:
    return Path(os.path.realpath(path))


def _place(path: str) -> Path:
    """Return where it lies, even if it is a link."""
    return _real(os.path.dirname(path)) / os.path.basename(path)


def lies_in(path: str, places: Iterable[str]) -> bool:
    """Say whether the path is in one of these places, once links are followed."""
    real = _real(path)
    return not {real, *real.parents}.isdisjoint(map(_real, places))


class Owners:
    """This knows which of some entries each file belongs to."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        bots = [entry for entry in entries if entry.root or entry.path]
        self.homes = {_place(entry.root or entry.path): entry for entry in bots}
        self.beneath: defaultdict[Path, list[Entry]] = defaultdict(list)
        for place, entry in self.homes.items():
            for folder in place.parents:
                self.beneath[folder].append(entry)
        # Loose entries may share a helper, but none may link to another's.
        self.helpers: dict[Path, Entry] = {}
        for entry in bots:
            for helper in list(entry.code)[1:]:
                self.helpers[_place(helper)] = entry

    def check(self, entry: Entry) -> None:
        """Raise BadInput if the entry reaches outside itself. cardcli would read that for it."""
        home = entry.root or entry.path
        for path in filter(None, [home, *_code_files(entry), *_links_in(entry.root)]):
            other = self._owner_of(path)
            if other and not _is_same(entry, other):
                raise BadInput(
                    f"{short_path(path)} leads to another entry, {other.name}, which the sandbox "
                    "forbids; give each bot its own copy of what it needs"
                )
        if entry.root:
            for other in self.beneath[_real(entry.root)]:
                if not _is_same(entry, other):
                    raise BadInput(
                        f"its folder holds another entry, {other.name}, which the sandbox forbids; "
                        "move that out"
                    )
        _check_inside(entry)

    def _owner_of(self, path: str) -> Entry | None:
        real = _real(path)
        for place in (real, *real.parents):
            if place in self.homes:
                return self.homes[place]
        if os.path.islink(path):
            return self.helpers.get(real)
        return None


def _is_same(entry: Entry, other: Entry) -> bool:
    """One bot can be entered twice, with other params, or as a file and as its folder."""
    if entry.root and other.root:
        return _place(entry.root) == _place(other.root)
    return bool(entry.path and other.path) and _place(entry.path) == _place(other.path)


def _paths_in(root: str) -> Iterator[str]:
    for folder, folders, files in os.walk(root):
        for name in folders + files:
            yield os.path.join(folder, name)


def _links_in(root: str) -> list[str]:
    return [path for path in _paths_in(root) if os.path.islink(path) and os.path.exists(path)]


def _check_inside(entry: Entry) -> None:
    """Raise BadInput if one of its files leads out of its folder."""
    files = _code_files(entry)
    if _has_program(entry):
        program = program_of(entry)
        if _is_own_program(program, entry):
            files.append(program)
    if entry.root:
        links = _links_in(entry.root)  # the fingerprint follows all but the hidden ones
        files += [link for link in links if f"{os.sep}." not in link.removeprefix(entry.root)]
    elif entry.kind == COMMAND:
        return  # the match file names its files
    for file in files:
        if not lies_in(file, [entry.root or start_folder(entry), *system_files()]):
            raise BadInput(
                f"{short_path(file)} leads out of the bot's folder, which the sandbox forbids; "
                "put a copy in the folder"
            )


def check_hidden(private: dict[str, str], entries: Sequence[Entry]) -> None:
    """Raise BadInput if a bot could read one of these paths, which are keyed by what they are."""
    folders = {f"{entry.name}'s folder": entry.root for entry in entries if entry.root}
    _check_not_under(private | folders, system_files(), "every bot", "the system's folders")
    for entry in entries:
        if entry.kind in (FILE, COMMAND):
            _check_not_under(private, readable(entry), entry.name, "that bot's files")


def _check_not_under(private: dict[str, str], places: list[str], who: str, whose: str) -> None:
    for what, path in private.items():
        if lies_in(path, places):
            raise BadInput(
                f"in the sandbox, {who} could read {what}, {short_path(path)}; "
                f"move it away from {whose}"
            )


def settle_access_times(entry: Entry) -> None:
    """A read can move a file's access time, which a later game could see.

    Linux leaves that time alone while it is recent, and later than the file's other times.
    """
    now = time.time()
    paths = [entry.root, *_paths_in(entry.root)] if entry.root else _code_files(entry)
    for path in paths:
        with suppress(OSError):  # it is another user's, or the disk is read-only
            file = os.lstat(path)
            if file.st_atime <= max(file.st_mtime, file.st_ctime, now - 3600):
                modified = min(file.st_mtime_ns, time.time_ns())
                os.utime(path, ns=(time.time_ns() + 10**9, modified), follow_symlinks=False)
