"""The only reader and writer of a record's file. No finished game is ever lost.

A `Writer` adds games to a record as they end. `keep_own_game` writes a whole record of one game.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from itertools import islice
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import IO

from cardcli.engine.referee import Referee
from cardcli.errors import BadInput, RunFailed
from cardcli.records import home
from cardcli.records.format import (
    OPENING,
    Header,
    RecordedGame,
    game_line,
    json_object,
    read_game,
    read_header,
)
from cardcli.system import limits, terminal
from cardcli.system.text import open_bytes, open_text
from cardcli.system.writing import replace_file, require_folder_of
from cardcli.wording import counted

_LONGEST_HEADER = 1 << 26
_LINES_AT_ONCE = 64
_GAMES_IN_A_PIPE = 999_999  # a guess, since a pipe can be read only once


class Reader:
    """A Reader has a record's `header`, and yields its games when it is iterated."""

    def __init__(self, path: str) -> None:
        self.path = path
        self._warn = cache(terminal.warn)  # The record may be read twice.
        self._pipe: IO[str] | None = None  # It cannot be opened again, so it stays open.
        file = open_text(path)
        try:
            self.header = read_header(file.readline(_LONGEST_HEADER), path)
        finally:
            if file.seekable():
                file.close()
            else:
                self._pipe = file

    def __iter__(self) -> Iterator[RecordedGame]:
        """Yield each game once. At the end, warn of those that are doubled, moved or missing."""
        unbroken = 0  # Every game up to this one has come.
        later: set[int] = set()
        doubled = None  # the first game that came twice
        moved = None  # the first game that came after a later one
        last = 0
        for game in self.as_written():
            if game.number <= unbroken or game.number in later:
                doubled = doubled or game
                continue
            if game.number < last:
                moved = moved or game
            last = game.number
            later.add(last)
            while unbroken + 1 in later:
                unbroken += 1
                later.remove(unbroken)
            yield game
        if doubled:
            self._warn(
                f"{doubled.where}: game {doubled.number} is there twice; "
                "each game counts once, by its first line"
            )
        if moved:
            self._warn(
                f"{moved.where}: game {moved.number} is out of order, so the statistics may be "
                "wrong; restore the record from a copy"
            )
        if later:
            missing = max(later) - unbroken - len(later)
            self._warn(
                f"{self.path} lacks {counted(missing, 'game')}, the first being game "
                f"{unbroken + 1}; restore it from a copy"
            )

    def as_written(self) -> Iterator[RecordedGame]:
        """Yield the games line by line, whatever their numbers are."""
        after_header = self._pipe or islice(self._lines(), 1, None)
        for number, line in enumerate(after_header, start=2):
            where = f"{self.path}:{number}"
            if line.isspace():
                continue
            if not line.endswith("\n") and json_object(line) is None:
                self._warn(f"{where}: the last line is unfinished, so it is left out")
                return
            yield read_game(line, self.header, where)

    def _lines(self) -> Iterator[str]:
        """The file is open only for moments, so that hundreds can be read side by side."""
        position = 0
        while True:
            with open_text(self.path) as file:
                file.seek(position)
                lines = list(islice(iter(file.readline, ""), _LINES_AT_ONCE))
                position = file.tell()
            yield from lines
            if len(lines) < _LINES_AT_ONCE:
                return

    def count_lines(self) -> int:
        """Count the lines after the header. That is a quick count of the games."""
        if self._pipe:
            return _GAMES_IN_A_PIPE
        with open_text(self.path) as file:
            return sum(1 for _ in file) - 1

    def guests(self) -> set[str]:
        """Return who played at a lobby's table, since its header names only the robots."""
        names: set[str] = set()
        if self.header.table and not self._pipe:
            with suppress(BadInput):  # Whoever reads the games will come to that line, and say so.
                for game in self.as_written():
                    names.update(game.players)
        return names

    def games(self, number: int | None) -> Iterable[RecordedGame]:
        """Return game `number` alone, or every game if there is no number."""
        return [self.game(number)] if number else self

    def game(self, number: int) -> RecordedGame:
        last = 0
        for game in self:
            if game.number == number:
                return game
            last = game.number
        raise BadInput(f"{self.path} has no game {number}; its last is {last}")


