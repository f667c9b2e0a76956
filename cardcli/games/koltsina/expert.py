"""`expert`, the strong robot."""

from random import Random

from cardcli.games.koltsina.moves import Move
from cardcli.games.koltsina.robots import WORTH
from cardcli.games.koltsina.state import View

EFFORT = 10


def expert(view: View, rng: Random, effort: int = EFFORT) -> Move:
    """Guesses the hidden hands, and plays for the best chance to win."""
    return assess(view, rng, effort)[0][0]


def assess(view: View, rng: Random, effort: int = EFFORT) -> list[tuple[Move, float]]:
    """The moves considered, best first, each with the final points that it expects."""
    if type(effort) is not int or effort < 1:
        raise ValueError(f"effort is a whole number from 1 up, not {effort!r}")
    worth = WORTH[view.rules.suit].__getitem__

    def gain(move: Move) -> int:
        return worth(move.card) + sum(map(worth, move.take)) if move.take else -worth(move.card)

    points = dict.fromkeys(sorted(view.moves, key=gain, reverse=True)[:8], 0.0)
    for _ in range(effort):
        guess = view.sample(rng)
        for move in points:
            game = guess.copy()
            game.apply(move)
            while game.turn is not None:
                game.apply(max(game.moves(), key=gain))
            points[move] += game.scores()[view.seat] / effort
    return sorted(points.items(), key=lambda pair: -pair[1])
