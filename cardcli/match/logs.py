"""Telling of faults and of what bots print: on stderr, or under --logs in a file for each bot."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

from cardcli.engine.referee import Outcome
from cardcli.engine.seeds import derive
from cardcli.errors import RETIRED, BadInput, Fault, RunFailed
from cardcli.match.playing import Note
from cardcli.system import terminal
from cardcli.wording import counted, numbered, printable

_NEW_RUN = "New run"  # like the headings of games, it starts in column 1; a bot's text never does
_HEADING = re.compile(rb"Game (\d+)\r?\n")
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)($|\.)", re.IGNORECASE)  # on Windows


class Logs:
    """Adds to the files that are there, so that an earlier run's lines are never lost."""

    def __init__(self, folder: str, names: Iterable[str], run: str) -> None:
        """`run` is any text that is the same only when a run is resumed."""
        self.heading = f"{_NEW_RUN} {derive(run, 'log')[:8]}"
        try:
            os.makedirs(folder, exist_ok=True)
        except OSError as error:
            raise BadInput(f"--logs takes a folder, and {folder}: {error.strerror}") from None
        self.paths: dict[str, Path] = {}
        used: set[str] = set()
        for name in sorted(
            names, key=lambda name: name != _safe(name)
        ):  # a safe name keeps its file
            suffix = numbered(_safe(name).casefold(), used).removeprefix(_safe(name).casefold())
            used.add(_safe(name).casefold() + suffix)
            self.paths[name] = Path(folder, f"{_safe(name)}{suffix}.log")
        self.last: dict[str, int] = {}  # by name, the game of this run that its file ends in

    def resume(self, games: int) -> None:
        """Go on after a record's `games`. Later ones are played again, so their lines are cut."""
        for name, path in self.paths.items():
            if not path.is_file():
                continue
            with path.open("r+b") as file:
                cut, size, last, ours = None, 0, 0, False
                for line in file:
                    if line.startswith(_NEW_RUN.encode()):
                        cut, last, ours = None, 0, line.rstrip() == self.heading.encode()
                    elif cut is None and (heading := _HEADING.fullmatch(line)):
                        if int(heading[1]) > games:
                            cut = size
                        else:
                            last = int(heading[1])
                    size += len(line) if line.endswith(b"\n") else 0
                if ours:  # else another run has written since, and this one starts a new part
                    self.last[name] = last
                    file.truncate(size if cut is None else cut)

    def has(self, name: str, number: int) -> bool:
        return self.last.get(name, 0) >= number

    def write(self, name: str, number: int, text: str) -> None:
        """Game 0 is the time before the first."""
        lines = [] if name in self.last else [self.heading]
        if number > self.last.setdefault(name, 0):
            self.last[name] = number
            lines.append(f"Game {number}")
        lines += [f"  {printable(line)}" for line in text.split("\n")]
        try:
            with self.paths[name].open("a", encoding="utf-8", newline="\n") as file:
                file.write("\n".join(lines) + "\n")
        except OSError as error:
            raise RunFailed(f"{self.paths[name]} cannot be written: {error.strerror}") from None


def _safe(name: str) -> str:
    safe = re.sub(r"[^\w.-]|^[.-]", "_", name).encode()[:200].decode(errors="ignore")
    return f"_{safe}" if _DEVICES.match(safe) else safe


_MOST_TRACES = 5  # different ones on stderr, for each bot


class FaultLog:
    """Counts faults and tells of them: in the players' logs if there are any, else on stderr."""

    def __init__(self, quiet: bool) -> None:
        self.quiet = quiet
        self.rerun: Callable[[int], str] | None = None  # the command that plays one game again
        self.logs: Logs | None = None
        self.counts: dict[str, Counter[str]] = {}
        self.traces: dict[str, set[str]] = {}

    def count(self, outcome: Outcome) -> None:
        for name, kind in zip(outcome.players, outcome.faults, strict=True):
            if kind:
                self.counts.setdefault(name, Counter())[kind] += 1

    def faults_of(self, name: str) -> int:
        return self.counts[name].total() if name in self.counts else 0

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
        for name, kinds in self.counts.items():
            causes = ", ".join(f"{count:,} {kind}" for kind, count in kinds.most_common())
            log = f" See {self.logs.paths[name]}" if self.logs and name in self.logs.paths else ""
            terminal.say(f"{name} had {counted(kinds.total(), 'forfeit')}: {causes}.{log}")


def _in_full(fault: Fault) -> str:
    return f"Forfeit ({fault.kind}): {fault.cause}.\n{fault.trace}".rstrip()