class Writer:
    """A Writer adds lines to a record. It holds the record's lock until it is closed."""

    def __init__(self, path: str, resume: bool) -> None:
        self.path = path
        self.header: Header | None = None  # of the run being resumed
        self._file: IO[bytes] | None = None
        require_folder_of(path, "--record")
        if not os.path.lexists(path):
            return
        if not resume or not os.path.isfile(path):
            raise BadInput(f"{path} exists; choose another name, or add --resume to continue it")
        self._file = self._open("r+b")
        try:
            if not self._has_half_a_header():
                self.header = Reader(path).header
        except BadInput:
            self.close()
            raise

    def _has_half_a_header(self) -> bool:
        """Say whether a run was killed in its first line, so that there is nothing to lose."""
        with open_text(self.path) as file:
            first = file.readline(_LONGEST_HEADER)
        starts_right = OPENING.startswith(first[: len(OPENING)])
        return starts_right and not first.endswith("\n") and json_object(first) is None

    def _open(self, mode: str) -> IO[bytes]:
        try:
            file = open(self.path, mode, 0)  # noqa: SIM115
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
        """Write the header; or make a resumed record ready for more lines."""
        if self.header is None:
            self._file = self._file or self._open("xb")
            self._file.truncate(0)
            self.append([header.line()])
            return
        try:
            self._make_plain()
            self._end_last_line()
        except OSError as error:
            raise self._failure(error) from None

    def _make_plain(self) -> None:
        """A record that an editor has saved in another way goes back to UTF-8 with LF."""
        with open_bytes(self.path) as file:
            parts = iter(partial(file.read, 1 << 20), b"")
            is_plain = file.peek(2)[:2] == b'{"' and not any(b"\r" in part for part in parts)
        if not is_plain:
            self.close()  # Windows cannot replace an open file.
            replace_file(self.path, _plain_lines(self.path))
            self._file = self._open("r+b")

    def _end_last_line(self) -> None:
        """Give a whole last line its newline, and cut off a half-written one."""
        assert self._file
        with mmap(self._file.fileno(), 0, access=ACCESS_READ) as data:
            start = data.rfind(b"\n") + 1
            last = data[start:]
        if json_object(last) is None:
            self._file.truncate(start)
        else:
            self.append([""])

    def check(self, header: Header) -> None:
        """Refuse to go on with the record of another match."""
        if self.header is None:
            return
        changes = list(self.header.differences(header))
        if changes:
            raise BadInput(
                f"{self.path} is the record of another match: {'; '.join(changes)}. "
                "Change that back, or record to a new file"
            )

    def kept(self) -> Iterator[RecordedGame]:
        """Yield the games that a resumed record held when it began."""
        if self.header is None:
            return
        for number, game in enumerate(Reader(self.path).as_written(), start=1):
            if game.number != number:
                raise BadInput(f"{game.where}: game {number} should be here; restore the record")
            yield game

    def add_game(self, referee: Referee, number: int, deal: int) -> None:
        self.append([game_line(referee, number, deal)])

    def append(self, lines: Iterable[str]) -> None:
        """Add some lines. A write that fails can tear the last line, which readers leave out."""
        assert self._file
        data = as_bytes(lines)
        try:
            self._file.seek(0, os.SEEK_END)
            while data:
                data = data[self._file.write(data) :]
        except OSError as error:
            raise self._failure(error) from None

    def _failure(self, error: OSError) -> RunFailed:
        return RunFailed(f"the record {self.path} cannot be written: {error.strerror}")

    def close(self) -> None:
        if self._file:
            self._file.close()


def begin_new(folder: Path, stem: str, header: Header) -> Writer:
    """Begin the record `stem.jsonl`. If that name is taken, use `stem-2.jsonl`, and so on."""
    path = folder / f"{stem}.jsonl"
    copies = 1
    while os.path.lexists(path):
        copies += 1
        path = folder / f"{stem}-{copies}.jsonl"
    writer = Writer(str(path), resume=False)
    writer.begin(header)
    return writer


def keep_own_game(lines: Iterable[str]) -> Path:
    """Write a header's line and a game's line among the person's own games. Raises OSError."""
    path = home.new_path("games")
    replace_file(path, [as_bytes(lines)])
    return path


def as_bytes(lines: Iterable[str]) -> bytes:
    """Return some lines of a record as its file holds them."""
    return "".join(f"{line}\n" for line in lines).encode(errors="replace")


def _plain_lines(path: str) -> Iterator[bytes]:
    with open_text(path) as file:
        yield from map(str.encode, file)
