"""Standings and head-to-head margins, kept up as games arrive, in constant memory."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cardcli.game import BankingGame, Game
from cardcli.referee import Outcome
from cardcli.stats.elo import Ratings
from cardcli.stats.interval import Mean

_MOST_WAITING = 2000  # games


class Standing(NamedTuple):
    """A row of `standings`. A banking game's table leaves out the three for Elo."""

    rank: int
    player: str
    games: int
    wins: int
    draws: int
    losses: int
    forfeits: int
    points: int
    mean: float
    mean_low: float | None
    mean_high: float | None
    elo: float | None
    elo_low: float | None
    elo_high: float | None


class HeadToHead(NamedTuple):
    """A row of `head-to-head`: how far a player is ahead of one opponent, a game."""

    player: str
    opponent: str
    games: int
    margin: float
    margin_low: float | None
    margin_high: float | None


@dataclass(slots=True)
class _Sums:
    """Over the games of one deal."""

    total: int = 0
    games: int = 0
    risk: float = 0.0

    def add(self, points: int, risk: float) -> None:
        self.total, self.games, self.risk = self.total + points, self.games + 1, self.risk + risk


# The players, sides, scores, results and risks of an Outcome.
_Game = tuple[
    tuple[str, ...], tuple[int, ...], tuple[int, ...], tuple[str, ...], tuple[float, ...] | None
]


def margin(scores: Sequence[int], results: Sequence[str], a: int, b: int, top: int) -> int:
    """Seat a's points less seat b's. Where scores have a `top`, a forfeit is the worst there is."""
    a_out, b_out = results[a] == "forfeit", results[b] == "forfeit"
    return top * (b_out - a_out) if top and (a_out or b_out) else scores[a] - scores[b]


class Tally:
    """Adds up finished games, a deal at a time."""

    def __init__(self, game: Game, unranked: Collection[str] = ()) -> None:
        self.banking, self.top = isinstance(game, BankingGame), game.top_score
        self.unranked = unranked
        self.columns = Standing._fields[:-3] if self.banking else Standing._fields
        self.games = 0
        self.results: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.means: defaultdict[str, Mean] = defaultdict(Mean)
        self.margins: defaultdict[tuple[str, str], Mean] = defaultdict(Mean)
        self.ratings = Ratings()
        self._deal, self._open = 0, list[_Game]()
        # Small matches repeat the same few deals' results, so alike deals are folded in together.
        self._waiting: Counter[tuple[_Game, ...]] = Counter()

    def add(self, outcomes: Iterable[Outcome]) -> None:
        for _, deal, players, sides, scores, results, _, _, risks in outcomes:
            if deal != self._deal:
                self._close_deal()
                self._deal = deal
            self._open.append((players, sides, scores, results, risks))
            self.games += 1

    def _close_deal(self) -> None:
        if games := tuple(self._open):
            self._waiting[games] += 1
            self._open.clear()
            if len(self._waiting) * len(games) > _MOST_WAITING:
                self._fold_waiting()

    def _fold_waiting(self) -> None:
        for games, times in self._waiting.items():
            self._fold(games, times)
        self._waiting.clear()

    def _fold(self, games: tuple[_Game, ...], times: int) -> None:
        own: defaultdict[str, _Sums] = defaultdict(_Sums)
        met: defaultdict[tuple[str, str], _Sums] = defaultdict(_Sums)
        halves: defaultdict[tuple[str, str], int] = defaultdict(int)
        for players, sides, scores, results, risks in games:
            seats = {name: seat for seat, name in enumerate(players)}.items()  # a team counts once
            for name, seat in seats:
                self.results[name][results[seat]] += times
                own[name].add(scores[seat], risks[seat] if risks else 0)
                for opponent, other in seats:
                    if sides[other] != sides[seat]:
                        ahead = margin(scores, results, seat, other, self.top)
                        met[name, opponent].add(ahead, risks[seat] + risks[other] if risks else 0)
                        halves[name, opponent] += (ahead > 0) + (ahead >= 0)
        for name, sums in own.items():
            self.means[name].add(sums.total, sums.games, sums.risk, times)
        for pair, sums in met.items():
            self.margins[pair].add(sums.total, sums.games, sums.risk, times)
        if not self.banking:
            self.ratings.add(halves, times)

    def ranking(self) -> list[str]:
        """The ranked players, best first. Call it between deals: it closes the one in hand."""
        self._close_deal()
        self._fold_waiting()
        names = sorted(name for name in self.means if name not in self.unranked)
        return sorted(names, key=lambda name: -self.means[name].value)

    def standings(self) -> list[Standing]:
        names = self.ranking()
        ratings = self.ratings.fitted(set(names))
        means = [self.means[name].value for name in names]
        rows = []
        for name in names:
            mean, results = self.means[name], self.results[name]
            counts = results["win"], results["draw"], results["loss"], results["forfeit"]
            interval = mean.interval(None if self.banking else (0, self.top))
            row = means.index(mean.value) + 1, name, mean.games, *counts, mean.total, mean.value
            elo, elo_interval = ratings.get(name, (None, (None, None)))
            rows.append(Standing._make((*row, *interval, elo, *elo_interval)))
        return rows

    def head_to_head(self) -> list[HeadToHead]:
        names, bounds = self.ranking(), None if self.banking else (-self.top, self.top)
        return [
            HeadToHead(player, opponent, mean.games, mean.value, *mean.interval(bounds))
            for player in names
            for opponent in names
            if (mean := self.margins.get((player, opponent)))
        ]
