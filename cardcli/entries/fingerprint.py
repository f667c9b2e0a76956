"""Digests of what really plays. They survive moving a bot's folder."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fnmatch import fnmatch
from hashlib import file_digest, sha256
from pathlib import Path

from cardcli.entries import command_line, sources
from cardcli.entries.entry import COMMAND, FILE, Entry
from cardcli.errors import BadInput
from cardcli.system import terminal
from cardcli.system.text import open_bytes
from cardcli.wording import brief

_ALWAYS_IGNORED = (".*", "__pycache__", "*.log")
_COMPILED = (".so", ".pyd", ".pyc", ".dll", ".dylib")
_READS = re.compile(r"\b(f?open|load\w*|read_\w+|readFile\w*|fromfile|connect)\(|__file__")
_FILE_NAME = re.compile(r"[\w./\\-]+")


def with_fingerprints(entry: Entry) -> Entry:
    """Its fingerprint today, and by the narrower rules of version 1 records."""
    if entry.kind == FILE:
        folder = Path(next(iter(entry.code))).parent
        own, *others = entry.code
        kept = [own, *(path for path in others if not _is_ignored(path, folder, entry.ignore))]
        old = _of_code(entry.code, list(entry.code))
        new = _with_files(
            _of_code(entry.code, kept), folder, compiled_files(entry.code), entry.ignore
        )
    elif entry.kind == COMMAND and entry.build:  # its program may not be there yet
        old = new = _of_command(entry.words, [])
    elif entry.kind == COMMAND:
        program, *arguments = command_line.resolved(entry.words, Path(entry.folder))
        own_program = [Path(program)] if command_line.is_path(entry.words[0]) else []
        files = files_among(arguments, Path(entry.folder))
        scripts = [file for file in files if not is_ignored_argument(file, entry)]
        old = _of_command(entry.words, files[:1] or own_program)
        new = _of_command(entry.words, scripts[:1] + own_program)
    else:
        old = new = entry.fingerprint_v1
    if entry.root:
        root = Path(entry.root)
        new = _with_files(new, root, files_under(root, entry.ignore), entry.ignore)
    return replace(entry, fingerprint=new, fingerprint_v1=old)


def files_among(arguments: Sequence[str], folder: Path) -> list[Path]:
    return [folder / word for word in arguments if os.path.isfile(folder / word)]


def is_ignored_argument(file: Path, entry: Entry) -> bool:
    """A script far from the command's folder is judged by its own name alone."""
    inside = file.is_relative_to(entry.folder) and ".." not in file.parts
    return _is_ignored(file, Path(entry.folder) if inside else file.parent, entry.ignore)


def files_under(root: Path, ignore: Sequence[str] = ()) -> Iterator[Path]:
    seen = set(map(str, Path(os.path.realpath(root)).parents))  # a link to one would take in all
    for folder, folders, files in os.walk(root, followlinks=True):
        seen.add(os.path.realpath(folder))
        folders[:] = [
            name
            for name in sorted(folders)
            if not _is_ignored(path := Path(folder, name), root, ignore)
            and os.path.realpath(path) not in seen
        ]
        paths = (Path(folder, name) for name in sorted(files))
        yield from (
            path for path in paths if path.is_file() and not _is_ignored(path, root, ignore)
        )


def _is_ignored(path: str | Path, folder: Path, ignore: Sequence[str]) -> bool:
    """A pattern matches any name on the way, or the path from `folder`."""
    parts = [part for part in Path(os.path.relpath(path, folder)).parts if part != ".."]
    names = [*parts, *("/".join(parts[:count]) for count in range(2, len(parts) + 1))]
    patterns = [each.replace("\\", "/").removeprefix("./").strip("/") for each in ignore]
    patterns += [each.removeprefix("**/") for each in patterns]
    return any(fnmatch(name, each) for name in names for each in (*_ALWAYS_IGNORED, *patterns))


def _of_code(code: dict[str, str], paths: list[str]) -> str:
    """It also survives renaming the strategy file, and a change of line endings."""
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
    """The compiled files that the code imports, or names as `ctypes` would need."""
    places = sources.imported_places(code)
    folders = {Path(path).parent for path in code} | {place.parent for place in places}
    return {
        file
        for folder in folders
        for file in folder.glob("*.*")
        if file.suffix in _COMPILED
        and file.is_file()
        and (
            folder / file.name.partition(".")[0] in places
            or any(file.name in source for source in code.values())
        )
    }


def _with_files(start: str, folder: Path, files: Iterable[Path], ignore: Sequence[str]) -> str:
    """`start` itself if there are no files, so that a plain strategy keeps its old fingerprint."""
    named = {Path(os.path.relpath(path, folder)).as_posix(): path for path in files}
    for name, path in sorted(named.items()):
        if not _is_ignored(path, folder, ignore):
            with open_bytes(path) as file:
                if path.suffix in (".py", ".yaml"):
                    content = sha256(sources.read_source(path).encode(errors="replace"))
                else:
                    content = file_digest(file, "sha256")
            start = sha256(
                f"{start}\0{name}\0{content.hexdigest()}".encode(errors="replace")
            ).hexdigest()
    return start


def may_read_files(entry: Entry) -> bool:
    """Say whether it seems to read data files that its fingerprint does not cover."""
    if entry.root or entry.kind not in (FILE, COMMAND):
        return False
    return bool(_READS.search(entry.source()) or named_files(entry))


def named_files(entry: Entry) -> list[Path]:
    """Return the data files that its code, params or command name, beside it or where it runs."""
    quoted = re.findall(r"""["']([^"'\n]+)["']""", f"{entry.source()} {entry.params}")
    names = {name for name in (*quoted, *entry.words[1:]) if _FILE_NAME.fullmatch(name)}
    folders = {Path(entry.path).parent, Path(entry.folder or os.getcwd())}
    files = {folder / name for folder in folders for name in names}
    own = {*entry.code, entry.path}
    return sorted(file for file in files if os.path.isfile(file) and str(file) not in own)


def warn_of_written_files(entries: Iterable[Entry], since: float) -> None:
    """A bot that writes in its own folder changes its fingerprint. `since` is a `time.time()`."""
    since -= 1  # a file's time can lag behind the clock
    for entry in entries:
        with suppress(OSError, BadInput):
            files = (
                files_under(Path(entry.root), entry.ignore)
                if entry.root and entry.fingerprint
                else ()
            )
            written = [os.path.relpath(f, entry.root) for f in files if f.stat().st_mtime >= since]
            if written and with_fingerprints(entry).fingerprint != entry.fingerprint:
                terminal.warn(
                    f"{entry.name}'s folder changed during the run ({brief(', '.join(written))}), "
                    "which stops --resume and --reuse; list files that it writes under `ignore`"
                )
