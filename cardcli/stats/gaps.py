"""How far each player is behind the leader, paired by deal."""

import math
from array import array
from collections import defaultdict
from collections.abc import Iterable
from itertools import zip_longest
from typing import NamedTuple

from cardcli.engine.referee import Outcome
from cardcli.stats.interval import VERY_FEW_DEALS, student_t
from cardcli.stats.standings import Tally


class Gap(NamedTuple):
    """A Gap is a row of `gaps`."""

    player: str
    gap: float
    gap_low: float | None
    gap_high: float | None


class Gaps:
    """This keeps everybody's points in each deal, since anybody may turn out to lead.

    Give it every game that the `tally` gets.
    """

    def __init__(self, tally: Tally) -> None:
        self.tally = tally
        self.deal = 0
        self.deals = 0
        # Each player has an array, with a number for each deal.
        self.points: defaultdict[str, array[int]] = defaultdict(lambda: array("q"))
        self.games: defaultdict[str, array[int]] = defaultdict(lambda: array("q"))

    def add(self, outcomes: Iterable[Outcome]) -> None:
        for game in outcomes:
            if game.deal != self.deal:
                self.deal = game.deal
                self.deals += 1
            # A team's player has two seats, and counts once.
            for name, _, score in set(zip(game.players, game.sides, game.scores, strict=True)):
                points = self.points[name]
                games = self.games[name]
                new_deals = [0] * (self.deals - len(points))
                points.extend(new_deals)
                games.extend(new_deals)
                points[-1] += score
                games[-1] += 1

    def rows(self) -> list[Gap]:
        """Return a row for each player but the croupier, who is no rival of the punters."""
        players = [row for row in self.tally.standings() if row.player not in self.tally.croupiers]
        if not players:
            return []
        leader, *others = sorted(players, key=lambda row: -row.mean)
        leader_errors = self._errors(leader.player, leader.mean)
        # The best player is ruled out if any other is ahead by luck, so they share the 5%.
        tail = 0.05 / max(len(others), 2)
        can_tell = self.deals >= VERY_FEW_DEALS and self.tally.means_compare()
        rows = [Gap(leader.player, 0.0, 0.0, 0.0)]
        for row in others:
            gap = row.mean - leader.mean
            if not can_tell:
                rows.append(Gap(row.player, gap, None, None))
                continue
            pairs = zip_longest(self._errors(row.player, row.mean), leader_errors, fillvalue=0.0)
            variance = math.fsum((a - b) ** 2 for a, b in pairs) * self.deals / (self.deals - 1)
            half = student_t(self.deals - 1, tail) * math.sqrt(variance)
            rows.append(Gap(row.player, gap, gap - half, gap + half))
        return rows

    def _errors(self, name: str, mean: float) -> list[float]:
        """Return what each deal adds to the error of the player's mean."""
        count = sum(self.games[name])
        pairs = zip(self.points[name], self.games[name], strict=True)
        return [(points - mean * games) / count for points, games in pairs]
