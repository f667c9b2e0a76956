"""Koltsina in five lines: take as many cards as possible."""


def choose(view, rng):
    return max(view.moves, key=lambda move: len(move.take))
