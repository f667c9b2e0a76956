"""One 95% interval for a grade that several rules add up to.

Each margin has its own interval, over which a rule's points could rise or fall so far. Luck seldom
moves all the margins as far at once, so these distances are added as standard deviations are, with
the correlation that comes from playing every reference on the same deals. That is right where
the rules are straight lines. But a rule that could be at its end counts in full. Otherwise the
interval of a bot that deserves full marks would often stop short of them.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

from cardcli.engine.referee import Outcome
from cardcli.settings.marks import Mark
from cardcli.stats.interval import student_t
from cardcli.stats.standings import margin

Pair = tuple[str, str]  # two references, or one reference twice


class Margin(NamedTuple):
    """A Margin is a hand-in's lead over one reference, with its 95% interval."""

    value: float
    low: float
    high: float


class Scatter:
    """This keeps how a hand-in's margins vary together over the deals, in whole numbers."""

    def __init__(self) -> None:
        self.deal = 0
        self.deals = 0
        self.in_deal: Counter[str] = Counter()  # by reference
        self.totals: Counter[str] = Counter()
        self.products: Counter[Pair] = Counter()  # of the earlier deals

    def add(self, game: Outcome, name: str, top: int) -> None:
        """Take a game of the hand-in with this `name`. A deal's games must follow one another."""
        if game.deal != self.deal:
            self.products = self._all_products()
            self.in_deal.clear()
            self.deal = game.deal
            self.deals += 1
        seat = game.players.index(name)
        for other, reference in enumerate(game.players):
            if game.sides[other] != game.sides[seat]:
                lead = margin(game.scores, game.results, seat, other, top)
                self.in_deal[reference] += lead
                self.totals[reference] += lead

    def _all_products(self) -> Counter[Pair]:
        products = self.products.copy()
        for a, b in product(self.in_deal, repeat=2):
            products[a, b] += self.in_deal[a] * self.in_deal[b]
        return products

    def sums(self) -> dict[Pair, float]:
        """Return the sums of products about the means, from which covariances are made."""
        products = self._all_products()
        return {
            (a, b): (self.deals * products[a, b] - self.totals[a] * self.totals[b]) / self.deals
            for a, b in product(self.totals, repeat=2)
        }


def grade_interval(
    marks: Sequence[Mark], margins: Mapping[str, Margin], sums: Mapping[Pair, float], deals: int
) -> tuple[float, float]:
    """Return the interval. `sums` are those of a Scatter."""
    # Bad luck against any one reference keeps the interval from an end, so they share that risk.
    tail = 0.025 / len({mark.against for mark in marks})
    freedom = max(deals - 1, 1)
    stretch = student_t(freedom, tail) / student_t(freedom)
    lows, highs = [], []  # what each rule adds to that end, but for the distances
    falls, rises = [], []
    for mark in marks:
        value, low, high = margins[mark.against]
        earned = mark.earned(value)
        if mark.earned(value - stretch * (value - low)) > 0:
            lows.append(earned)
            falls.append((mark.against, earned - mark.earned(low)))
        if value + stretch * (high - value) >= mark.high:
            highs.append(mark.points)
        else:
            highs.append(earned)
            rises.append((mark.against, mark.earned(high) - earned))
    return math.fsum(lows) - _together(falls, sums), math.fsum(highs) + _together(rises, sums)


def _together(distances: Sequence[tuple[str, float]], sums: Mapping[Pair, float]) -> float:
    """Add up distances, each of which belongs to a reference, as standard deviations add up."""
    terms = []
    for (a, one), (b, other) in product(distances, repeat=2):
        spread = math.sqrt(sums[a, a] * sums[b, b])
        correlation = sums[a, b] / spread if spread else 1  # With no evidence, assume the worst.
        terms.append(one * other * correlation)
    return math.sqrt(max(math.fsum(terms), 0))
