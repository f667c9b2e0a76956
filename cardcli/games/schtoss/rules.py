"""House rules, and how the pack settles a stake (S8 to S10)."""

from dataclasses import dataclass
from typing import NamedTuple

from cardcli.cards import PACK, Cards
from cardcli.engine.house_rules import HouseRules, rule
from cardcli.errors import BadInput

MOST_CHIPS = 10**15
PACKS = {
    size: tuple(card for card in PACK if card.rank == 1 or card.rank >= lowest)
    for size, lowest in ((52, 2), (36, 6), (32, 7))
}


@dataclass(frozen=True)
class Rules(HouseRules):
    """Schtoss's house rules."""

    pack: int = rule(52, "52 cards, 36 (six to ace) or 32 (seven to ace)", among=PACKS)
    min_stake: int = rule(10, "the smallest stake", most=MOST_CHIPS)
    limit: int = rule(
        0, "the croupier may refuse a stake above it", most=MOST_CHIPS, shown="10 x min_stake"
    )
    purse: int = rule(0, "each punter's chips", most=MOST_CHIPS, shown="100 x min_stake")
    bank: int = rule(0, "the croupier's chips", most=MOST_CHIPS, shown="100 x purse")
    rounds: int = rule(10, "rounds in a game", most=10_000)
    plie: str = rule(
        "full",
        "half: a plié costs half the stake; opening: a first pair of one rank beats every stake",
        among=("full", "half", "opening"),
    )

    def __post_init__(self) -> None:
        defaults = ("limit", 10, "min_stake"), ("purse", 100, "min_stake"), ("bank", 100, "purse")
        for key, times, base in defaults:
            chips = int(self[key] or times * self[base])
            object.__setattr__(self, key, chips)
            if chips > MOST_CHIPS:
                raise BadInput(f"`{key}` would be {times} x {base}, over 10^15 chips; set it lower")
            if chips < self.min_stake:
                raise BadInput(f"`{key}` is below `min_stake` ({self.min_stake:,}); raise it")


class Settlement(NamedTuple):
    """When and how a stake is settled."""

    pair: int  # from 0
    how: str  # beaten, given or plié


def settlement(shown: Cards, rank: int, rules: Rules) -> Settlement:
    """Say which pair of the cut pack settles a stake on `rank`, and how."""
    if rules.plie == "opening" and shown[0].rank == shown[1].rank:
        return Settlement(0, "plié")
    place = next(place for place, card in enumerate(shown) if card.rank == rank)
    if place % 2:
        return Settlement(place // 2, "given")
    return Settlement(place // 2, "plié" if shown[place + 1].rank == rank else "beaten")


def net_chips(stake: int, how: str, rules: Rules) -> int:
    if how == "given":
        return stake
    if how == "plié" and rules.plie == "half":
        return -stake // 2
    return -stake
