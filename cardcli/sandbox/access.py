"""This alone works out what a bot in the sandbox is given, and that none of it is private."""

import os
import site
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from cardcli.engine.game import Game
from cardcli.engine.plug_in import files_of
from cardcli.entries import command_line
from cardcli.entries.entry import BROKEN, COMMAND, FILE, Entry
from cardcli.entries.fingerprint import compiled_files, with_fingerprints
from cardcli.errors import BadInput
from cardcli.process.commands import Confinement
from cardcli.settings.keys import Settings
from cardcli.system.installed import installation_of, lies_in, real, system_files
from cardcli.system.shortage import BOT
from cardcli.system.terminal import short_path


def confinement(
    scratch: str, paths: Sequence[str], memory: int | None = BOT.memory, building: str = ""
) -> Confinement:
    """Return the walls for a process that may read these `paths`, and the system's files."""
    return Confinement(memory, f"{__package__}.confine", scratch, system_files(), paths, building)


def readable(entry: Entry) -> list[str]:
    """Return what a bot and its build may read, besides the system's files."""
    own = [entry.root] if entry.root else _code_files(entry)
    # A build could change what a command finds. It must not add to what has been checked.
    return own + _installations(entry.original or entry)


def _installations(entry: Entry) -> list[str]:
    """Return the paths of the programs that it names but does not bring, and of their libraries."""
    paths = []
    for words in filter(None, [entry.words, entry.build]):
        with suppress(BadInput):  # it is yet to be built, or it will be told when it starts
            program = program_of(words, entry.folder)
            if not _is_own_program(program, entry):
                paths += installation_of(program)
    return paths


def own_files(entry: Entry) -> list[str]:
    """Return the files that came with it, without links."""
    if not entry.root:
        return _code_files(entry)
    return [path for path in _paths_in(entry.root) if not os.path.islink(path)]


def variables() -> dict[str, str]:
    """Return a bot's whole environment, but for the variables that name its scratch folder."""
    chosen = {
        "PATH": f"{os.path.dirname(sys.executable)}:/usr/local/bin:/usr/bin:/bin",
        "LANG": "C.UTF-8",
        # Libraries ask for the user's name. This one tells nothing, and needs no /etc/passwd.
        "USER": "bot",
        "LOGNAME": "bot",
        # A thread for each core would cost NumPy memory and processor time.
        "OMP_NUM_THREADS": "1",
        "OPENBLAS_NUM_THREADS": "1",
        "MKL_NUM_THREADS": "1",
    }
    if site.ENABLE_USER_SITE and os.path.isdir(site.getusersitepackages()):
        return chosen | {"PYTHONUSERBASE": site.getuserbase()}
    return chosen | {"PYTHONNOUSERSITE": "1"}


def start_folder(entry: Entry) -> str:
    return entry.folder or os.path.dirname(next(iter(entry.code), "/"))


def program_of(words: Sequence[str], folder: str) -> str:
    """Return what to run. A shim, such as pyenv's, would need new processes to find that."""
    program = command_line.resolved(words, Path(folder))[0]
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
    """Say whether it came with the bot, and is no interpreter from PATH or the match file."""
    return not _is_on_path(program) and (bool(entry.root) or program == entry.path)


def _code_files(entry: Entry) -> list[str]:
    """Return the files that cardcli itself reads or runs for it."""
    if entry.kind == FILE:
        return [*entry.code, *map(str, compiled_files(entry.code))]
    return [entry.path] if entry.path else []


def _place(path: str) -> Path:
    """Return where it lies, even if it is a link."""
    return real(os.path.dirname(path)) / os.path.basename(path)


def checked(entries: Sequence[Entry], settings: Settings, game: Game) -> list[Entry]:
    """Mark as BROKEN those that reach outside themselves. Raise BadInput if a file is exposed."""
    owners = _Owners(entries)
    marked = [_marked(entry, owners) for entry in entries]
    _check_hidden(_private_files(settings), marked, game)
    return marked


def _marked(entry: Entry, owners: "_Owners") -> Entry:
    if entry.kind == BROKEN and not entry.root:
        return entry
    try:  # also a broken folder, whose complaint may quote a file that a link led to
        owners.check(entry)
        if entry.root and entry.ignore and entry.kind != BROKEN:  # here it can write no cache
            entry = with_fingerprints(replace(entry, ignore=()))
    except BadInput as error:
        return replace(entry, kind=BROKEN, problem=f"{entry.name} cannot start: {error}")
    _settle_access_times(entry)
    return entry


class _Owners:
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
            for other in self.beneath[real(entry.root)]:
                if not _is_same(entry, other):
                    raise BadInput(
                        f"its folder holds another entry, {other.name}, which the sandbox forbids; "
                        "move that out"
                    )
        _check_inside(entry)

    def _owner_of(self, path: str) -> Entry | None:
        target = real(path)
        for place in (target, *target.parents):
            if place in self.homes:
                return self.homes[place]
        if os.path.islink(path):
            return self.helpers.get(target)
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
    if entry.kind == COMMAND and not entry.build:  # or its program may not be there yet
        program = program_of(entry.words, entry.folder)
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


def _private_files(settings: Settings) -> list[tuple[str, str]]:
    """Return the run's files that no bot may read: what each is, and its path."""
    match_file = settings.file.rpartition(":")[0]
    paths = {
        "the match file": match_file if os.path.isfile(match_file) else "",
        "the deck": str(settings.deck or ""),
        "the record": settings.record,
        "the record to reuse": settings.reuse,
        "the logs": settings.logs,
        "the folder for temporary files": tempfile.gettempdir(),
    }
    return [(what, os.path.abspath(path)) for what, path in paths.items() if path]


def _private_files_of(entry: Entry) -> list[tuple[str, str]]:
    if entry.root:
        return [(f"{entry.name}'s folder", entry.root)]
    files = _code_files(entry)
    if entry.kind == COMMAND and len(entry.words) > 1:  # its program may be only an interpreter
        program = program_of(entry.words, entry.folder)
        files = [file for file in files if file != program]
    return [(f"{entry.name}'s code", file) for file in files]


def _check_hidden(private: list[tuple[str, str]], entries: Sequence[Entry], game: Game) -> None:
    """Raise BadInput if a bot could read one of the run's `private` files, or an entry's.

    `_Owners` has already kept each entry out of the others' own files.
    """
    of_entries = [file for entry in entries for file in _private_files_of(entry)]
    _check_not_under(private + of_entries, system_files(), "every bot", "the system's folders")
    # Not the entries' helpers: a bot beside the game's package may import it as one.
    homes = [(bot.name, bot.root or bot.path) for bot in entries if bot.root or bot.path]
    _check_not_under(private + homes, files_of(game), "every bot", "the game's code")
    seen: set[str] = set()
    for entry in entries:
        if entry.kind in (FILE, COMMAND):
            _check_not_under(private, readable(entry), entry.name, "that bot's files")
            places = set(_installations(entry)) - seen
            seen |= places - {entry.path}  # that may be a bot which lies in PATH
            if places:
                others = [(what, path) for what, path in of_entries if path != entry.path]
                _check_not_under(others, places, entry.name, "the programs that it runs")


def _check_not_under(
    private: list[tuple[str, str]], places: Iterable[str], who: str, whose: str
) -> None:
    open_to_it = set(map(real, places))
    for what, path in private:
        target = real(path)
        if not open_to_it.isdisjoint([target, *target.parents]):
            raise BadInput(
                f"in the sandbox, {who} could read {what}, {short_path(path)}; "
                f"move it away from {whose}"
            )


def _settle_access_times(entry: Entry) -> None:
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
