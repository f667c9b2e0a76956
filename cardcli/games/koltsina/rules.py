"""House rules, and the five points (K11 to K13)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cardcli.cards import CARD, Cards
from cardcli.house_rules import HouseRules, rule

GOOD_TEN = CARD["10D"]
HAND = 4


@dataclass(frozen=True)
class Rules(HouseRules):
    scoring_suit: str = rule(
        "spades", "clubs: most clubs and 2C score, as is usual in Greece", among=("spades", "clubs")
    )
    teams: bool = rule(False, "true: four play, and seats 0+2 and 1+3 pool their piles")
    must_capture: bool = rule(False, "true: a card that can capture may not be dropped")

    @property
    def suit(self) -> str:
        """The scoring suit's letter."""
        return "S" if self.scoring_suit == "spades" else "C"


class Haul(NamedTuple):
    """What counts in a pile (K8)."""

    cards: int
    suit_cards: int
    good_two: int
    good_ten: int


POINTS = Haul(cards=2, suit_cards=1, good_two=1, good_ten=1)


def haul(pile: Cards, rules: Rules) -> Haul:
    suit = rules.suit
    suited = [card for card in pile if card.suit == suit]
    return Haul(len(pile), len(suited), int(CARD["2" + suit] in suited), int(GOOD_TEN in pile))


def side_hauls(piles: Sequence[Cards], rules: Rules) -> list[Haul]:
    if rules.teams:
        piles = piles[0] + piles[2], piles[1] + piles[3]
    return [haul(pile, rules) for pile in piles]


def takers(hauls: Sequence[Haul]) -> list[int | None]:
    """The side that wins each part of a haul: the one with most, and nobody in a tie."""
    return [
        counts.index(most) if counts.count(most := max(counts)) == 1 else None
        for counts in zip(*hauls, strict=True)
    ]


def side_scores(hauls: Sequence[Haul]) -> list[int]:
    scores = [0] * len(hauls)
    for side, points in zip(takers(hauls), POINTS, strict=True):
        if side is not None:
            scores[side] += points
    return scores
