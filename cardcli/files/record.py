"""Record files: JSON Lines, a header and then a line a game."""

import codecs
import json
import os
from collections.abc import Iterable, Iterator
from typing import IO, Any

from cardcli import system
from cardcli.errors import BadInput, RunFailed, brief
from cardcli.files.text import open_text
from cardcli.terminal import warn

FORMAT, VERSION = "cardcli-record", 1
Json = dict[str, Any]

as_line = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode
_OPENING = as_line({"format": FORMAT})[:-1].encode()
_LONGEST_HEADER = 1 << 26


def header_line(fields: Json) -> str:
    return as_line({"format": FORMAT, "version": VERSION} | fields)


def parse_header(line: str | bytes, path: str) -> Json:
    header = _parsed(line)
    if header is None or header.get("format") != FORMAT or type(header.get("version")) is not int:
        raise BadInput(f"{path} is not a cardcli record; `cardcli match --record FILE` writes one")
    if header["version"] != VERSION:
        raise BadInput(
            f"{path} is a record of version {header['version']}, and this cardcli reads version "
            f"{VERSION}; open it with a newer cardcli"
        )
    return header


def _parsed(line: str | bytes) -> Json | None:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def _game_line(line: str | bytes, where: str) -> Json:
    if (value := _parsed(line)) is None:
        raise BadInput(f"{where}: this line is damaged; restore it, or cut the record short here")
    return value


class Reader:
    def __init__(self, path: str) -> None:
        self.path = path
        self._file = open_text(path)
        self.header = parse_header(self._file.readline(_LONGEST_HEADER), path)

    def __iter__(self) -> Iterator[tuple[str, Json]]:
        """Each game's `file:line` and fields."""
        with self._file as file:
            for number, line in enumerate(file, start=2):
                where = f"{self.path}:{number}"
                if line.isspace():
                    continue
                if not line.endswith("\n") and _parsed(line) is None:
                    warn(f"{where}: the last line is unfinished, so it is left out")
                    return
                yield where, _game_line(line, where)


class Writer:
    """Holds the record's lock from when the file is opened until it is closed."""

    def __init__(self, path: str, resume: bool) -> None:
        self.path = path
        self.header: Json | None = None  # of the run being resumed
        self._file: IO[bytes] | None = None
        if not os.path.isdir(folder := os.path.dirname(path) or "."):
            raise BadInput(f"the record's folder {folder} is not there; make it first")
        if not os.path.lexists(path):
            return
        if not resume or not os.path.isfile(path):
            raise BadInput(f"{path} exists; add --resume to continue it, or choose another name")
        self._file = file = self._open("r+b")
        try:
            first = file.readline(_LONGEST_HEADER).removeprefix(codecs.BOM_UTF8)
            torn = not first.endswith(b"\n") and _OPENING.startswith(first[: len(_OPENING)])
            self.header = None if torn else parse_header(first, path)
        except BadInput:
            self.close()
            raise

    def _open(self, mode: str) -> IO[bytes]:
        try:
            file = open(self.path, mode)  # noqa: SIM115
        except OSError as error:
            raise BadInput(
                f"the record {self.path} cannot be written: {error.strerror}; choose another path"
            ) from None
        if not system.lock(file.fileno()):
            file.close()
            raise BadInput(f"another run is writing {self.path}; wait for it, or stop it")
        file.seek(0)
        return file

    def begin(self, fields: Json) -> None:
        """Write the header, unless the run is being resumed."""
        if self.header is None:
            self._file = self._file or self._open("xb")
            self._cut(0)
            self.append([header_line(fields)])

    def check(self, fields: Json) -> None:
        """Refuse to go on with the record of another match."""
        now = json.loads(header_line(fields))
        if self.header and (changes := list(_differences(self.header, now))):
            raise BadInput(
                f"{self.path} is the record of another match: {'; '.join(changes)}. "
                "Change that back, or record to a new file"
            )

    def kept(self) -> Iterator[tuple[str, Json]]:
        """The games already there. Once all are read, a torn last line is cut off."""
        if self.header is None or self._file is None:
            return
        end = self._file.tell()
        for number, line in enumerate(self._file, start=2):
            if not line.endswith(b"\n"):
                break
            end += len(line)
            if not line.isspace():
                yield f"{self.path}:{number}", _game_line(line, f"{self.path}:{number}")
        self._cut(end)

    def _cut(self, size: int) -> None:
        assert self._file
        os.ftruncate(self._file.fileno(), size)

    def append(self, lines: Iterable[str]) -> None:
        assert self._file
        data, fd = (
            "".join(f"{line}\n" for line in lines).encode(errors="replace"),
            self._file.fileno(),
        )
        try:
            while data:  # with nothing to write, do not move: `kept` may still be reading
                os.lseek(fd, 0, os.SEEK_END)
                data = data[os.write(fd, data) :]
        except OSError as error:
            raise RunFailed(f"the record {self.path} cannot be written: {error.strerror}") from None

    def close(self) -> None:
        if self._file:
            self._file.close()


def _differences(then: Json, now: Json, prefix: str = "") -> Iterator[str]:
    for key in now:
        old, new = then.get(key), now[key]
        if old == new:
            continue
        if key == "fingerprint":
            yield f"{prefix}code has changed"
        elif key == "deck":
            yield "the deck differs"
        elif key == "rules" and isinstance(old, dict):
            yield from _differences(old, new, "the house rule ")
        elif key == "players" and _names(old) == _names(new):
            for was, player in zip(old or (), new, strict=True):
                yield from _differences(was, player, f"{player['name']}'s ")
        elif key == "players":
            yield f"the players were {_names(old)} and are now {_names(new)}"
        else:
            yield f"{prefix}{key} was {brief(as_line(old))} and is now {brief(as_line(new))}"


def _names(players: Any) -> str:
    listed = players if isinstance(players, list) else []
    return ", ".join(str(each.get("name")) if isinstance(each, dict) else "?" for each in listed)
