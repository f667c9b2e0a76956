"""Koltsina: guess the hidden hands many times, and try every move against each guess.

After the move, everyone plays greedily to the end of the round. With two seats the last round
hides nothing, so it is solved exactly.
"""

from functools import cache
from random import Random

from cardcli.games.koltsina import Move, State, View

MOST_MOVES = 20  # a crowded table can offer over a thousand


def choose(view: View, rng: Random, samples: int = 30) -> Move:
    if len(view.moves) == 1:
        return view.moves[0]
    if len(view.piles) == 2 and view.stock == 0:
        game = view.sample(rng)
        return max(shortlist(view), key=lambda move: solve(after(game, move), view.seat))
    guesses = [view.sample(rng) for _ in range(samples)]
    return max(shortlist(view), key=lambda move: sum(play_out(g, move, view) for g in guesses))


@cache
def worth(card: object, suit: str) -> int:
    return 17 + 20 * str(card).endswith(suit) + 100 * (str(card) in ("10D", "2" + suit))


def gain(move: Move, suit: str) -> int:
    """What a capture wins. A drop counts against its card, so that cheap cards go first."""
    own = worth(move.card, suit)
    return own + sum(worth(card, suit) for card in move.take) if move.take else -own


def shortlist(view: View) -> list[Move]:
    return sorted(view.moves, key=lambda move: -gain(move, view.rules.suit))[:MOST_MOVES]


def after(game: State, move: Move) -> State:
    game = game.copy()
    game.apply(move)
    return game


def play_out(game: State, move: Move, view: View) -> float:
    """Our side's haul at the end of the round, less that of the average rival."""
    suit, seats = view.rules.suit, len(view.piles)
    game = after(game, move)
    for _ in range(sum(view.hand_sizes) - 1):
        game.apply(max(game.moves(), key=lambda move: gain(move, suit)))
    hauls = [sum(worth(card, suit) for card in pile) for pile in game.view(view.seat).piles]
    if view.rules.teams:
        hauls = [hauls[0] + hauls[2], hauls[1] + hauls[3]] * 2
    ours = hauls[view.seat]
    return ours - (sum(hauls) - ours) / (seats - 1)


def solve(game: State, seat: int, low: int = -5, high: int = 5) -> int:
    """The final lead of `seat` in points when both play perfectly, by alpha-beta."""
    if game.turn is None:
        scores = game.scores()
        return scores[seat] - scores[1 - seat]
    for move in reversed(game.moves()):  # captures first, for early cut-offs
        lead = solve(after(game, move), seat, low, high)
        if game.turn == seat:
            low = max(low, lead)
        else:
            high = min(high, lead)
        if low >= high:
            break
    return low if game.turn == seat else high
