"""How well a side stands between two rounds: its chance to take each of the four prizes.

Every prize goes to whoever has most of some set of cards: the whole pack, the scoring suit, the
good two, the good ten. A set of cards is an integer here, with one bit for each card.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, reduce
from math import exp, sqrt
from operator import add, mul
from pathlib import Path

from cardcli.cards import CARD, PACK, Card, Cards
from cardcli.games.koltsina.rules import GOOD_TEN, HAND
from cardcli.games.koltsina.state import View

# By layout, side, prize and feature. benchmarks/fit_expert.py writes the file.
WEIGHTS_FILE = Path(__file__).with_name("weights.json")
WEIGHTS = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))

BIT = {card: 1 << card for card in PACK}


def bits(cards: Iterable[Card]) -> int:
    return sum(map(BIT.__getitem__, cards))


ALL = bits(PACK)
SAME_RANK = {card: bits(twin for twin in PACK if twin.rank == card.rank) for card in PACK}
PRIZES = {
    suit: (ALL, bits(c for c in PACK if c.suit == suit), BIT[CARD["2" + suit]], BIT[GOOD_TEN])
    for suit in "SC"
}


def total(numbers: Iterable[float]) -> float:
    """Left to right on every Python. From 3.12 `sum` rounds otherwise, which changes some moves."""
    return reduce(add, numbers, 0.0)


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
    matched = {card: match_chance((to_come & SAME_RANK[card]).bit_count(), count) for card in table}
    for prize in PRIZES[suit]:
        lying = [matched[card] for card in table if prize >> card & 1]
        counts = [(pile & prize).bit_count() for pile in won]
        yield prize_features(prize.bit_count(), counts, len(lying), total(lying))


def match_chance(matches: int, to_come: int) -> float:
    """That the next leader is dealt one of a table card's `matches`."""
    return 1 - (1 - matches / to_come) ** HAND


def prize_features(
    size: int, counts: Sequence[int], lying: int, matched: float
) -> list[float] | bool:
    """Of a prize's `size` cards, each side has its count, and some are `lying` on the table."""
    ours, *rivals = counts
    lead = ours - max(rivals)
    at_stake = size - ours - sum(rivals)
    if not -at_stake < lead <= at_stake:
        return lead > 0
    terms = lead, ours - sum(rivals) / len(rivals), lying, matched, at_stake, 1
    spread = sqrt(at_stake)  # luck grows as the root of what is still to be won
    return [term / spread for term in terms]


def chances(view: View) -> tuple[float, ...]:
    """The chances that the viewer's side takes most cards, most of the suit, the two, the ten."""
    won = holdings(view)
    side = layout(view), view.seat % len(won)
    return _chances(side, view.rules.suit, won, tuple(sorted(view.table)))


@lru_cache(maxsize=4096)  # many orders of play end a round alike
def _chances(
    side: tuple[str, int], suit: str, won: tuple[int, ...], table: Cards
) -> tuple[float, ...]:
    return tuple(map(prize_chance, WEIGHTS[side[0]][side[1]], features(suit, won, table)))


def prize_chance(weights: Sequence[float], terms: list[float] | bool) -> float:
    return terms if isinstance(terms, bool) else 1 / (1 + exp(-total(map(mul, weights, terms))))
