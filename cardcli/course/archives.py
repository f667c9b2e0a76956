"""Reading one student's files out of archives that nobody vouches for. It writes nothing."""

import bz2
import gzip
import io
import lzma
import os
import re
import stat
import struct
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import PurePosixPath
from typing import IO, NamedTuple

from cardcli.entries import clutter
from cardcli.entries.folders import CONFIGS
from cardcli.errors import BadInput
from cardcli.wording import brief, printable

MOST_BYTES = 100 << 20
MOST_FILES = 5000
DEEPEST = 3  # archives inside one another
_MOST_FOLDERS = 50  # inside one another
_UNICODE_PATH = 0x7075  # the field of a zip file that holds a name in UTF-8
_MOST_TAR_BYTES = 500 << 20  # with what is left out, which must be read past
_MOST_MEMBERS = 100_000
_ARCHIVE = re.compile(r"\.(zip|tar|tgz|tar\.gz|tar\.bz2|tar\.xz)$", re.IGNORECASE)
_ENVIRONMENT = ("bin/", "lib/", "lib64", "include/", "share/", "etc/", "scripts/", "pyvenv.cfg")
_PROSE = (".md", ".txt", ".html", ".pdf", "")
_OPENERS: dict[bytes, Callable[[IO[bytes]], io.BufferedIOBase]] = {
    b"\x1f\x8b": lambda file: gzip.GzipFile(fileobj=file),
    b"BZ": bz2.BZ2File,
    b"\xfd7": lzma.LZMAFile,
}
_DAMAGE = (
    zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, OSError,
    ValueError, RuntimeError, OverflowError,
)  # fmt: skip


class Member(NamedTuple):
    """A Member is a file in an archive, not read yet."""

    name: str
    size: int
    mode: int
    read: Callable[[], bytes]
    is_name_sure: bool  # or else the archive does not say which encoding the name is in


class File(NamedTuple):
    """A File is a member that has been read."""

    data: bytes
    is_program: bool = False


Files = dict[str, File]  # by path, with `/`


def archive_stem(name: str) -> str | None:
    """Return an archive's name without its suffix, or None for any other file."""
    if _ARCHIVE.search(name):
        return _ARCHIVE.sub("", name)
    return None


def is_named_in(name: str, files: Files, start: str = "") -> bool:
    """Say whether the student's code seems to need a file of this name, or with this `start`."""
    wanted = PurePosixPath(start or name).name.encode()
    for path, file in files.items():
        is_code = not _ARCHIVE.search(path) and PurePosixPath(path).suffix not in _PROSE
        if is_code and path != name and wanted in file.data:
            return True
    return False


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Turn whatever a damaged archive raises into BadInput."""
    try:
        yield
    except BadInput:
        raise
    except _DAMAGE as error:
        raise BadInput(f"{brief(name)} is damaged ({brief(str(error))})") from None


def zip_members(archive: zipfile.ZipFile) -> Iterator[Member]:
    for info in archive.infolist():
        encoding = "utf-8" if info.flag_bits & 0x800 else "cp437"  # as `zipfile` has read it
        stored = info.orig_filename.encode(encoding)
        name, is_sure = _decoded(_unicode_path(stored, info.extra) or stored)
        if not name.endswith("/"):
            mode = info.external_attr >> 16
            yield Member(name, info.file_size, mode, partial(_read_zipped, archive, info), is_sure)


def _unicode_path(stored: bytes, fields: bytes) -> bytes:
    """Return the name in UTF-8, if the zip file has one that was made for the `stored` name."""
    start = struct.pack("<BI", 1, zlib.crc32(stored))
    while len(fields) >= 4:
        kind, size = struct.unpack_from("<HH", fields)
        field, fields = fields[4 : 4 + size], fields[4 + size :]
        if kind == _UNICODE_PATH and field.startswith(start):
            return field.removeprefix(start)
    return b""


def _decoded(stored: bytes) -> tuple[str, bool]:
    """Return a file's name, and whether it is sure. macOS writes UTF-8 without saying so."""
    try:
        name, is_sure = stored.decode(), True
    except UnicodeError:
        name, is_sure = stored.decode("cp437"), False  # It keeps different names apart.
    return unicodedata.normalize("NFC", name.replace("\\", "/")), is_sure


