"""Koltsina: try each move in many guessed games, play those to the end, and pick the best.

It stops after a fixed number of guesses, so a seed repeats its games. The clock is only a guard.
"""

from random import Random
from time import monotonic

import cardcli
from cardcli.games.koltsina import Move, View

MOST_MOVES = 12  # a crowded table can offer over a thousand


def choose(view: View, rng: Random, guesses: int = 100, policy: str = "greedy") -> Move:
    deadline = monotonic() + (cardcli.move_time() or float("inf")) / 2
    leads = dict.fromkeys(sorted(view.moves, key=lambda move: -len(move.take))[:MOST_MOVES], 0)
    for _ in range(guesses if len(leads) > 1 else 0):
        guess = view.sample(rng)  # every move meets the same hidden cards
        for move in leads:
            game = guess.copy()
            game.apply(move)
            scores = game.playout(rng, policy)
            leads[move] += len(scores) * scores[view.seat] - sum(scores)
        if monotonic() > deadline:
            break
    return max(leads, key=leads.__getitem__)
