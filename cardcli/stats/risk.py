"""What each punter's way of betting does to a purse, in a game against a bank.

A martingale's scores look safe until its rare loss comes, so neither interval goes by their spread.
That of the edge goes by the stakes, as in the standings, and that of ruin by the number of deals.
"""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from cardcli.engine.game import BankingGame, Game
from cardcli.engine.referee import Outcome
from cardcli.stats.interval import Interval, Mean, Z, share_interval
from cardcli.wording import brief


class Risk(NamedTuple):
    """A Risk is a row of `risk`. A punter who never staked has no edge."""

    player: str
    games: int
    staked: int | None  # None if the game does not say
    net: int
    edge: float | None
    edge_low: float | None
    edge_high: float | None
    ruined: float
    ruined_low: float
    ruined_high: float
    worst: int
    median: float
    best: int


@dataclass(slots=True)
class Punter:
    """These are the sums of one player's games, without those in which it held the bank."""

    staked: int = 0
    forfeits: int = 0
    net: Mean = field(default_factory=Mean)
    scores: Counter[int] = field(default_factory=Counter)
    purses: Counter[int] = field(default_factory=Counter)  # at the end; a ruined one is 0

    def edge(self) -> float | None:
        if not self.staked:
            return None
        return -self.net.total / self.staked

    def edge_interval(self) -> Interval:
        """A stake's variance is at most its square, so the interval goes by the stakes."""
        edge = self.edge()
        if edge is None:
            return None, None
        error = math.sqrt(self.net.risk_squared) / self.staked
        # A few large stakes move the edge in steps. This is half a step, if they are all equal.
        correction = min(error**2, 1.0)
        half = Z * error + correction
        low = max(edge - half, -1.0)
        if self.forfeits:  # Only a forfeit can cost more than was staked.
            return low, edge + half
        return low, min(edge + half, 1.0)

    def ruined(self) -> float:
        return self.purses[0] / self.net.games

    def ruined_interval(self) -> tuple[float, float]:
        """The games of one deal may all end alike, so together they count as one sample."""
        samples = self.net.games**2 / self.net.games_squared
        return share_interval(self.ruined(), samples)


class Risks:
    """This keeps each ranked punter's sums. Give it the games in the order of their numbers."""

    def __init__(self, game: Game, unranked: Collection[str]) -> None:
        assert isinstance(game, BankingGame)
        self.chips = game.chips()
        self.columns = game.columns
        self.unranked = unranked
        self.punters: defaultdict[str, Punter] = defaultdict(Punter)
        self._deal = 0
        self._of_deal: defaultdict[str, list[tuple[int, float]]] = defaultdict(list)  # score, risk

    def add(self, outcomes: Iterable[Outcome]) -> None:
        for game in outcomes:
            if game.deal != self._deal:
                self._close_deal()
                self._deal = game.deal
            for seat, name in enumerate(game.players):
                if seat and name not in self.unranked:  # Seat 0 holds the bank.
                    self._add_seat(name, game, seat)

    def _add_seat(self, name: str, game: Outcome, seat: int) -> None:
        assert game.risks
        punter = self.punters[name]
        punter.scores[game.scores[seat]] += 1
        punter.purses[game.purses[seat]] += 1
        if game.faults[seat]:
            punter.forfeits += 1
        if "staked" in self.columns:
            punter.staked += int(game.details[seat][self.columns.index("staked")])
        self._of_deal[name].append((game.scores[seat], game.risks[seat]))

    def _close_deal(self) -> None:
        for name, games in self._of_deal.items():
            scores, risks = zip(*games, strict=True)
            self.punters[name].net.add(sum(scores), len(games), sum(risks))
        self._of_deal.clear()

    def rows(self) -> list[Risk]:
        """Return a row for each punter, the best mean first. Call it between deals."""
        self._close_deal()
        rows = [self._row(name, punter) for name, punter in self.punters.items()]
        return sorted(rows, key=lambda row: (-row.net / row.games, row.player))

    def _row(self, name: str, punter: Punter) -> Risk:
        edge_low, edge_high = punter.edge_interval()
        ruined_low, ruined_high = punter.ruined_interval()
        return Risk(
            player=name,
            games=punter.net.games,
            staked=punter.staked if "staked" in self.columns else None,
            net=punter.net.total,
            edge=punter.edge(),
            edge_low=edge_low,
            edge_high=edge_high,
            ruined=punter.ruined(),
            ruined_low=ruined_low,
            ruined_high=ruined_high,
            worst=min(punter.scores),
            median=_median(punter.scores),
            best=max(punter.scores),
        )

    def warnings(self) -> list[str]:
        names = sorted(name for name, punter in self.punters.items() if punter.forfeits)
        if not names:
            return []
        return [
            f"The risk of {brief(', '.join(names))} includes the chips that were lost by "
            "forfeits, and not only by betting."
        ]


def _median(counts: Counter[int]) -> float:
    """Return the middle score, or the mean of the two in the middle."""
    scores = sorted(counts)
    games_up_to = list(accumulate(counts[score] for score in scores))
    games = counts.total()
    lower = scores[bisect_left(games_up_to, (games + 1) // 2)]
    upper = scores[bisect_left(games_up_to, games // 2 + 1)]
    if (lower + upper) % 2:
        return (lower + upper) / 2
    return (lower + upper) // 2
