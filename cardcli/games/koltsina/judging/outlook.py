"""A side's chance to win, between two rounds or at the end. Sets of cards are integers here."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from cardcli.cards import PACK, Cards
from cardcli.games.koltsina.expert.evaluation import (
    ALL,
    PRIZES,
    SAME_RANK,
    WEIGHTS,
    match_chance,
    prize_chance,
    prize_features,
    total,
)
from cardcli.games.koltsina.rules import PileCounts, point_winners, side_scores

_SIZES = [prize.bit_count() for prize in PRIZES["S"]]
Chances = tuple[float, ...]


class Outlook(NamedTuple):
    """What one side can expect: to win, with a draw as its share; in points; and of each prize."""

    chance: float
    points: float
    cards: float
    suit: float
    two: float
    ten: float

    @property
    def worth(self) -> float:
        """Points count a little, so that moves have an order when the game is as good as over."""
        return self.chance + self.points / 500


@lru_cache(maxsize=1 << 14)
def cards_in(bits: int) -> Cards:
    return tuple([card for card in PACK if bits >> card & 1])


def at_the_end(suit: str, won: Sequence[int]) -> tuple[Outlook, ...]:
    """By side."""
    _, suited, two, ten = PRIZES[suit]
    counts = [
        (pile.bit_count(), (pile & suited).bit_count(), pile & two > 0, pile & ten > 0)
        for pile in won
    ]
    return _final(*counts)


@lru_cache(maxsize=1 << 14)
def _final(*counts: tuple[int, int, int, int]) -> tuple[Outlook, ...]:
    piles = [PileCounts(*each) for each in counts]
    scores = side_scores(*piles)
    winners = point_winners(piles)
    top = max(scores)
    return tuple(
        Outlook((score == top) / scores.count(top), score, *(each == side for each in winners))
        for side, score in enumerate(scores)
    )


def between_rounds(layout: str, suit: str, side: int, won: Sequence[int], table: int) -> Outlook:
    """From the chances that `expert` gives each prize."""
    to_come = ALL - sum(won) - table
    matches = _match_chances(to_come.bit_count())
    by_prize = []
    for place, prize in enumerate(PRIZES[suit]):
        lying = cards_in(table & prize)
        matched = 0.0
        for card in lying:
            matched += matches[(to_come & SAME_RANK[card]).bit_count()]
        counts = tuple([(pile & prize).bit_count() for pile in won])
        by_prize.append(_prize_chances(layout, place, counts, len(lying), int(20 * matched + 0.5)))
    return _outlook(side, *by_prize)


@lru_cache
def _match_chances(to_come: int) -> list[float]:
    return [match_chance(matches, to_come) for matches in range(4)]


@lru_cache(maxsize=1 << 15)
def _prize_chances(
    layout: str, place: int, counts: tuple[int, ...], lying: int, twentieths: int
) -> Chances:
    """By side. Only a prize of many cards can go to nobody."""
    size = _SIZES[place]
    chances = [
        prize_chance(
            weights[place],
            prize_features(size, counts[side:] + counts[:side], lying, twentieths / 20),
        )
        for side, weights in enumerate(WEIGHTS[layout])
    ]
    whole = total(chances) if size == 1 else max(total(chances), 1)
    return tuple([each / whole for each in chances])


@lru_cache(maxsize=1 << 12)
def _outlook(side: int, cards: Chances, suit: Chances, two: Chances, ten: Chances) -> Outlook:
    """Takes the prizes as independent. Most cards is worth two of the three small ones."""
    a, b, c = suit[side], two[side], ten[side]
    all_three = a * b * c
    with_cards = 1.0  # the share of the win if this side has most cards
    without = 0.0  # the chance to win while a rival has
    nobody = 1 - cards[side]
    alone = a * (1 - b) * (1 - c) + (1 - a) * b * (1 - c) + (1 - a) * (1 - b) * c
    for rival, has_cards in enumerate(cards):
        if rival != side:
            x, y, z = suit[rival], two[rival], ten[rival]
            # Two small prizes draw against most cards, if the third goes to neither side.
            free_suit, free_two, free_ten = 1 - a - x, 1 - b - y, 1 - c - z
            they_draw = free_suit * y * z + x * free_two * z + x * y * free_ten
            we_draw = free_suit * b * c + a * free_two * c + a * b * free_ten
            with_cards -= x * y * z + they_draw / 2
            without += has_cards * (all_three + we_draw / 2)
            nobody -= has_cards
            alone -= a * y * z + x * b * z + x * y * c
    in_a_tie = a * b + a * c + b * c - 2 * all_three + alone / min(len(cards), 3)
    chance = cards[side] * with_cards + without + nobody * in_a_tie
    return Outlook(chance, 2 * cards[side] + a + b + c, cards[side], a, b, c)
