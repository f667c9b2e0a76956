"""Bradley-Terry ratings, fitted to all results at once, with sandwich intervals over deals."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from operator import mul
from typing import NamedTuple

from cardcli.stats.interval import VERY_FEW_DEALS, Z, student_t

AVERAGE = 1500
_SCALE = 400 / math.log(10)

Matrix = list[list[float]]


class Rating(NamedTuple):
    """A Rating is one player's Elo with its interval, as far as they are known."""

    elo: float | None = None
    low: float | None = None
    high: float | None = None


class Ratings:
    """This adds up results for Elo. They count in half-wins, so that a draw is a whole number."""

    def __init__(self) -> None:
        self.halves: defaultdict[str, Counter[str]] = defaultdict(Counter)  # [winner][loser]
        self.deals = 0
        # For two players, sums over deals of their half-wins and pairings multiplied together:
        # wins by wins, wins by pairings, and pairings by pairings.
        self.products: defaultdict[str, defaultdict[str, list[int]]] = defaultdict(
            lambda: defaultdict(lambda: [0, 0, 0])
        )

    def add(self, halves: Mapping[tuple[str, str], int], times: int = 1) -> None:
        """Add one deal. For each ordered pair that met, `halves` has what the first won."""
        wins: Counter[str] = Counter()
        pairings: Counter[str] = Counter()
        for (player, opponent), won in halves.items():
            self.halves[player][opponent] += won * times
            wins[player] += won
            pairings[player] += (won + halves[opponent, player]) // 2
        self.deals += times
        everyone = [(player, wins[player], pairings[player]) for player in pairings]
        for player, won, played in everyone:
            row = self.products[player]
            won = won * times
            played = played * times
            for other, they_won, they_played in everyone:
                sums = row[other]
                sums[0] += won * they_won
                sums[1] += won * they_played
                sums[2] += played * they_played

    def fitted(self, ranked: Collection[str]) -> dict[str, Rating]:
        """Return each ranked player's rating and interval. Their average is AVERAGE."""
        names = sorted(self.halves)
        share = [float(name in ranked) for name in names]
        if not any(share):
            return {}
        share = [each / sum(share) for each in share]
        wins = [[self.halves[player][other] / 2 for other in names] for player in names]
        # If some players never lost to the rest, or never beat them, no finite fit exists. Then
        # everyone also gets one draw with a player of fixed, middling strength.
        has_finite_fit = _connected(wins) and _connected(_transposed(wins))
        prior = 0.0 if has_finite_fit else 1.0
        strength = _fit(wins, prior)
        logs = [math.log(each) for each in strength]
        centre = _dot(share, logs)

        information = _information(wins, strength, prior)
        inverse = _inverse([row.copy() for row in information])
        average = [_dot(share, column) for column in inverse]
        covariance = self._covariance(names, wins, prior)
        fitted: dict[str, Rating] = {}
        for name, log, row in zip(names, logs, inverse, strict=True):
            if name not in ranked:
                continue
            elo = AVERAGE + _SCALE * (log - centre)
            pull = [own - mean for own, mean in zip(row, average, strict=True)]
            variance = _variance(pull, covariance)
            if variance > 1e-9:
                half = _SCALE * student_t(self.deals - 1) * math.sqrt(variance)
                if self.deals < VERY_FEW_DEALS:  # It is at least what independent games would give.
                    half = max(half, _SCALE * Z * math.sqrt(_variance(pull, information)))
                fitted[name] = Rating(elo, elo - half, elo + half)
            else:
                fitted[name] = Rating(elo)
        return fitted

    def _covariance(self, names: list[str], wins: Matrix, prior: float) -> Matrix:
        """Return the covariance of players' wins, from how far each deal strays from the usual."""
        if self.deals < 2:
            return [[0.0] * len(names) for _ in names]
        records = zip(names, map(sum, wins), map(sum, _transposed(wins)), strict=True)
        rate = {name: 2 * won / (won + lost) for name, won, lost in records}

        def between(a: str, b: str) -> float:
            (both, by_b, played) = self.products[a][b]
            by_a = self.products[b][a][1]
            strayed = both - rate[b] * by_b - rate[a] * by_a + rate[a] * rate[b] * played
            return (strayed * self.deals / (self.deals - 1) + prior * (a == b)) / 4

        return [[between(a, b) for b in names] for a in names]


def _dot(first: list[float], second: list[float]) -> float:
    return float(sum(map(mul, first, second)))


def _variance(weights: list[float], covariance: Matrix) -> float:
    """Return the variance of a sum with these weights."""
    return _dot(weights, [_dot(weights, row) for row in covariance])


def _transposed(matrix: Matrix) -> Matrix:
    return [list(column) for column in zip(*matrix, strict=True)]


def _connected(wins: Matrix) -> bool:
    """Say whether a chain of wins leads from the first player to every other."""
    reached = {0}
    waiting = [0]
    while waiting:
        beaten = {other for other, won in enumerate(wins[waiting.pop()]) if won} - reached
        reached |= beaten
        waiting += beaten
    return len(reached) == len(wins)


def _fit(wins: Matrix, prior: float) -> list[float]:
    """Return the strengths by maximum likelihood, from Newman's fixed-point iteration."""
    strength = [1.0] * len(wins)
    losses = _transposed(wins)
    for _ in range(2000):
        change = 0.0
        for player, own in enumerate(strength):
            weights = [1 / (own + other) for other in strength]
            drawn = prior / 2 / (own + 1)
            gained = drawn + _dot(wins[player], list(map(mul, strength, weights)))
            strength[player] = gained / (drawn + _dot(losses[player], weights))
            change = max(change, abs(math.log(strength[player] / own)))
        if change < 1e-9:
            break
        # Only the prior sets the common level, and so feebly that the sweeps would take for ever.
        beats_anchor = [own / (own + 1) for own in strength]
        level = (len(wins) - sum(beats_anchor)) / sum(beats_anchor)
        strength = [own * level for own in strength]
    return strength


def _information(wins: Matrix, strength: list[float], prior: float) -> Matrix:
    """Return the likelihood's curvature. With no prior, a constant pins the free average."""
    matrix = []
    for player, own in enumerate(strength):
        row = [
            -(wins[player][other] + wins[other][player]) * own * theirs / (own + theirs) ** 2
            for other, theirs in enumerate(strength)
        ]
        row[player] = prior * own / (own + 1) ** 2 - sum(row)
        matrix.append([each + 1 - prior for each in row])
    return matrix


def _inverse(matrix: Matrix) -> Matrix:
    """Invert in place, by Gauss-Jordan. The matrix is positive definite, so no pivot is zero."""
    for step, pivot_row in enumerate(matrix):
        pivot = pivot_row[step]
        pivot_row[step] = 1.0
        pivot_row[:] = [each / pivot for each in pivot_row]
        for row in matrix:
            if row is not pivot_row:
                factor = row[step]
                row[step] = 0.0
                row[:] = [own - factor * other for own, other in zip(row, pivot_row, strict=True)]
    return matrix
