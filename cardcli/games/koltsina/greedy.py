"""`greedy`, the robot that others are measured against, and how it values a move."""

from collections.abc import Mapping
from random import Random

from cardcli.cards import PACK, Card
from cardcli.games.koltsina.moves import Move
from cardcli.games.koltsina.rules import GOOD_TEN
from cardcli.games.koltsina.state import View


def _worth(card: Card, suit: str) -> int:
    good = card == GOOD_TEN or (card.rank, card.suit) == (2, suit)
    return 17 + 20 * (card.suit == suit) + 100 * good


WORTH = {suit: {card: _worth(card, suit) for card in PACK} for suit in "SC"}


def gain(move: Move, worth: Mapping[Card, float]) -> float:
    """What a capture wins. A drop counts against its card, so that cheap cards go first."""
    if not move.take:
        return -worth[move.card]
    taken = 0.0
    for card in move.take:  # not `sum`, which rounds differently from Python 3.12 on
        taken += worth[card]
    return worth[move.card] + taken


def greedy(view: View, rng: Random) -> Move:
    """Makes the capture worth most, or else drops its cheapest card."""
    worth = WORTH[view.rules.suit]
    gains = [gain(move, worth) for move in view.moves]
    most = max(gains)
    best = [move for move, own in zip(view.moves, gains, strict=True) if own == most]
    return best[int(rng.random() * len(best))]
