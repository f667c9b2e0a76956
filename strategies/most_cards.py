"""Koltsina in five lines: take as many cards as possible."""

from random import Random

from cardcli.games.koltsina import Move, View


def choose(view: View, rng: Random) -> Move:
    return max(view.moves, key=lambda move: len(move.take))
