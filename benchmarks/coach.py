"""Measure whether the coach's chances are honest. docs/performance.md has the figures.

    python -m benchmarks.coach [--games 600] [--seed TEXT] [--fit] [LAYOUT ...]

`expert` plays every seat. At a random third of the turns, the coach's chance after the move that was
played is set beside the result. With --fit, it prints a new CORRECTION for `judging/analysis.py`.
"""

import argparse
from collections import defaultdict
from multiprocessing import Pool
from random import Random

import numpy as np

from benchmarks.fit_expert import logistic_regression
from cardcli.cards import PACK
from cardcli.engine.seeds import shuffled
from cardcli.games.koltsina.expert.robot import EFFORT, expert
from cardcli.games.koltsina.judging.analysis import Analysis
from cardcli.games.koltsina.rules import Rules
from cardcli.games.koltsina.state import State

LAYOUTS = {"two": (2, Rules()), "four": (4, Rules()), "teams": (4, Rules(teams=True))}


def one_game(layout, seed):
    """For each turn: if its round is the last, the search's chance, the coach's, and the result."""
    rng = Random(seed)
    game = State.dealt(tuple(shuffled(PACK, rng)), *LAYOUTS[layout])
    turns = []
    while game.turn is not None:
        view = game.view(game.turn)
        game.apply(move := expert(view, rng))
        if rng.random() < 1 / 3 and not (analysis := Analysis(view, EFFORT)).solved:
            raw = analysis.raw_chance(move)
            turns.append((view.seat, not view.stock, raw, analysis.chance(move)))
    scores = game.scores()[: 2 if layout != "four" else 4]
    shares = [(score == max(scores)) / scores.count(max(scores)) for score in scores]
    return [(*rest, shares[seat % len(shares)]) for seat, *rest in turns]


def fit(layout, games):
    rows = defaultdict(list)
    for is_last, raw, _, result in (turn for game in games for turn in game):
        if 0.001 < raw < 0.999:
            rows[is_last].append([np.log(raw / (1 - raw)), 1, result])
    for is_last in sorted(rows):
        print(f'    ("{layout}", {is_last}): {logistic_regression(rows[is_last])},')


def calibration(layout, games):
    """The interval is over games, since the turns of one game share its result."""
    for fifth in range(5):
        own = [[turn for turn in game if min(int(5 * turn[2]), 4) == fifth] for game in games]
        said, won = np.mean([turn[2:] for game in own for turn in game], axis=0)
        errors = [sum(turn[3] - turn[2] - (won - said) for turn in game) for game in own]
        count = sum(map(len, own))
        half = 1.96 * np.linalg.norm(errors) / count
        print(f"{layout}: said {said:.1%}, won {won:.1%} ± {half:.1%}, {count} turns", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=600)
    parser.add_argument("--seed", default="measure")
    parser.add_argument("--fit", action="store_true")
    parser.add_argument("layouts", nargs="*", default=LAYOUTS, help=", ".join(LAYOUTS))
    options = parser.parse_args()
    with Pool() as pool:
        for layout in options.layouts:
            seeds = [f"{options.seed} {options.fit} {layout} {n}" for n in range(options.games)]
            games = pool.starmap(one_game, [(layout, seed) for seed in seeds], 1)
            if options.fit:
                fit(layout, games)
            calibration(layout, games)


if __name__ == "__main__":
    main()
