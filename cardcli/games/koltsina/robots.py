"""The robots that do not search: `greedy`, `easy` and `medium`."""

from collections.abc import Sequence
from random import Random

from cardcli.cards import Cards
from cardcli.games.koltsina.core.board import as_set, captures
from cardcli.games.koltsina.core.greedy import GREEDY
from cardcli.games.koltsina.moves import Move
from cardcli.games.koltsina.rules import Rules
from cardcli.games.koltsina.state import View


def _gains(moves: Sequence[Move], rules: Rules) -> list[float]:
    gain = GREEDY[rules.scoring_suit].gain
    return [gain(move._cards) for move in moves]


def richest_first(moves: Sequence[Move], rules: Rules) -> list[Move]:
    gain = GREEDY[rules.scoring_suit].gain
    return sorted(moves, key=lambda move: -gain(move._cards))


def greedy(view: View, rng: Random) -> Move:
    """Makes the capture worth most, or else drops its cheapest card."""
    return _best(view.moves, _gains(view.moves, view.rules), rng)


# The chance of noticing a capture of one card, of two, and of three or more.
EASY_NOTICES = (0.91, 0.4, 0.2)
MEDIUM_NOTICES = (1.0, 0.94, 0.75)
CAUTION = 60  # against leaving every unseen card a capture; a plain card is worth 17
MOST_WEIGHED = 8  # moves, so that a crowded table is quick


def easy(view: View, rng: Random) -> Move:
    """Sees most pairs but misses many sums, and never thinks of the reply."""
    moves = _noticed(view, rng, EASY_NOTICES)
    return _best(moves, _gains(moves, view.rules), rng)


def medium(view: View, rng: Random) -> Move:
    """Takes what is worth most, and minds what it leaves on the table."""
    moves = richest_first(_noticed(view, rng, MEDIUM_NOTICES), view.rules)[:MOST_WEIGHED]
    unseen = view.unseen
    values = [
        gain - CAUTION * takers(view, move, unseen) / max(len(unseen), 1)
        for move, gain in zip(moves, _gains(moves, view.rules), strict=True)
    ]
    return _best(moves, values, rng)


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
    """Count those of these cards that could capture after the move."""
    table = as_set(view.table) ^ move._flips
    takers = 0
    for capture in captures(as_set(cards), table):
        takers |= capture & ~table
    return takers.bit_count()


def _best(moves: Sequence[Move], values: Sequence[float], rng: Random) -> Move:
    most = max(values)
    best = [move for move, value in zip(moves, values, strict=True) if value == most]
    return best[int(rng.random() * len(best))]
