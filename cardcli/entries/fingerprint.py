"""Digests of what really plays. They survive moving a bot's folder."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fnmatch import fnmatch
from hashlib import file_digest, sha256
from pathlib import Path

from cardcli.engine.game import Game
from cardcli.engine.plug_in import files_of
from cardcli.entries import clutter, command_line, folders, sources
from cardcli.entries.entry import COMMAND, FILE, Entry
from cardcli.errors import BadInput
from cardcli.system import terminal
from cardcli.system.text import open_bytes
from cardcli.wording import brief

_COMPILED = (".so", ".pyd", ".pyc", ".dll", ".dylib")
_READS = re.compile(r"\b(f?open|load\w*|read_\w+|readFile\w*|fromfile|connect)\(|__file__")
_FILE_NAME = re.compile(r"[\w./\\-]+")


def with_fingerprints(entry: Entry) -> Entry:
    """Give the entry its fingerprint, and another by the narrower rules of version 1 records."""
    if entry.kind == FILE:
        old = _of_code(entry.code, list(entry.code))
        new = _of_strategy(entry)
    elif entry.kind == COMMAND and entry.build:  # Its program may not be there yet.
        old = new = _of_command(entry.words, [])
    elif entry.kind == COMMAND:
        own_program, files = command_line.files_named(entry.words, Path(entry.folder))
        old = _of_command(entry.words, files[:1] or own_program)
        new = _of_command(entry.words, scripts_among(files, entry)[:1] + own_program)
    else:
        old = new = entry.fingerprint_v1
    if entry.root:
        root = Path(entry.root)
        new = _with_files(new, root, _files_under(root, entry.ignore), entry.ignore)
    return replace(entry, fingerprint=new, fingerprint_v1=old)


def game_digest(game: Game) -> str:
    """Return a digest of a plug-in's Python files. Our own games have none."""
    digest = ""
    for path in map(Path, files_of(game)):
        files = path.rglob("*.py") if path.is_dir() else [path]
        digest = _with_files(digest, path.parent, files, ignore=())
    return digest


def scripts_among(files: Iterable[Path], entry: Entry) -> list[Path]:
    """Return those of a command's files that are not ignored."""
    scripts = []
    for file in files:
        folder = Path(entry.folder)
        if not file.is_relative_to(folder) or ".." in file.parts:
            folder = file.parent  # A script far away is judged by its own name alone.
        if not _is_ignored(file, folder, entry.ignore):
            scripts.append(file)
    return scripts


def _files_under(root: Path, ignore: Sequence[str]) -> Iterator[Path]:
    for path in folders.walk(root, lambda folder: _is_ignored(folder, root, ignore)):
        if path.is_file() and not _is_ignored(path, root, ignore):
            yield path


def _is_ignored(path: str | Path, folder: Path, ignore: Sequence[str]) -> bool:
    """A pattern matches any name on the way, or the path from `folder`."""
    parts = [part for part in Path(os.path.relpath(path, folder)).parts if part != ".."]
    ways = ["/".join(parts[:count]) for count in range(2, len(parts) + 1)]
    patterns = [each.replace("\\", "/").removeprefix("./").strip("/") for each in ignore]
    patterns += [each.removeprefix("**/") for each in patterns]
    patterns += clutter.NOT_FINGERPRINTED
    return any(fnmatch(name, pattern) for name in parts + ways for pattern in patterns)


def _of_strategy(entry: Entry) -> str:
    own, *others = entry.code
    folder = Path(own).parent
    kept = [path for path in others if not _is_ignored(path, folder, entry.ignore)]
    digest = _of_code(entry.code, [own, *kept])
    return _with_files(digest, folder, compiled_files(entry.code), entry.ignore)


def _of_code(code: dict[str, str], paths: list[str]) -> str:
    """This digest also survives renaming the strategy file, and a change of line endings."""
    own, *others = paths
    digest = sha256(code[own].encode(errors="replace"))
    for other in sorted(others):
        name = Path(os.path.relpath(other, os.path.dirname(own))).as_posix()
        digest.update(f"\0{name}\0{code[other]}".encode(errors="replace"))
    return digest.hexdigest()


def _of_command(words: Sequence[str], files: list[Path]) -> str:
    told = [Path(word).name if os.path.isabs(word) else word for word in words]
    digest = sha256("\0".join(told).encode(errors="replace"))
    for path in files:
        with open_bytes(path) as file:
            file_digest(file, lambda: digest)
    return digest.hexdigest()


def compiled_files(code: dict[str, str]) -> set[Path]:
    """Return the compiled files that the code imports, or names as `ctypes` would need."""
    places = sources.imported_places(code)
    found = set()
    for folder in {Path(path).parent for path in code} | {place.parent for place in places}:
        for file in folder.glob("*.*"):
            if file.suffix in _COMPILED and file.is_file():
                is_imported = folder / file.name.partition(".")[0] in places
                if is_imported or any(file.name in source for source in code.values()):
                    found.add(file)
    return found


def _with_files(digest: str, folder: Path, files: Iterable[Path], ignore: Sequence[str]) -> str:
    """Add files to a digest. With none it stays the same, so a plain strategy keeps its old one."""
    named = {Path(os.path.relpath(path, folder)).as_posix(): path for path in files}
    for name, path in sorted(named.items()):
        if not _is_ignored(path, folder, ignore):
            text = f"{digest}\0{name}\0{_of_file(path)}"
            digest = sha256(text.encode(errors="replace")).hexdigest()
    return digest


def _of_file(path: Path) -> str:
    """Python and YAML are read as text, so that their line endings do not count."""
    if path.suffix in (".py", ".yaml"):
        return sha256(sources.read_source(path).encode(errors="replace")).hexdigest()
    with open_bytes(path) as file:
        return file_digest(file, "sha256").hexdigest()


def may_read_files(entry: Entry) -> bool:
    """Say whether it seems to read data files that its fingerprint does not cover."""
    if entry.root or entry.kind not in (FILE, COMMAND):
        return False
    return bool(_READS.search(entry.source()) or named_files(entry))


def named_files(entry: Entry) -> list[Path]:
    """Return the data files that its code, params or command name, beside it or where it runs."""
    quoted = re.findall(r"""["']([^"'\n]+)["']""", f"{entry.source()} {entry.params}")
    names = {name for name in (*quoted, *entry.words[1:]) if _FILE_NAME.fullmatch(name)}
    places = {Path(entry.path).parent, Path(entry.folder or os.getcwd())}
    files = {folder / name for folder in places for name in names}
    own = {*entry.code, entry.path}
    return sorted(file for file in files if os.path.isfile(file) and str(file) not in own)


def warn_of_written_files(entries: Iterable[Entry], since: float) -> None:
    """A bot that writes in its own folder changes its fingerprint. `since` is a `time.time()`."""
    since -= 1  # a file's time can lag behind the clock
    for entry in entries:
        if not entry.root or not entry.fingerprint:
            continue
        with suppress(OSError, BadInput):
            written = []
            for file in _files_under(Path(entry.root), entry.ignore):
                if file.stat().st_mtime >= since:
                    written.append(os.path.relpath(file, entry.root))
            if written and with_fingerprints(entry).fingerprint != entry.fingerprint:
                terminal.warn(
                    f"{entry.name}'s folder changed during the run ({brief(', '.join(written))}), "
                    "which stops --resume and --reuse; list files that it writes under `ignore`"
                )
