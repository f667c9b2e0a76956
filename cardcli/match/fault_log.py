"""Telling of faults and of what bots print: on stderr, or under --logs in each bot's file."""

import re
from collections.abc import Callable, Iterable

from cardcli.engine.referee import FaultCounts, Outcome
from cardcli.errors import RETIRED, Fault
from cardcli.match.backend import Note
from cardcli.match.logs import Logs
from cardcli.players.practice import WriteWarnings
from cardcli.system import terminal
from cardcli.wording import counted

_MOST_TRACES = 5  # different ones on stderr, for each bot


class FaultLog:
    """Counts faults and tells of them: in the players' logs if there are any, else on stderr."""

    def __init__(self, quiet: bool) -> None:
        self.quiet = quiet
        self.rerun: Callable[[int], str] | None = None  # the command that plays one game again
        self.logs: Logs | None = None
        self.faults = FaultCounts()
        self.traces: dict[str, set[str]] = {}
        self.writes = WriteWarnings()

    def count(self, outcome: Outcome) -> None:
        if outcome.forfeits:
            self.faults.add(outcome.players, outcome.faults)

    def tell(self, notes: Iterable[Note]) -> None:
        for number, name, what in notes:
            if isinstance(what, str) and what:
                what = self.writes.take_from(name, what)
                if not what:
                    continue
            if self.logs and name in self.logs.paths:
                self.logs.write(name, number, _in_full(what))
            elif isinstance(what, Fault):
                self._say_fault(number, name, what)
            elif not self.quiet:
                terminal.quote(name, what)

    def tell_old(self, outcomes: Iterable[Outcome]) -> None:
        """The faults of games that come from a record go only into logs that lack them."""
        if not self.logs:
            return
        for game in outcomes:
            notes = []
            for seat, kind, _, cause in game.forfeits:
                name = game.players[seat]
                if not self.logs.has(name, game.number):
                    notes.append(Note(game.number, name, Fault(kind, cause or "see the record")))
            self.tell(notes)

    def _say_fault(self, number: int, name: str, fault: Fault) -> None:
        if fault.kind == RETIRED:
            return
        message = f"{name} forfeits game {number} ({fault.kind}): {fault.cause}."
        if self.rerun:
            message += f" Play it again: {self.rerun(number)}"
        terminal.say(message)
        self._trace(name, fault.trace)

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
            forfeits = counted(kinds.total(), "forfeit")
            message = f"{name} had {forfeits}: {self.faults.in_words(name)}."
            if self.logs and name in self.logs.paths:
                message += f" See {self.logs.paths[name]}"
            terminal.say(message)


def _in_full(what: str | Fault) -> str:
    if isinstance(what, Fault):
        return f"Forfeit ({what.kind}): {what.cause}.\n{what.trace}".rstrip()
    return what
