"""`greedy`, the fixed yardstick."""

from random import Random

from cardcli.cards import PACK, Card
from cardcli.games.koltsina.moves import Move
from cardcli.games.koltsina.rules import GOOD_TEN
from cardcli.games.koltsina.state import View


def _worth(card: Card, suit: str) -> int:
    good = card == GOOD_TEN or (card.rank, card.suit) == (2, suit)
    return 17 + 20 * (card.suit == suit) + 100 * good


WORTH = {suit: {card: _worth(card, suit) for card in PACK} for suit in "SC"}


def greedy(view: View, rng: Random) -> Move:
    """Makes the capture worth most, or else drops its cheapest card."""
    worth = WORTH[view.rules.suit].__getitem__
    gains = [
        worth(move.card) + sum(map(worth, move.take)) if move.take else -worth(move.card)
        for move in view.moves
    ]
    most = max(gains)
    best = [move for move, gain in zip(view.moves, gains, strict=True) if gain == most]
    return best[int(rng.random() * len(best))]
