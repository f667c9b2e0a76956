"""`easy` and `medium`: robots that play sensibly among the captures that they notice."""

from collections.abc import Sequence
from random import Random

from cardcli.games.koltsina.greedy import WORTH, gain
from cardcli.games.koltsina.moves import Move
from cardcli.games.koltsina.state import View

# The chance of noticing a capture of one card, of two, and of three or more.
EASY_NOTICES = (0.9, 0.4, 0.2)
MEDIUM_NOTICES = (1.0, 0.9, 0.7)


def easy(view: View, rng: Random) -> Move:
    """Sees most pairs but misses many sums, and never thinks of the reply."""
    return _richest_noticed(view, rng, EASY_NOTICES)


def medium(view: View, rng: Random) -> Move:
    """Takes the capture worth most, but now and then misses a sum."""
    return _richest_noticed(view, rng, MEDIUM_NOTICES)


def _richest_noticed(view: View, rng: Random, notices: Sequence[float]) -> Move:
    # One draw for each rank, so that a missed sum is not found again with a twin of the card.
    draws = {card.rank: rng.random() for card in view.hand}
    noticed = [
        move
        for move in view.moves
        if not move.take or draws[move.card.rank] < notices[min(len(move.take), len(notices)) - 1]
    ]
    moves = noticed or view.moves  # under must_capture, there may be no drop
    worth = WORTH[view.rules.suit]
    gains = [gain(move, worth) for move in moves]
    most = max(gains)
    best = [move for move, own in zip(moves, gains, strict=True) if own == most]
    return best[int(rng.random() * len(best))]
