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
    """A row of `gaps`."""

    player: str
    gap: float
    gap_low: float | None
    gap_high: float | None


class Gaps:
    """Give it every game that the `tally` gets. Until the end, anybody may turn out to lead."""

    def __init__(self, tally: Tally) -> None:
        self.tally = tally
        self.deal = 0
        self.deals = 0
        # By player, and then by deal.
        self.points: defaultdict[str, array[int]] = defaultdict(lambda: array("q"))
        self.games: defaultdict[str, array[int]] = defaultdict(lambda: array("q"))

    def add(self, outcomes: Iterable[Outcome]) -> None:
        for game in outcomes:
            self.deals += game.deal != self.deal
            self.deal = game.deal
            for name, _, score in set(zip(game.players, game.sides, game.scores, strict=True)):
                for sums, more in (self.points[name], score), (self.games[name], 1):
                    sums.extend([0] * (self.deals - len(sums)))
                    sums[-1] += more

    def rows(self) -> list[Gap]:
        """A croupier is on the other side of the table, so it is no rival of the punters."""
        players = [row for row in self.tally.standings() if row.player not in self.tally.croupiers]
        if not players:
            return []
        leader, *others = sorted(players, key=lambda row: -row.mean)
        ahead = self._errors(leader.player, leader.mean)
        # The best player is ruled out if any other is ahead by luck, so they share the 5%.
        tail = 0.05 / max(len(others), 2)
        can_tell = self.deals >= VERY_FEW_DEALS and self.tally.means_compare()
        rows = [Gap(leader.player, 0.0, 0.0, 0.0)]
        for row in others:
            gap = row.mean - leader.mean
            if not can_tell:
                rows.append(Gap(row.player, gap, None, None))
                continue
            pairs = zip_longest(self._errors(row.player, row.mean), ahead, fillvalue=0.0)
            variance = math.fsum((a - b) ** 2 for a, b in pairs) * self.deals / (self.deals - 1)
            half = student_t(self.deals - 1, tail) * math.sqrt(variance)
            rows.append(Gap(row.player, gap, gap - half, gap + half))
        return rows

    def _errors(self, name: str, mean: float) -> list[float]:
        """By deal, what it adds to the error of the player's mean."""
        count = sum(self.games[name])
        pairs = zip(self.points[name], self.games[name], strict=True)
        return [(points - mean * games) / count for points, games in pairs]
