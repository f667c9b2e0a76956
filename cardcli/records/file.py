"""Reading and writing a record's file, so that no finished game is ever lost."""

import codecs
import os
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import IO

from cardcli.errors import BadInput, RunFailed
from cardcli.records.format import (
    OPENING,
    Header,
    RecordedGame,
    json_object,
    read_game,
    read_header,
)
from cardcli.system import limits, terminal
from cardcli.system.text import open_text

_LONGEST_HEADER = 1 << 26


class Reader:
    """A record's header, and then its games."""

    def __init__(self, path: str) -> None:
        self.path, file = path, open_text(path)
        try:
            self.header = read_header(file.readline(_LONGEST_HEADER), path)
        finally:
            self._pipe = None if file.seekable() else file
            if not self._pipe:
                file.close()

    def __iter__(self) -> Iterator[RecordedGame]:
        for number, line in enumerate(self._pipe or islice(self._lines(), 1, None), start=2):
            where = f"{self.path}:{number}"
            if line.isspace():
                continue
            if not line.endswith("\n") and json_object(line) is None:
                terminal.warn(f"{where}: the last line is unfinished, so it is left out")
                return
            yield read_game(line, self.header, where)

    def _lines(self) -> Iterator[str]:
        """The file is open only for moments, so that hundreds can be read side by side."""
        position = 0
        while True:
            with open_text(self.path) as file:
                file.seek(position)
                lines = list(islice(iter(file.readline, ""), 64))
                position = file.tell()
            if not lines:
                return
            yield from lines

    def game(self, number: int) -> RecordedGame:
        last = 0
        for game in self:
            if (last := game.number) == number:
                return game
        raise BadInput(f"{self.path} has no game {number}; its last is {last}")


class Writer:
    """Adds lines to a record. It holds the record's lock until it is closed."""

    def __init__(self, path: str, resume: bool) -> None:
        self.path = path
        self.header: Header | None = None  # of the run being resumed
        self._file: IO[bytes] | None = None
        if not os.path.isdir(folder := os.path.dirname(path) or "."):
            raise BadInput(f"the record's folder {folder} is not there; make it first")
        if not os.path.lexists(path):
            return
        if not resume or not os.path.isfile(path):
            raise BadInput(f"{path} exists; choose another name, or add --resume to continue it")
        self._file = file = self._open("r+b")
        try:
            first = file.readline(_LONGEST_HEADER).removeprefix(codecs.BOM_UTF8)
            torn = not first.endswith(b"\n") and OPENING.startswith(first[: len(OPENING)])
            self.header = None if torn else read_header(first, path)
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
        if not limits.lock(file.fileno()):
            file.close()
            raise BadInput(f"another run is writing {self.path}; wait for it, or stop it")
        file.seek(0)
        return file

    def begin(self, header: Header) -> None:
        """Write the header, unless the run is being resumed."""
        if self.header is None:
            self._file = self._file or self._open("xb")
            self._cut(0)
            self.append([header.line()])

    def check(self, header: Header) -> None:
        """Refuse to go on with the record of another match."""
        if self.header and (changes := list(self.header.differences(header))):
            raise BadInput(
                f"{self.path} is the record of another match: {'; '.join(changes)}. "
                "Change that back, or record to a new file"
            )

    def kept(self) -> Iterator[RecordedGame]:
        """The games already there. Once all are read, a torn last line is cut off."""
        if self.header is None or self._file is None:
            return
        end = self._file.tell()
        for number, line in enumerate(self._file, start=2):
            if not line.endswith(b"\n"):
                break
            end += len(line)
            if not line.isspace():
                yield read_game(line, self.header, f"{self.path}:{number}")
        self._cut(end)

    def count(self) -> int:
        """How many whole games are there, before `kept` reads them."""
        if self.header is None or self._file is None:
            return 0
        start = self._file.tell()
        count = sum(line.endswith(b"\n") and not line.isspace() for line in self._file)
        self._file.seek(start)
        return count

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
