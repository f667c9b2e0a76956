"""Grades: what `marks` makes of each hand-in's margins against the references."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import NamedTuple

from cardcli.engine.referee import Outcome
from cardcli.errors import RETIRED
from cardcli.records.format import Header
from cardcli.settings.marks import Mark
from cardcli.stats.grade_interval import Margin, Scatter, grade_interval
from cardcli.stats.interval import VERY_FEW_DEALS, Interval
from cardcli.stats.standings import HeadToHead, Tally
from cardcli.wording import brief, counted, listed, printable

_MOST_ALIKE = 10  # names in `plays_like`, where people read it


class Grade(NamedTuple):
    """A Grade is a row of `grades`."""

    player: str
    id: str | None
    grade: float | None
    grade_low: float | None
    grade_high: float | None
    faults: int
    plays_like: str | None
    note: str | None


class Part(NamedTuple):
    """A Part is what one rule gives one hand-in."""

    mark: Mark
    result: HeadToHead
    earned: float


def id_of(name: str) -> str | None:
    """Return the student's id, which `unpack` puts at the end of a folder's name."""
    found = re.search(r"_([0-9]+)$", name)
    return found[1] if found else None


class Grades:
    """This works out the grades. Give it every game that the `tally` gets, with its moves."""

    def __init__(self, header: Header, tally: Tally) -> None:
        self.header = header
        self.tally = tally
        self.left_out = dict(header.left_out)
        self.uses = {player.name: player.uses for player in header.players}
        # Hand-ins whose games have the same digest play alike.
        self.digests = {name: sha256() for name in header.hand_ins}
        self.scatters = {name: Scatter() for name in header.hand_ins}

    def add(self, outcomes: Iterable[Outcome]) -> None:
        for game in outcomes:
            for name in self.digests.keys() & game.players:
                others = [None if each == name else each for each in game.players]
                self.digests[name].update(
                    repr((game.deal, others, game.faults, game.moves)).encode()
                )
                if self.header.marks:
                    self.scatters[name].add(game, name, self.tally.top)

    def parts(self, name: str) -> list[Part]:
        """Return what each rule gives it, or nothing unless it has met all their references."""
        parts = []
        for mark in self.header.marks:
            result = self.tally.between(name, mark.against)
            if result is None:
                return []
            parts.append(Part(mark, result, mark.earned(result.margin)))
        return parts

    def rows(self, most_alike: int = _MOST_ALIKE) -> list[Grade]:
        """Return a row for each hand-in, with so many names at most in `plays_like`."""
        return list(self._rows(most_alike))

    def whole_rows(self) -> Iterator[Grade]:
        """Yield the rows with every name. Together they can be as large as the class squared."""
        return self._rows(len(self.digests))

    def _rows(self, most_alike: int) -> Iterator[Grade]:
        groups = defaultdict(list)
        for name, digest in self.digests.items():
            if self.tally.finished_a_game(name):  # else the moves are mostly a stand-in's
                groups[digest.digest()].append(name)
        for name, digest in self.digests.items():
            group = groups[digest.digest()]
            alike = [other for other in group[: most_alike + 1] if other != name][:most_alike]
            more = len(group) - 1 - len(alike)
            if more > 0:
                alike.append(f"and {more} more")
            yield self._row(name, alike)

    def _row(self, name: str, alike: list[str]) -> Grade:
        faults = self.tally.faults.of(name)
        parts = self.parts(name)
        notes = []
        if name in self.header.passed_over:
            notes.append(f"did not run {self.header.passed_over[name]}, which defines `choose` too")
        if not parts:
            reason = printable(brief(self.left_out.get(name, "it has played no game"), 2000))
            note = "; ".join([reason, *notes])
            return Grade(name, id_of(name), None, None, None, faults.total(), None, note)
        if self.uses[name]:
            notes.append(f"uses {listed(self.uses[name])}")
        if faults[RETIRED]:
            notes.append(f"retired after {counted(faults.total() - faults[RETIRED], 'fault')}")
        low, high = self._interval(name, parts)
        return Grade(
            player=name,
            id=id_of(name),
            grade=round(math.fsum(part.earned for part in parts), 2),
            grade_low=low,
            grade_high=high,
            faults=faults.total(),
            plays_like=",".join(alike) or None,
            note="; ".join(notes) or None,
        )

    def _interval(self, name: str, parts: list[Part]) -> Interval:
        margins = {}
        for mark, result, _ in parts:
            if result.margin_low is not None and result.margin_high is not None:
                margins[mark.against] = Margin(result.margin, result.margin_low, result.margin_high)
            elif self.tally.deals < VERY_FEW_DEALS:
                return None, None
            else:  # With many deals, a margin lacks an interval only if it was the same in all.
                margins[mark.against] = Margin(result.margin, result.margin, result.margin)
        sums = self.scatters[name].sums()
        low, high = grade_interval(self.header.marks, margins, sums, self.tally.deals)
        return round(low, 2), round(high, 2)

    def lack(self) -> str:
        """Say why the grades are not final, if they are not."""
        playing = [name for name in self.digests if name not in self.left_out]
        games = {self.tally.games_of(name) for name in playing} or {0}
        wanted = max(self.header.games * len(self.header.references), *games)
        if games == {wanted}:
            return ""
        return (
            f"a hand-in has played only {min(games):,} of its {counted(wanted, 'game')}; "
            "if the run was stopped, --resume it"
        )


def scaled(grade: float, full_marks: float, out_of: float | None) -> float:
    """Return the same share of `out_of`, if that is given."""
    if out_of is None:
        return grade
    # A grade is rounded, so it can be a little over full marks.
    return round(min(grade / full_marks, 1) * out_of, 2)
