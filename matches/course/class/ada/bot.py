"""A Python bot with a helper and a data file."""

from values import worth


def choose(view, rng):
    def gain(move):
        return sum(map(worth, (move.card, *move.take))) if move.take else -worth(move.card)

    return max(view.moves, key=gain)
