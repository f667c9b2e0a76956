"""Measure how often a novice beats each level. docs/performance.md has the figures.

    python benchmarks/levels.py [--games 2000] [--seed TEXT]

The novice captures the most cards, and otherwise drops at random. A draw counts as half a win.
"""

import argparse
from math import sqrt
from random import Random
from statistics import fmean, stdev

from cardcli.cards import PACK
from cardcli.engine.seeds import shuffled
from cardcli.games.koltsina.robots import easy, medium
from cardcli.games.koltsina.rules import Rules
from cardcli.games.koltsina.state import State


def random_novice(view, rng):
    most = max(len(move.take) for move in view.moves)
    return rng.choice([move for move in view.moves if len(move.take) == most])


def first_novice(view, rng):
    move = max(view.moves, key=lambda move: len(move.take))
    return move if move.take else rng.choice(view.moves)


def win_rate(novice, level, games, seed):
    """The novice's wins in percent, and half of a 95% interval over deals."""
    rng, deals = Random(seed), []
    for _ in range(games // 2):
        pack, wins = tuple(shuffled(PACK, rng)), 0
        for seat in 0, 1:
            game = State.dealt(pack, 2, Rules())
            while game.turn is not None:
                game.apply((novice if game.turn == seat else level)(game.view(game.turn), rng))
            lead = game.scores()[seat] - game.scores()[1 - seat]
            wins += 50 if lead > 0 else 0 if lead else 25
        deals.append(wins)
    return fmean(deals), 1.96 * stdev(deals) / sqrt(len(deals))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--seed", default="levels")
    options = parser.parse_args()
    for level in easy, medium:
        for novice in first_novice, random_novice:
            mean, error = win_rate(novice, level, options.games, options.seed)
            print(f"{novice.__name__} against {level.__name__}: {mean:.1f} ± {error:.1f}%")


if __name__ == "__main__":
    main()
