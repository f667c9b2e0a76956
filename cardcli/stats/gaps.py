"""How far each player is behind the leader, paired by deal."""

import math
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from statistics import NormalDist
from typing import NamedTuple

from cardcli.engine.referee import Outcome
from cardcli.stats.interval import VERY_FEW_DEALS, student_t
from cardcli.stats.standings import Standing, Tally


class Gap(NamedTuple):
    """A Gap is a row of `gaps`."""

    player: str
    gap: float
    gap_low: float | None
    gap_high: float | None


class Gaps:
    """This keeps everybody's points in each deal, since anybody may turn out to lead.

    Against a bank it keeps their risks instead, since the standings' interval goes by those.
    Give it every game that the `tally` gets.
    """

    def __init__(self, tally: Tally) -> None:
        self.tally = tally
        self.deal = 0
        self.deals = 0
        # Each player has an array, with a number for each deal.
        self.points: defaultdict[str, array[int]] = defaultdict(lambda: array("q"))
        self.games: defaultdict[str, array[int]] = defaultdict(lambda: array("q"))
        self.risks: defaultdict[str, array[float]] = defaultdict(lambda: array("d"))  # with a bank

    def add(self, outcomes: Iterable[Outcome]) -> None:
        for game in outcomes:
            if game.deal != self.deal:
                self.deal = game.deal
                self.deals += 1
            if game.risks:
                self._add_risks(game.players, game.risks)
            else:
                self._add_points(game)

    def _add_points(self, game: Outcome) -> None:
        # A team's player has two seats, and counts once.
        for name, _, score in set(zip(game.players, game.sides, game.scores, strict=True)):
            points = self.points[name]
            games = self.games[name]
            new_deals = [0] * (self.deals - len(points))
            points.extend(new_deals)
            games.extend(new_deals)
            points[-1] += score
            games[-1] += 1

    def _add_risks(self, players: Sequence[str], risks: Sequence[float]) -> None:
        for name, risk in zip(players, risks, strict=True):
            own = self.risks[name]
            own.extend([0.0] * (self.deals - len(own)))
            own[-1] += risk

    def rows(self) -> list[Gap]:
        """Return a row for each player but the croupier, who is no rival of the punters."""
        players = [row for row in self.tally.standings() if row.player not in self.tally.croupiers]
        if not players:
            return []
        leader, *others = sorted(players, key=lambda row: -row.mean)
        leader_errors = self._errors(leader)
        # The best player is ruled out if any other is ahead by luck, so they share the 5%.
        tail = 0.05 / max(len(others), 2)
        is_fair = self.tally.means_compare()
        rows = [Gap(leader.player, 0.0, 0.0, 0.0)]
        for row in others:
            gap = row.mean - leader.mean
            half = None
            if is_fair and self.tally.banking:
                half = self._half_by_stakes(row, leader, tail)
            elif is_fair and self.deals >= VERY_FEW_DEALS:
                half = self._half_by_spread(row, leader_errors, tail)
            if half is None:
                rows.append(Gap(row.player, gap, None, None))
            else:
                rows.append(Gap(row.player, gap, gap - half, gap + half))
        return rows

    def _half_by_stakes(self, row: Standing, leader: Standing, tail: float) -> float:
        """Return half the interval's width. Two punters share a deal's cards, so risks add up."""
        pairs = zip_longest(self.risks[row.player], self.risks[leader.player], fillvalue=0.0)
        variance = math.fsum((a / row.games + b / leader.games) ** 2 for a, b in pairs)
        return NormalDist().inv_cdf(1 - tail) * math.sqrt(variance)

    def _half_by_spread(self, row: Standing, leader_errors: list[float], tail: float) -> float:
        """Return half the interval's width, without the luck that both had in each deal."""
        pairs = zip_longest(self._errors(row), leader_errors, fillvalue=0.0)
        variance = math.fsum((a - b) ** 2 for a, b in pairs) * self.deals / (self.deals - 1)
        return student_t(self.deals - 1, tail) * math.sqrt(variance)

    def _errors(self, row: Standing) -> list[float]:
        """Return what each deal adds to the error of the player's mean."""
        pairs = zip(self.points[row.player], self.games[row.player], strict=True)
        return [(points - row.mean * games) / row.games for points, games in pairs]
