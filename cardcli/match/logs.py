"""`--logs`: a file for each bot, with its faults and what it prints."""

import io
import os
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from cardcli.engine.seeds import derive
from cardcli.errors import BadInput, RunFailed
from cardcli.system import limits
from cardcli.system.player_files import allot, file_name
from cardcli.system.writing import append_whole
from cardcli.wording import printable

# Headings start in column 1, and a bot's text never does.
_RUN = re.compile(rb"(New|Back to) run (\w+)\r?\n")
_GAME = re.compile(rb"Game (\d+)\r?\n")
_OWNER = "Log of "  # starts a file whose name does not say whose it is


class Logs:
    """Adds to the files that are there, so that an earlier run's lines are never lost."""

    def __init__(self, folder: str, names: Iterable[str], run: str) -> None:
        """`run` is any text that is the same only when a run is resumed."""
        self.run = derive(run, "log")[:8]
        try:
            os.makedirs(folder, exist_ok=True)
        except OSError as error:
            raise BadInput(f"--logs takes a folder, and {folder}: {error.strerror}") from None
        self.paths = allot(folder, names, ".log", _owner_of, partial(file_name, unsafe=r"[^\w.-]"))
        self.last: dict[str, int] = {}  # by name, the game of this run that its file ends in
        self.sizes: dict[str, int] = {}  # by name, its file's size after this run last wrote

    def resume(self, games: int) -> None:
        """Go on after a record's `games`. Later ones are played again, so their lines are cut."""
        for name, path in self.paths.items():
            if path.is_file():
                with self._opened(name) as file:
                    self._resume(name, file, games)

    def _resume(self, name: str, file: io.FileIO, games: int) -> None:
        """Find where this run's part of a file ends, and cut what comes after `games`."""
        is_ours = False
        size = 0  # of the whole lines so far
        cut = None
        with open(self.paths[name], "rb") as lines:
            for line in lines:
                run = _RUN.fullmatch(line)
                game = _GAME.fullmatch(line)
                if run:
                    is_ours = run[2] == self.run.encode()
                    cut = None
                    if is_ours and (run[1] == b"New" or name not in self.last):
                        self.last[name] = 0
                elif game and is_ours and cut is None:
                    if int(game[1]) > games:
                        cut = size
                    else:
                        self.last[name] = int(game[1])
                if line.endswith(b"\n"):
                    size += len(line)
        if is_ours:  # If another run has written since, nothing may be cut.
            self.sizes[name] = file.truncate(size if cut is None else cut)

    def has(self, name: str, number: int) -> bool:
        return self.last.get(name, 0) >= number

    def write(self, name: str, number: int, text: str) -> None:
        """Add text under the heading of its game. Game 0 is the time before the first."""
        with self._opened(name) as file:
            lines = []
            size = file.seek(0, os.SEEK_END)
            if not size and name != self.paths[name].stem:
                lines.append(_OWNER + name)
            is_new_part = size != self.sizes.get(name)
            if is_new_part:
                file.seek(max(size - 1, 0))
                if size and file.read(1) != b"\n":  # a run was killed in this line
                    lines.append("")
                lines.append(f"{'Back to' if name in self.last else 'New'} run {self.run}")
            last = self.last.setdefault(name, 0)
            if number > last or (number and is_new_part):
                lines.append(f"Game {number}")
                self.last[name] = max(number, last)
            lines += [f"  {printable(line)}" for line in text.split("\n")]
            append_whole(file, "".join(f"{line}\n" for line in lines).encode())
            self.sizes[name] = file.tell()

    @contextmanager
    def _opened(self, name: str) -> Iterator[io.FileIO]:
        """Runs that share a folder take turns, but none waits long for one that is stopped."""
        try:
            with io.FileIO(self.paths[name], "a+") as file:
                for _ in range(100):
                    if limits.lock(file.fileno()):
                        break
                    time.sleep(0.001)
                yield file
        except OSError as error:
            raise RunFailed(f"{self.paths[name]} cannot be written: {error.strerror}") from None


def _owner_of(path: Path) -> str:
    with suppress(OSError), open(path, encoding="utf-8", errors="replace") as file:
        first = file.readline(1 << 16)
        if first.startswith(_OWNER):
            return first.removeprefix(_OWNER).removesuffix("\n")
    return path.stem
