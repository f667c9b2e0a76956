"""Telling of faults and of what bots print: on stderr, or under --logs in a file for each bot."""

import io
import os
import re
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from cardcli.engine.referee import FaultCounts, Outcome
from cardcli.engine.seeds import derive
from cardcli.errors import RETIRED, BadInput, Fault, RunFailed
from cardcli.match.playing import Note
from cardcli.system import limits, terminal
from cardcli.system.player_files import allot, file_name
from cardcli.system.writing import append_whole
from cardcli.wording import counted, printable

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
        is_ours = False
        size = 0  # of the whole lines so far
        cut = None
        with open(self.paths[name], "rb") as lines:
            for line in lines:
                if heading := _RUN.fullmatch(line):
                    is_ours = heading[2] == self.run.encode()
                    cut = None
                    if is_ours and (heading[1] == b"New" or name not in self.last):
                        self.last[name] = 0
                elif is_ours and cut is None and (heading := _GAME.fullmatch(line)):
                    if int(heading[1]) > games:
                        cut = size
                    else:
                        self.last[name] = int(heading[1])
                size += len(line) if line.endswith(b"\n") else 0
        if is_ours:  # else another run has written since, and nothing may be cut
            self.sizes[name] = file.truncate(size if cut is None else cut)

    def has(self, name: str, number: int) -> bool:
        return self.last.get(name, 0) >= number

    def write(self, name: str, number: int, text: str) -> None:
        """Game 0 is the time before the first."""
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
        if (first := file.readline(1 << 16)).startswith(_OWNER):
            return first.removeprefix(_OWNER).removesuffix("\n")
    return path.stem


_MOST_TRACES = 5  # different ones on stderr, for each bot


class FaultLog:
    """Counts faults and tells of them: in the players' logs if there are any, else on stderr."""

    def __init__(self, quiet: bool) -> None:
        self.quiet = quiet
        self.rerun: Callable[[int], str] | None = None  # the command that plays one game again
        self.logs: Logs | None = None
        self.faults = FaultCounts()
        self.traces: dict[str, set[str]] = {}

    def count(self, outcome: Outcome) -> None:
        self.faults.add(outcome.players, outcome.faults)

    def tell(self, notes: Iterable[Note]) -> None:
        for number, name, what in notes:
            if self.logs and name in self.logs.paths:
                self.logs.write(name, number, _in_full(what) if isinstance(what, Fault) else what)
            elif not isinstance(what, Fault):
                if not self.quiet:
                    terminal.quote(name, what)
            elif what.kind != RETIRED:
                again = f" Play it again: {self.rerun(number)}" if self.rerun else ""
                terminal.say(f"{name} forfeits game {number} ({what.kind}): {what.cause}.{again}")
                self._trace(name, what.trace)

    def tell_old(self, outcomes: Iterable[Outcome]) -> None:
        """The faults of games that come from a record go only into logs that lack them."""
        if not self.logs:
            return
        for outcome in outcomes:
            lacking = [name for name in outcome.players if not self.logs.has(name, outcome.number)]
            self.tell(
                Note(outcome.number, name, Fault(fault.kind, fault.cause or "see the record"))
                for fault in outcome.forfeits
                if (name := outcome.players[fault.seat]) in lacking
            )

    def _trace(self, name: str, trace: str) -> None:
        # Two tracebacks are the same if they pass through the same lines, whatever their messages.
        places = re.findall(r'File ".*", line \d+|:\d+:\d+', trace)
        key = "".join(places) or re.sub(r"\d+", "", trace)
        seen = self.traces.setdefault(name, set())
        if trace and key not in seen and len(seen) < _MOST_TRACES:
            seen.add(key)
            terminal.quote(name, trace)

    def sum_up(self) -> None:
        for name, kinds in self.faults.items():
            causes = self.faults.in_words(name)
            log = f" See {self.logs.paths[name]}" if self.logs and name in self.logs.paths else ""
            terminal.say(f"{name} had {counted(kinds.total(), 'forfeit')}: {causes}.{log}")


def _in_full(fault: Fault) -> str:
    return f"Forfeit ({fault.kind}): {fault.cause}.\n{fault.trace}".rstrip()
