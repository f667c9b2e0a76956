"""The robots that do not search: `greedy`, `easy` and `medium`."""

from collections.abc import Mapping, Sequence
from random import Random

from cardcli.cards import PACK, Card, Cards
from cardcli.games.koltsina.captures import TAKEN_BY, as_bits, groups_on
from cardcli.games.koltsina.moves import Move
from cardcli.games.koltsina.rules import GOOD_TEN, worth_of
from cardcli.games.koltsina.state import View


def _worth(card: Card, suit: str) -> int:
    good = card == GOOD_TEN or (card.rank, card.suit) == (2, suit)
    return worth_of(1, card.suit == suit, good)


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


# The chance of noticing a capture of one card, of two, and of three or more.
EASY_NOTICES = (0.91, 0.4, 0.2)
MEDIUM_NOTICES = (1.0, 0.94, 0.75)
CAUTION = 60  # against leaving every unseen card a capture; a plain card is worth 17
MOST_WEIGHED = 8  # moves, so that a crowded table is quick


def easy(view: View, rng: Random) -> Move:
    """Sees most pairs but misses many sums, and never thinks of the reply."""
    worth = WORTH[view.rules.suit]
    return _best({move: gain(move, worth) for move in _noticed(view, rng, EASY_NOTICES)}, rng)


def medium(view: View, rng: Random) -> Move:
    """Takes what is worth most, and minds what it leaves on the table."""
    worth = WORTH[view.rules.suit]
    moves = sorted(_noticed(view, rng, MEDIUM_NOTICES), key=lambda move: -gain(move, worth))
    unseen = view.unseen
    values = {
        move: gain(move, worth) - CAUTION * takers(view, move, unseen) / max(len(unseen), 1)
        for move in moves[:MOST_WEIGHED]
    }
    return _best(values, rng)


def _noticed(view: View, rng: Random, notices: Sequence[float]) -> Sequence[Move]:
    # One draw for each rank, so that a missed sum is not found again with a twin of the card.
    draws = {card.rank: rng.random() for card in view.hand}
    noticed = [
        move
        for move in view.moves
        if not move.take or draws[move.card.rank] < notices[min(len(move.take), len(notices)) - 1]
    ]
    return noticed or view.moves  # under must_capture, there may be no drop


def takers(view: View, move: Move, cards: Cards) -> int:
    """How many of these cards could capture after the move."""
    groups = groups_on(as_bits(view.table) ^ as_bits(move.take or [move.card]))
    return len([card for card in cards if groups & TAKEN_BY[card.rank]])


def _best(values: Mapping[Move, float], rng: Random) -> Move:
    most = max(values.values())
    best = [move for move, value in values.items() if value == most]
    return best[int(rng.random() * len(best))]
