"""Measure how strong and how quick `expert` is. docs/performance.md has the figures.

    python benchmarks/strength.py [--scale 0.1] [--jobs N] [PART ...]

Wins count a draw as half. Each 95% interval is over deals, since a deal's games are not independent.
"""

import argparse
import time
from collections import defaultdict
from math import sqrt
from pathlib import Path
from random import Random
from statistics import fmean, stdev

import cardcli
from cardcli.cards import PACK
from cardcli.engine.seeds import shuffled
from cardcli.games.koltsina import position
from cardcli.games.koltsina.expert.robot import assess, expert
from cardcli.games.koltsina.robots import greedy
from cardcli.games.koltsina.rules import Rules
from cardcli.games.koltsina.state import State

STRATEGIES = Path(__file__).resolve().parents[1] / "strategies"
COUNTER, SAMPLER = str(STRATEGIES / "counter.py"), str(STRATEGIES / "sampler.py")
WINS = {"win": 100, "draw": 50, "loss": 0}  # a forfeit stops the measurement

# Games, the rivals of the player measured, and the rest of the match file.
MATCHES = {
    "greedy": (4000, ["greedy"], {}),
    "sampler": (3000, [SAMPLER], {}),
    "four": (800, ["greedy"] * 3, {"seats": 4}),
    "teams": (400, ["greedy"], {"seats": 4, "rules": {"teams": True}}),
}
LAYOUTS = {"two seats": (2, Rules()), "four seats": (4, Rules()), "teams": (4, Rules(teams=True))}


def by_deal(player, part, options):
    """The player's mean wins, and mean points, on each deal."""
    games, rivals, rest = MATCHES[part]
    match = {
        "game": "koltsina",
        "players": [{"name": "measured", "strategy": player}, *rivals],
        "games": 4 * max(round(games * options.scale / 4), 2),
        "seed": f"{options.seed}-{part}",
        **rest,
    }
    deals = defaultdict(list)
    for row in cardcli.run_match(match, jobs=options.jobs):
        if row["player"] == "measured":
            deals[row["deal"]].append((WINS[row["result"]], row["score"]))
    return match["games"], [tuple(map(fmean, zip(*rows, strict=True))) for rows in deals.values()]


def interval(values, digits):
    return f"{fmean(values):.{digits}f} ± {1.96 * stdev(values) / sqrt(len(values)):.{digits}f}"


def strength(part, options):
    games, ours = by_deal("expert", part, options)
    _, counters = by_deal(COUNTER, part, options)
    leads = [(a - c, b - d) for (a, b), (c, d) in zip(ours, counters, strict=True)]
    for name, deals in ("expert", ours), ("counter", counters), ("difference", leads):
        wins, points = zip(*deals, strict=True)
        figures = f"wins {interval(wins, 1)} %  points {interval(points, 2)}"
        print(f"{part:8} {games} games  {name:11} {figures}", flush=True)


def timed(function, view):
    start = time.process_time()
    result = function(view, Random(len(view.history)))
    return result, 1000 * (time.process_time() - start)


def thinking(options):
    rng = Random(options.seed)
    for name, (seats, rules) in LAYOUTS.items():
        times = []
        for number in range(max(round(100 * options.scale), 4)):
            game = State.dealt(tuple(shuffled(PACK, rng)), seats, rules)
            while game.turn is not None:
                view = game.view(game.turn)
                if game.turn == number % seats:
                    move, spent = timed(expert, view)
                    times.append(spent)
                else:
                    move = greedy(view, rng)
                game.apply(move)
        print(f"{name}: {len(times)} moves, mean {fmean(times):.1f} ms, most {max(times):.0f} ms")
    crowded = [card for card in PACK if card.rank < 10]
    for hand in "10S JH QH KH", "10S 10D JH QH", "10S 10H 10D 10C":
        for seats in 2, 4:
            view = position(hand, crowded, seats=seats)
            spent = (
                f"expert {timed(expert, view)[1]:.0f} ms, assess {timed(assess, view)[1]:.0f} ms"
            )
            print(f"{hand} on 36 cards, {seats} seats, {len(view.moves)} moves: {spent}")


def main():
    parts = [*MATCHES, "thinking"]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of {', '.join(parts)}")
    parser.add_argument("--scale", type=float, default=1, help="the share of the games to play")
    parser.add_argument("--seed", default="strength")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"no part is called {min(unknown)}")
    for part in options.parts or parts:
        if part == "thinking":
            thinking(options)
        else:
            strength(part, options)


if __name__ == "__main__":
    main()
