"""Grades: what `marks` makes of each hand-in's margins against the references."""

import re
from collections import defaultdict
from collections.abc import Iterable
from hashlib import sha256
from typing import NamedTuple

from cardcli.engine.referee import Outcome
from cardcli.errors import RETIRED
from cardcli.records.format import Header
from cardcli.settings.marks import Mark
from cardcli.stats.interval import VERY_FEW_DEALS
from cardcli.stats.standings import HeadToHead, Tally
from cardcli.wording import brief, counted, printable


class Grade(NamedTuple):
    """A row of `grades`."""

    player: str
    id: str | None
    grade: float | None
    grade_low: float | None
    grade_high: float | None
    faults: int
    plays_like: str | None
    note: str | None


class Part(NamedTuple):
    """What one rule gives one hand-in."""

    mark: Mark
    result: HeadToHead
    earned: float


def id_of(name: str) -> str | None:
    found = re.search(r"_([0-9]+)$", name)
    return found[1] if found else None


class Grades:
    """Give it every game that the `tally` gets, with its moves."""

    def __init__(self, header: Header, tally: Tally) -> None:
        self.header = header
        self.tally = tally
        self.left_out = dict(header.left_out)
        self.digests = {name: sha256() for name in header.hand_ins}  # of all its games

    def add(self, outcomes: Iterable[Outcome]) -> None:
        for game in outcomes:
            for name in self.digests.keys() & game.players:
                others = [None if each == name else each for each in game.players]
                self.digests[name].update(
                    repr((game.deal, others, game.faults, game.moves)).encode()
                )

    def parts(self, name: str) -> list[Part]:
        """Empty unless it has met every reference that the rules name."""
        parts = []
        for mark in self.header.marks:
            if not (result := self.tally.between(name, mark.against)):
                return []
            parts.append(Part(mark, result, mark.earned(result.margin)))
        return parts

    def rows(self) -> list[Grade]:
        alike = defaultdict(list)
        for name, digest in self.digests.items():
            if self.tally.finished_a_game(name):  # else the moves are mostly a stand-in's
                alike[digest.digest()].append(name)
        return [
            self._row(name, [other for other in alike[digest.digest()] if other != name])
            for name, digest in self.digests.items()
        ]

    def _row(self, name: str, alike: list[str]) -> Grade:
        faults = self.tally.faults.of(name)
        if not (parts := self.parts(name)):
            reason = self.left_out.get(name, "the record lacks its games")
            note = printable(brief(reason, 2000))
            return Grade(name, id_of(name), None, None, None, faults.total(), None, note)
        grade = round(sum(part.earned for part in parts), 2)
        retired = f"retired after {counted(faults.total() - faults[RETIRED], 'fault')}"
        low, high = self._interval(parts)
        return Grade(
            name,
            id_of(name),
            grade,
            low,
            high,
            faults.total(),
            ",".join(alike) or None,
            retired if faults[RETIRED] else None,
        )

    def _interval(self, parts: list[Part]) -> tuple[float, float] | tuple[None, None]:
        """The rules, applied to the ends of each margin's interval."""
        low = high = 0.0
        for mark, (*_, margin, margin_low, margin_high), _ in parts:
            if margin_low is None and self.tally.deals < VERY_FEW_DEALS:
                return None, None
            # With many deals, a margin lacks an interval only if it was the same in all.
            low += mark.earned(margin if margin_low is None else margin_low)
            high += mark.earned(margin if margin_high is None else margin_high)
        return round(low, 2), round(high, 2)

    def lack(self) -> str:
        """Why the grades are not final, if so."""
        playing = [name for name in self.digests if name not in self.left_out]
        games = {self.tally.games_of(name) for name in playing} or {0}
        wanted = max(self.header.games * len(self.header.references), *games)
        if games == {wanted}:
            return ""
        return (
            f"a hand-in has played only {min(games):,} of its {counted(wanted, 'game')}; "
            "if the run was stopped, --resume it"
        )
