"""How often the coach's advice wins in the last round of four, now and in release 29a770f.

    python -m benchmarks.advice [GAMES]

`greedy` plays the first two rounds. In the last, one seat follows the advice and `expert` plays the
others. Both versions get the same positions, and a draw counts as its share of the win.
"""

import json
import os
import subprocess
import sys
from math import sqrt
from random import Random
from statistics import fmean, stdev

import cardcli
from benchmarks.core import ROOT, released_copy
from cardcli.games.koltsina import new_game


def share_of_the_win(number, teams):
    try:
        from cardcli.games.koltsina.judging.analysis import Analysis
    except ImportError:
        from cardcli.games.koltsina.coach.analysis import Analysis  # as in the release

    game, rng, seat = new_game(f"advice {number}", 4, {"teams": teams}), Random(number), number % 4
    greedy, expert = (
        cardcli.robot("koltsina", "greedy"),
        cardcli.robot("koltsina", "expert", effort=5),
    )
    while game.turn is not None:
        view = game.view(game.turn)
        if view.stock:
            game.apply(greedy(view, rng))
        elif view.seat == seat:
            game.apply(Analysis(view, 20).moves[0])
        else:
            game.apply(expert(view, rng))
    scores = game.scores()[: 2 if teams else 4]
    return (scores[seat % len(scores)] == max(scores)) / scores.count(max(scores))


def shares(folder, games, teams):
    """Play on the copy of cardcli in this folder."""
    code = f"""
from benchmarks.advice import share_of_the_win
print([share_of_the_win(number, {teams}) for number in range({games})])"""
    env = os.environ | {"PYTHONPATH": f"{folder}{os.pathsep}{ROOT}"}
    return json.loads(subprocess.check_output([sys.executable, "-P", "-c", code], env=env))


def interval(values):
    return f"{100 * fmean(values):.1f} ± {196 * stdev(values) / sqrt(len(values)):.1f}"


def main(games=2000):
    with released_copy() as release:
        for name, teams in ("four seats", False), ("teams", True):
            before, after = shares(release, games, teams), shares(ROOT, games, teams)
            gains = [new - old for old, new in zip(before, after, strict=True)]
            print(
                f"{name}: {interval(before)} before, {interval(after)} now, gain {interval(gains)}"
            )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
