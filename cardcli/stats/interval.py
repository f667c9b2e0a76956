"""The 95% intervals of a mean and of a share, in which the deal is the independent sample."""

import math
from dataclasses import dataclass
from functools import cache
from statistics import NormalDist

Z = NormalDist().inv_cdf(0.975)
FEW_DEALS = 20  # with fewer, an interval is rough
VERY_FEW_DEALS = 10  # with fewer, the deals can agree by luck, so an interval has a least width
Interval = tuple[float, float] | tuple[None, None]


@cache
def student_t(freedom: int, tail: float = 0.025) -> float:
    """Return the point of Student's t that has this `tail` above it."""
    if freedom > 300:
        z = NormalDist().inv_cdf(1 - tail)
        return z + (z**3 + z) / (4 * freedom)
    low = 0.0
    high = math.pi / 2
    for _ in range(50):
        angle = (low + high) / 2
        if _within(angle, freedom) < 1 - 2 * tail:
            low = angle
        else:
            high = angle
    return math.sqrt(freedom) * math.tan(low)


def _within(angle: float, freedom: int) -> float:
    """Return P(|t| < sqrt(freedom) tan(angle)). For a whole `freedom` it is a finite series."""
    odd = freedom % 2
    cosine = math.cos(angle)
    term = cosine**odd
    series = 0.0
    for power in range(odd, freedom - 1, 2):
        series += term
        term *= cosine**2 * (power + 1) / (power + 2)
    series *= math.sin(angle)
    if odd:
        return (angle + series) * 2 / math.pi
    return series


def share_interval(share: float, samples: float) -> tuple[float, float]:
    """Return Wilson's interval with a continuity correction, which holds for a rare event too.

    Its ends are rounded outwards to a table's four decimals, so that none rounds to a certainty.
    """
    low = _least_share(share, samples)
    high = 1 - _least_share(1 - share, samples)
    return math.floor(low * 10_000) / 10_000, math.ceil(high * 10_000) / 10_000


def _least_share(share: float, samples: float) -> float:
    seen = share * samples - 0.5
    if seen <= 0:
        return 0.0
    half = Z * math.sqrt(seen * (1 - seen / samples) + Z**2 / 4)
    return (seen + Z**2 / 2 - half) / (samples + Z**2)


@dataclass(slots=True)
class Mean:
    """A Mean keeps running sums over deals. They are whole numbers, so nothing is rounded."""

    deals: int = 0
    games: int = 0
    total: int = 0
    games_squared: int = 0
    total_squared: int = 0
    product: int = 0
    risk_squared: float = 0.0

    def add(self, total: int, games: int, risk: float = 0.0, times: int = 1) -> None:
        """Add one deal's `games` and the `total` that they gave, seen this many `times`."""
        self.deals += times
        self.games += games * times
        self.total += total * times
        self.games_squared += games * games * times
        self.total_squared += total * total * times
        self.product += total * games * times
        self.risk_squared += risk * risk * times

    @property
    def value(self) -> float:
        return self.total / self.games

    def interval(self, bounds: tuple[int, int] | None) -> Interval:
        """Return the interval: by the spread over deals, or by the stakes if `bounds` is None."""
        if bounds is None:
            half = Z * math.sqrt(self.risk_squared) / self.games
            if not half:
                return None, None
            return self.value - half, self.value + half
        games = self.games
        total = self.total
        spread = (
            self.total_squared * games**2
            - 2 * total * games * self.product
            + total**2 * self.games_squared
        )
        if not spread:  # one deal, or all alike: nothing shows how far the next could fall
            return None, None
        variance = spread * self.deals / ((self.deals - 1) * games**4)
        half = student_t(self.deals - 1) * math.sqrt(variance)
        lowest, highest = bounds
        if self.deals < VERY_FEW_DEALS:  # as if each game strayed by a fifth of the range
            half = max(half, Z * (highest - lowest) / 5 / math.sqrt(games))
        return max(self.value - half, lowest), min(self.value + half, highest)
