"""A confidence sequence by betting: an interval that stays valid though we look after every deal.

For each value on a grid, one gambler bets that the true margin lies above it and another that it
lies below. Against the true value neither can expect to gain, so by Ville's inequality each ever
multiplies their money by 2/alpha with a chance of alpha/2 at most. When one does, that value is
ruled out.
"""

import math
from typing import NamedTuple

_STEPS = 200  # grid values to a point of margin
_BOLDEST = 0.75  # the most of a gambler's money that one deal can cost


class Verdict(NamedTuple):
    """The row of `compare`. A wins a game in which it is ahead of B, whatever other seats score."""

    a: str
    b: str
    games: int
    margin: float
    margin_low: float
    margin_high: float
    verdict: str
    wins: int
    draws: int
    losses: int


class _Bound:
    """A _Bound is the interval's lower end. The upper end is the same for negated margins."""

    def __init__(self, top: int, alpha: float) -> None:
        self.top = top
        self.goal = 2 / alpha
        self.values = [step / _STEPS for step in range(1 - top * _STEPS, top * _STEPS)]
        self.money = [1.0] * len(self.values)
        self.low = float(-top)

    def bet(self, margin: float, mean: float, variance: float, least_gap: float) -> None:
        """`mean` and `variance` must come from earlier deals alone."""
        top = self.top
        goal = self.goal
        money = self.money
        for place, value in enumerate(self.values):
            if money[place] < goal:
                gap = max(mean - value, least_gap)
                stake = min(gap / (variance + gap * gap), _BOLDEST / (top + value))
                money[place] *= 1 + stake * (margin - value)
        # Only from the bottom up, so that an error needs one particular gambler to get rich.
        while money and money[0] >= goal:
            del money[0]
            self.low = self.values.pop(0)

    def forget_above(self, high: float) -> None:
        while self.values and self.values[-1] >= high:
            del self.values[-1], self.money[-1]


class SequentialTest:
    """The test says after each deal whether a player is stronger, weaker, equal or undecided."""

    def __init__(self, top: int, alpha: float, tolerance: float) -> None:
        """Margins lie between -`top` and `top`."""
        self.tolerance = tolerance
        self.deals = 0
        self.total = 0.0
        self.squares = float(top)  # a cautious first variance
        self._below = _Bound(top, alpha)
        self._above = _Bound(top, alpha)

    def add(self, margin: float) -> None:
        """Add one deal's margin a game."""
        mean = self.total / (self.deals + 1)
        variance = self.squares / (self.deals + 1)
        # Bets suit the gap seen so far, but at least the smallest gap that could settle the matter.
        least_gap = max(0.75 * self.tolerance, math.sqrt(variance / (self.deals + 1)))
        self._below.bet(margin, mean, variance, least_gap)
        self._above.bet(-margin, -mean, variance, least_gap)
        self._below.forget_above(-self._above.low)
        self._above.forget_above(-self._below.low)
        self.deals += 1
        self.total += margin
        self.squares += (margin - mean) ** 2

    @property
    def margin(self) -> float:
        return self.total / max(self.deals, 1)

    @property
    def interval(self) -> tuple[float, float]:
        return min(self._below.low, self.margin), max(-self._above.low, self.margin)

    @property
    def verdict(self) -> str:
        low, high = self.interval
        if low > 0:
            return "stronger"
        if high < 0:
            return "weaker"
        if -self.tolerance <= low and high <= self.tolerance:
            return "equal"
        return "undecided"
