"""Measure how well `review` tells players apart, and its speed. See docs/performance.md.

    python -m benchmarks.review [--games 40] [--seed TEXT] [--layout two|four|teams]

Each player meets `greedy` on the same deals. Times are processor time for all seats of a game.
"""

import argparse
import tempfile
import time
from math import sqrt
from pathlib import Path
from statistics import fmean, stdev

import cardcli
from cardcli.coach.decisions import decisions
from cardcli.coach.text import verdict
from cardcli.games.koltsina.expert.robot import EFFORT
from cardcli.records.file import Reader

LAYOUTS = {
    "two": (1, {}),
    "four": (3, {"seats": 4}),
    "teams": (1, {"seats": 4, "rules": {"teams": True}}),
}


def refuser(view, rng):
    """Drop a card whenever the rules allow it."""
    return view.moves[0]


def measure(name, player, options, path):
    rivals, rest = LAYOUTS[options.layout]
    players = [{"name": "measured", "strategy": player}, *["greedy"] * rivals]
    match = {"game": "koltsina", "players": players, "games": options.games, "seed": options.seed}
    list(cardcli.run_match(match | rest, jobs=1, record=path))
    reader, losses, judged, seconds = Reader(path), [], [], []
    warned = blamed = 0
    for game in reader:
        started = time.process_time()
        found = decisions(reader.header.game, game, game.players, EFFORT)
        seconds.append(time.process_time() - started)
        own = [each.judgement for each in found if game.players[each.seat] == "measured"]
        losses.append(sum(each.chance_lost for each in own))
        judged += own
        warned += any(each.grade in ("mistake", "blunder") for each in own)
        (ending,) = verdict(reader.header.game, game, game.players.index("measured"), found)
        blamed += "the cards" in ending
    flagged = sum(bool(each.grade) for each in judged)
    margin = 1.96 * stdev(losses) / sqrt(len(losses))
    print(
        f"{name}: chance lost {fmean(losses):.0%} ± {margin:.0%}, "
        f"{flagged} of {len(judged)} decisions flagged ({flagged / len(judged):.1%}), "
        f"{warned} games with a warning, {blamed} put down to the cards, "
        f"{fmean(seconds):.2f} s a game, {max(seconds):.2f} s at most",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=40)
    parser.add_argument("--seed", default="review")
    parser.add_argument("--layout", choices=LAYOUTS, default="two")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        players = {"expert": "expert", "greedy": "greedy", "random": "random", "refuser": refuser}
        for name, player in players.items():
            measure(name, player, options, str(Path(folder, f"{name}.jsonl")))


if __name__ == "__main__":
    main()
