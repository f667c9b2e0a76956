"""A broken hand-in: it crashes when there is nothing to capture."""


def choose(view, rng):
    captures = [move for move in view.moves if move.take]
    return captures[0]
