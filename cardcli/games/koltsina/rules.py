"""House rules, and the five points (K11 to K13)."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from cardcli.cards import CARD, PACK, Card, Cards
from cardcli.engine.house_rules import HouseRules, rule

GOOD_TEN = CARD["10D"]
HAND = 4
_SCORING = {
    name: ({card for card in PACK if card.suit == suit}, CARD["2" + suit])
    for name, suit in (("spades", "S"), ("clubs", "C"))
}


@dataclass(frozen=True)
class Rules(HouseRules):
    """Koltsina's house rules."""

    scoring_suit: str = rule(
        "spades", "clubs: most clubs and 2C score, as is usual in Greece", among=("spades", "clubs")
    )
    teams: bool = rule(False, "true: four play, and seats 0+2 and 1+3 pool their piles")
    must_capture: bool = rule(False, "true: a card that can capture may not be dropped")

    @property
    def suit(self) -> str:
        """The scoring suit's letter."""
        return "S" if self.scoring_suit == "spades" else "C"


class PileCounts(NamedTuple):
    """What counts in a pile (K8)."""

    cards: int
    suit_cards: int
    good_two: int
    good_ten: int


POINTS = PileCounts(cards=2, suit_cards=1, good_two=1, good_ten=1)


def prize_cards(scoring_suit: str) -> tuple[Collection[Card], ...]:
    """Return the cards that count for each prize, in the order of `PileCounts`."""
    suit, good_two = _SCORING[scoring_suit]
    return PACK, suit, [good_two], [GOOD_TEN]


def count_pile(pile: Cards, rules: Rules) -> PileCounts:
    suit, good_two = _SCORING[rules.scoring_suit]
    held = set(pile)
    return PileCounts(len(pile), len(held & suit), int(good_two in held), int(GOOD_TEN in held))


def side_counts(piles: Sequence[Cards], rules: Rules) -> list[PileCounts]:
    if rules.teams:
        piles = piles[0] + piles[2], piles[1] + piles[3]
    return [count_pile(pile, rules) for pile in piles]


def point_winners(piles_by_side: Sequence[PileCounts]) -> list[int | None]:
    """Return the side that wins each prize: the one with most, and nobody in a tie."""
    winners: list[int | None] = []
    for counts in zip(*piles_by_side, strict=True):
        most = max(counts)
        winners.append(counts.index(most) if counts.count(most) == 1 else None)
    return winners


@lru_cache(maxsize=4096)
def side_scores(*piles_by_side: PileCounts) -> tuple[int, ...]:
    scores = [0] * len(piles_by_side)
    for side, points in zip(point_winners(piles_by_side), POINTS, strict=True):
        if side is not None:
            scores[side] += points
    return tuple(scores)
