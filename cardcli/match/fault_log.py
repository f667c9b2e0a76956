"""Telling the user about faults, and about what bots print."""

import re
from collections import Counter
from collections.abc import Callable, Iterable

from cardcli import terminal
from cardcli.errors import Fault
from cardcli.match.batch import Note
from cardcli.referee import Outcome
from cardcli.wording import counted

_MOST_TRACES = 5  # different ones, for each bot


class FaultLog:
    """Tells of faults as they come, shows each traceback once, and counts them."""

    def __init__(self, quiet: bool, rerun: Callable[[int], str] | None) -> None:
        """`rerun` gives the command that plays one game again."""
        self.quiet, self.rerun = quiet, rerun
        self.counts: dict[str, Counter[str]] = {}
        self.traces: dict[str, set[str]] = {}

    def count(self, outcome: Outcome) -> None:
        for name, kind in zip(outcome.players, outcome.faults, strict=True):
            if kind:
                self.counts.setdefault(name, Counter())[kind] += 1

    def tell(self, notes: Iterable[Note]) -> None:
        for number, name, what in notes:
            if isinstance(what, Fault):
                again = f" Play it again: {self.rerun(number)}" if self.rerun else ""
                terminal.say(f"{name} forfeits game {number} ({what.kind}): {what.cause}.{again}")
                self.trace(name, what.trace)
            elif not self.quiet:
                terminal.quote(name, what)

    def trace(self, name: str, trace: str) -> None:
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
            terminal.say(f"{name} had {counted(kinds.total(), 'forfeit')}: {causes}.")