def _read_zipped(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    if info.flag_bits & 1:
        raise BadInput(f"{brief(info.filename)} needs a password")
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # Only for these two does `zipfile` stop at the size that a file claims.
        raise BadInput(f"{brief(info.filename)} is packed by an unusual method")
    with archive.open(info) as file:
        return file.read(info.file_size + 1)


def _tar_members(name: str, data: bytes) -> Iterator[Member]:
    opener = _OPENERS.get(data[:2])
    if opener:  # `tarfile` would unpack a header of any size
        data = opener(io.BytesIO(data)).read(_MOST_TAR_BYTES + 1)
    if len(data) > _MOST_TAR_BYTES:
        raise BadInput(f"{brief(name)} unpacks to over the limit of {MOST_BYTES >> 20} MB")
    archive = tarfile.open(fileobj=io.BytesIO(data), mode="r:", encoding="utf-8")  # noqa: SIM115

    def read(info: tarfile.TarInfo) -> bytes:
        return (archive.extractfile(info) or io.BytesIO()).read()

    for info in islice(archive, _MOST_MEMBERS):
        if not info.isdir():
            kind = stat.S_IFREG if info.isreg() else stat.S_IFLNK
            mode = kind | (info.mode & 0o777)
            path, is_sure = _decoded(info.name.encode(errors="surrogateescape"))
            yield Member(path, max(info.size, 0), mode, partial(read, info), is_sure)
    if len(archive.members) >= _MOST_MEMBERS:  # type: ignore[attr-defined]
        raise BadInput(f"it has over the limit of {MOST_FILES:,} files")


def _members(name: str, data: bytes) -> Iterator[Member]:
    if data.startswith(b"PK") or name.lower().endswith(".zip"):
        return zip_members(zipfile.ZipFile(io.BytesIO(data)))
    return _tar_members(name, data)


def _is_link(member: Member) -> bool:
    """Anything but a plain file counts. A zip file from Windows gives no type, which is 0."""
    return stat.S_IFMT(member.mode) not in (0, stat.S_IFREG)


def _environment_parts(members: list[Member]) -> tuple[str, ...]:
    """Return how the paths of virtual environments start, in lower case.

    Only their own parts count, since `python -m venv .` puts them beside the student's code.
    """
    starts = []
    for member in members:
        if f"/{member.name}".endswith("/pyvenv.cfg"):
            folder = member.name.lower().removesuffix("pyvenv.cfg")
            starts += [folder + part for part in _ENVIRONMENT]
    return tuple(starts)


def _checked_path(name: str) -> str:
    path = PurePosixPath(name)
    if path.is_absolute() or ".." in path.parts or re.match(r"[A-Za-z]:", name) or not path.parts:
        raise BadInput(f"the path {brief(name)} leads out of its folder")
    if len(path.parts) > _MOST_FOLDERS + 1:
        raise BadInput(f"the path {brief(name)} is over the limit of {_MOST_FOLDERS} folders deep")
    if len(name) > 1000 or any(len(part.encode()) > 240 for part in path.parts):
        raise BadInput(f"the path {brief(name)} is too long")
    if printable(name) != name or (os.name == "nt" and re.search(r'[:*?"<>|]', name)):
        raise BadInput(f"the path {brief(name)} holds a character that a file's name cannot")
    return str(path)


class HandIn:
    """A HandIn reads one student's files within the limits, or refuses them with BadInput."""

    def __init__(self) -> None:
        self.bytes = self.count = 0
        self.notes: list[str] = []

    def read(self, members: Iterable[Member]) -> Files:
        """Read the members, but for clutter, virtual environments and links."""
        kept = [each for each in members if not clutter.is_not_unpacked(each.name)]
        environment = _environment_parts(kept)
        if environment:
            kept = [each for each in kept if not each.name.lower().startswith(environment)]
            self.notes.append("a virtual environment was left out")
        links = [each for each in kept if _is_link(each)]
        if links:
            kept = [each for each in kept if not _is_link(each)]
            self.notes.append(f"links were left out, such as {brief(links[0].name)}")
        unsure = [each.name for each in kept if not each.is_name_sure]
        if unsure:
            name = printable(brief(unsure[0]))
            self.notes.append(f"the encoding of a name is not known, so {name} may be wrong")
        self.count += len(kept)
        self.bytes += sum(each.size for each in kept)
        if self.count > MOST_FILES:
            raise BadInput(f"it has over the limit of {MOST_FILES:,} files")
        if self.bytes > MOST_BYTES:
            raise BadInput(f"it unpacks to over the limit of {MOST_BYTES >> 20} MB")
        files = {}
        for each in kept:
            with reading(each.name):
                data = each.read()
            is_program = bool(each.mode & stat.S_IXUSR) or data.startswith(b"#!")
            files[_checked_path(each.name)] = File(data, is_program)
        return files

    def opened(self, files: Files, depth: int = 1) -> Files:
        """Replace each archive by what it holds, unless the bot reads it as it is."""
        archives = self._archives_to_open(files)
        whole = {path: file for path, file in files.items() if path not in archives}
        for path in archives:
            if depth > DEEPEST:
                raise BadInput(f"its archives are nested over the limit of {DEEPEST} deep")
            with reading(path):
                inner = self.opened(self.read(_members(path, files[path].data)), depth + 1)
            folder = PurePosixPath(path).parent
            if any(whole.get(str(folder / name), file) != file for name, file in inner.items()):
                folder = PurePosixPath(f"{path}-files")  # so that neither copy is lost
            whole |= {_checked_path(str(folder / name)): file for name, file in inner.items()}
        folders = {str(folder) for path in whole for folder in PurePosixPath(path).parents}
        both = folders & whole.keys()
        if both:
            raise BadInput(f"{brief(min(both))} is both a file and a folder")
        closed = [path for path in whole if path.lower().endswith((".rar", ".7z"))]
        if closed and depth == 1:
            self.notes.append(f"open {brief(closed[0])} yourself")
        return whole

    def _archives_to_open(self, files: Files) -> list[str]:
        archives = [path for path in files if archive_stem(path)]
        if not any(path.endswith((".py", *CONFIGS)) for path in files):
            return archives  # The bot is inside one.
        named = [path for path in archives if is_named_in(path, files)]
        for path in named[:3]:
            self.notes.append(f"{brief(path)} stays closed, since the code names it")
        return [path for path in archives if path not in named]
