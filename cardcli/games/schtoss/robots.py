"""The built-in punters and croupiers."""

from random import Random

from cardcli.games.schtoss.moves import ACCEPT, REFUSE, Move
from cardcli.games.schtoss.view import View


def random(view: View, rng: Random) -> Move:
    """Stakes anything up to twice the limit on any card. As croupier, tosses a coin."""
    move = flat(view, rng)
    if view.phase != "stake":
        return move
    choices = min(view.max_stake, 2 * view.rules.limit) - view.min_stake + 1
    return Move("stake", move.card, view.min_stake + int(rng.random() * choices))


def flat(view: View, rng: Random) -> Move:
    """Stakes the minimum on any card, every round."""
    moves = view.moves[1:] if view.phase == "stake" else view.moves
    return moves[int(rng.random() * len(moves))]


def house(view: View, rng: Random) -> Move:
    """A croupier who accepts every stake."""
    return ACCEPT


def strict(view: View, rng: Random) -> Move:
    """A croupier who refuses whenever asked."""
    return REFUSE
