"""Fit the weights of `expert`'s evaluation, and write them to weights.json.

    python benchmarks/fit_expert.py [GAMES]

It needs numpy. The card counter plays every seat until the last round, and `expert` plays that,
because the last capture is worth fighting for. `expert` uses no weights there, so the result does
not depend on the weights that it replaces.
"""

import json
import runpy
import sys
from collections import defaultdict
from pathlib import Path
from random import Random

import numpy as np

from cardcli.cards import PACK
from cardcli.engine.seeds import shuffled
from cardcli.games.koltsina.core.board import Board
from cardcli.games.koltsina.expert.evaluation import WEIGHTS_FILE, Evaluation, layout
from cardcli.games.koltsina.expert.robot import expert
from cardcli.games.koltsina.rules import HAND, Rules, point_winners, side_counts
from cardcli.games.koltsina.state import State

GAMES = 4000  # for each layout
RIDGE = 1.0  # with two sides, the two measures of the lead are the same number
counter = runpy.run_path(str(Path(__file__).parents[1] / "strategies" / "counter.py"))["choose"]


def examples(seats, rules, rng):
    """From one game: a side, a prize, its features between rounds and if the side took it."""
    game, seen = State.dealt(tuple(shuffled(PACK, rng)), seats, rules), []
    while game.turn is not None:
        view = game.view(game.turn)
        if view.history and sum(view.hand_sizes) == HAND * seats:
            seen += [game.view(side) for side in range(2 if rules.teams else seats)]
        game.apply(counter(view, rng) if view.stock else expert(view, rng, effort=1))
    winners = point_winners(side_counts(game.piles, rules))
    for view in seen:
        board = Board(rules, view.seat, view.table, view.piles, view.last_capturer)
        found = Evaluation(view)
        for place, prize in enumerate([found.cards, found.suit, found.two, found.ten]):
            if 0 < prize.chance_on(board, view.seat) < 1:  # Else the prize is settled.
                terms = [term / prize.at_stake**0.5 for term in prize.terms]
                yield (layout(view), view.seat), place, [*terms, winners[place] == view.seat]


def logistic_regression(rows):
    x, y = np.array(rows)[:, :-1], np.array(rows)[:, -1]
    weights, ridge = np.zeros(x.shape[1]), RIDGE * np.eye(x.shape[1])
    for _ in range(12):  # Newton's method
        p = 1 / (1 + np.exp(-x @ weights))
        weights += np.linalg.solve(x.T * p * (1 - p) @ x + ridge, x.T @ (y - p) - ridge @ weights)
    return tuple(round(float(weight), 3) + 0.0 for weight in weights)


def main(games=GAMES):
    data = defaultdict(lambda: ([], [], [], []))
    rng = Random("fit")
    for seats, rules in (2, Rules()), (4, Rules(teams=True)), (4, Rules()):
        for _ in range(games):
            for side, place, row in examples(seats, rules, rng):
                data[side][place].append(row)
    layouts = defaultdict(list)
    for (name, _), prizes in sorted(data.items()):
        layouts[name].append(" " + json.dumps(list(map(logistic_regression, prizes))))
    blocks = [f'"{name}": [\n' + ",\n".join(sides) + "\n]" for name, sides in layouts.items()]
    WEIGHTS_FILE.write_text("{\n" + ",\n".join(blocks) + "\n}\n")
    print(f"wrote {WEIGHTS_FILE}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
