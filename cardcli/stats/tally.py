"""Standings and head-to-head margins, kept up as games arrive, in constant memory."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from cardcli.engine import Outcome
from cardcli.game import Game
from cardcli.stats.elo import Ratings
from cardcli.stats.interval import Mean

STANDINGS = (
    "rank", "player", "games", "wins", "draws", "losses", "forfeits",
    "points", "mean", "mean_low", "mean_high",
)  # fmt: skip
ELO = ("elo", "elo_low", "elo_high")
HEAD_TO_HEAD = ("player", "opponent", "games", "margin", "margin_low", "margin_high")
_MOST_WAITING = 2000  # games

Row = tuple[Any, ...]


def margin(scores: Sequence[int], results: Sequence[str], a: int, b: int, top: int | None) -> int:
    """Seat a's points less seat b's. Where scores have a `top`, a forfeit is the worst there is."""
    a_out, b_out = results[a] == "forfeit", results[b] == "forfeit"
    return top * (b_out - a_out) if top and (a_out or b_out) else scores[a] - scores[b]


class Tally:
    def __init__(self, game: Game, unranked: Collection[str] = ()) -> None:
        self.top, self.unranked = game.top_score, unranked
        self.columns = STANDINGS + ELO if self.top else STANDINGS
        self.games = 0
        self.results: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.means: defaultdict[str, Mean] = defaultdict(Mean)
        self.margins: defaultdict[tuple[str, str], Mean] = defaultdict(Mean)
        self.ratings = Ratings()
        self._deal, self._open = 0, list[Row]()
        # Small matches repeat the same few deals' results, so alike deals are folded in together.
        self._waiting: Counter[tuple[Row, ...]] = Counter()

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

    def _fold(self, games: tuple[Row, ...], times: int) -> None:
        own: defaultdict[str, list[Any]] = defaultdict(lambda: [0, 0, 0.0])  # total, games, risk
        met: defaultdict[tuple[str, str], list[Any]] = defaultdict(lambda: [0, 0, 0.0])
        halves: defaultdict[tuple[str, str], int] = defaultdict(int)
        for players, sides, scores, results, risks in games:
            seats = {name: seat for seat, name in enumerate(players)}.items()  # a team counts once
            for name, seat in seats:
                self.results[name][results[seat]] += times
                sums = own[name]
                sums[0] += scores[seat]
                sums[1] += 1
                sums[2] += risks[seat] if risks else 0
                for opponent, other in seats:
                    if sides[other] != sides[seat]:
                        ahead = margin(scores, results, seat, other, self.top)
                        sums = met[name, opponent]
                        sums[0] += ahead
                        sums[1] += 1
                        sums[2] += risks[seat] + risks[other] if risks else 0
                        halves[name, opponent] += (ahead > 0) + (ahead >= 0)
        for name, (total, count, risk) in own.items():
            self.means[name].add(total, count, risk, times)
        for pair, (total, count, risk) in met.items():
            self.margins[pair].add(total, count, risk, times)
        if self.top:
            self.ratings.add(halves, times)

    def ranking(self) -> list[str]:
        """The ranked players, best first. Call it between deals: it closes the one in hand."""
        self._close_deal()
        self._fold_waiting()
        names = sorted(name for name in self.means if name not in self.unranked)
        return sorted(names, key=lambda name: -self.means[name].value)

    def standings(self) -> list[Row]:
        names = self.ranking()
        ratings = self.ratings.fitted(set(names))
        means = [self.means[name].value for name in names]
        rows = []
        for name in names:
            mean, results = self.means[name], self.results[name]
            counts = [results[result] for result in ("win", "draw", "loss", "forfeit")]
            interval = mean.interval((0, self.top) if self.top else None)
            row = means.index(mean.value) + 1, name, mean.games, *counts, mean.total, mean.value
            elo, elo_interval = ratings.get(name, (None, (None, None)))
            rows.append((*row, *interval, elo, *elo_interval)[: len(self.columns)])
        return rows

    def head_to_head(self) -> list[Row]:
        names, bounds = self.ranking(), (-self.top, self.top) if self.top else None
        return [
            (player, opponent, mean.games, mean.value, *mean.interval(bounds))
            for player in names
            for opponent in names
            if (mean := self.margins.get((player, opponent)))
        ]
