"""Telling the user about faults, and about what bots print."""

import re
from collections import Counter
from collections.abc import Callable, Iterable

from cardcli import terminal
from cardcli.errors import RETIRED, Fault
from cardcli.match.batch import Note
from cardcli.match.logs import Logs
from cardcli.referee import Outcome
from cardcli.wording import counted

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
