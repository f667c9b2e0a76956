"""How well a side stands between two rounds: its chance to take each of the four prizes.

Every prize goes to whoever has most of some set of cards: the whole pack, the scoring suit, the
good two, the good ten. A set of cards is an integer here, with one bit for each card.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from math import exp, sqrt
from operator import mul

from cardcli.cards import CARD, PACK, Card, Cards
from cardcli.games.koltsina.rules import GOOD_TEN, HAND
from cardcli.games.koltsina.state import View

BIT = {card: 1 << card for card in PACK}


def bits(cards: Iterable[Card]) -> int:
    return sum(map(BIT.__getitem__, cards))


ALL = bits(PACK)
SAME_RANK = {card: bits(twin for twin in PACK if twin.rank == card.rank) for card in PACK}
PRIZES = {
    suit: (ALL, bits(c for c in PACK if c.suit == suit), BIT[CARD["2" + suit]], BIT[GOOD_TEN])
    for suit in "SC"
}


def layout(view: View) -> str:
    return "teams" if view.rules.teams else "two" if len(view.piles) == 2 else "four"


def holdings(view: View) -> tuple[int, ...]:
    """The cards that each side has won, the viewer's side first."""
    piles = view.piles[view.seat :] + view.piles[: view.seat]
    if view.rules.teams:
        piles = piles[0] + piles[2], piles[1] + piles[3]
    return tuple(map(bits, piles))


def features(suit: str, won: Sequence[int], table: Cards) -> Iterator[list[float] | bool]:
    """For each prize, what bears on the first side's taking it; or, once certain, if it does."""
    to_come = ALL - sum(won) - bits(table)
    count = to_come.bit_count()
    # The chance that the next leader is dealt a match for each card on the table.
    matched = {c: 1 - (1 - (to_come & SAME_RANK[c]).bit_count() / count) ** HAND for c in table}
    for prize in PRIZES[suit]:
        ours, *rivals = [(pile & prize).bit_count() for pile in won]
        lead, at_stake = ours - max(rivals), prize.bit_count() - ours - sum(rivals)
        if not -at_stake < lead <= at_stake:
            yield lead > 0
            continue
        lying = [matched[card] for card in table if prize >> card & 1]
        terms = lead, ours - sum(rivals) / len(rivals), len(lying), sum(lying), at_stake, 1
        spread = sqrt(at_stake)  # luck grows as the root of what is still to be won
        yield [term / spread for term in terms]


def chances(view: View) -> tuple[float, ...]:
    """The chances that the viewer's side takes most cards, most of the suit, the two, the ten."""
    won = holdings(view)
    side = layout(view), view.seat % len(won)
    return _chances(side, view.rules.suit, won, tuple(sorted(view.table)))


@lru_cache(maxsize=4096)  # many orders of play end a round alike
def _chances(
    side: tuple[str, int], suit: str, won: tuple[int, ...], table: Cards
) -> tuple[float, ...]:
    return tuple(map(_chance, WEIGHTS[side], features(suit, won, table)))


def _chance(weights: Sequence[float], terms: list[float] | bool) -> float:
    return terms if isinstance(terms, bool) else 1 / (1 + exp(-sum(map(mul, weights, terms))))


# By layout and side: a row for each prize, a column for each feature.
# tests/benchmarks/fit_expert.py writes everything below this line.
WEIGHTS = {
    ("two", 0): (
        (0.692, 0.692, -0.011, 0.913, 0.045, -7.287),
        (0.892, 0.892, -0.042, 1.189, 0.031, -1.072),
        (0.0, 0.0, 1.101, 0.965, 0.057, 0.057),
        (0.0, 0.0, -1.081, 3.729, -0.075, -0.075),
    ),
    ("two", 1): (
        (0.702, 0.702, 0.088, -1.221, -0.046, 4.671),
        (0.892, 0.892, 0.042, -1.189, -0.031, 1.072),
        (0.0, 0.0, -1.101, -0.965, -0.057, -0.057),
        (0.0, 0.0, 1.081, -3.729, 0.075, 0.075),
    ),
    ("teams", 0): (
        (0.644, 0.644, 0.056, 0.118, -0.019, -3.562),
        (0.847, 0.847, 0.179, 0.866, -0.035, -0.673),
        (0.0, 0.0, 1.281, 0.608, -0.072, -0.072),
        (0.0, 0.0, -0.423, 2.081, -0.066, -0.066),
    ),
    ("teams", 1): (
        (0.639, 0.639, -0.102, -0.367, 0.011, 2.354),
        (0.847, 0.847, -0.179, -0.866, 0.035, 0.673),
        (0.0, 0.0, -1.281, -0.608, 0.072, 0.072),
        (0.0, 0.0, 0.423, -2.081, 0.066, 0.066),
    ),
    ("four", 0): (
        (1.319, 0.756, 0.181, 0.316, -0.137, -6.587),
        (1.55, 1.12, 0.517, 0.803, -0.3, -3.074),
        (0.0, 0.0, 1.972, 1.376, -0.686, -0.686),
        (0.0, 0.0, -0.599, 2.705, -0.631, -0.631),
    ),
    ("four", 1): (
        (1.219, 0.705, -0.315, 0.654, -0.129, -3.602),
        (1.315, 1.411, -0.211, 0.37, -0.235, -3.022),
        (0.0, 0.0, 0.006, -0.735, -0.673, -0.673),
        (0.0, 0.0, -0.35, 2.298, -0.644, -0.644),
    ),
    ("four", 2): (
        (1.067, 0.73, 0.013, 0.018, -0.125, -2.497),
        (1.475, 0.963, -0.126, 0.117, -0.164, -2.431),
        (0.0, 0.0, -1.47, -0.54, -0.543, -0.543),
        (0.0, 0.0, -0.383, 1.009, -0.576, -0.576),
    ),
    ("four", 3): (
        (1.072, 0.948, 0.005, -0.424, -0.057, 1.793),
        (1.351, 1.028, -0.199, -1.558, -0.011, -1.068),
        (0.0, 0.0, -2.107, -1.591, -0.334, -0.334),
        (0.0, 0.0, 1.183, -6.121, -0.369, -0.369),
    ),
}
