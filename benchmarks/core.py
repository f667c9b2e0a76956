"""The speed of Koltsina's core, compiled and not, against release 29a770f and OpenSpiel.

`make benchmark ONLY=core` runs it. It needs the repository's history, and a compiled install.
Each contestant is a process of its own, which runs this file. They take turns on one core.
"""

import json
import os
import runpy
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from random import Random
from statistics import median
from time import process_time

import cardcli
from cardcli.games.koltsina import new_game

RELEASE = "29a770f"
ROOT = Path(__file__).resolve().parents[1]
TABLES = {"two seats": (2, False), "four seats": (4, False), "teams": (4, True)}
ROUNDS = 9


def greedy_turns(seed, table):
    """Yield each view of a game between `greedy` players, with the move that was made."""
    seats, teams = TABLES[table]
    game, rng = new_game(seed, seats, {"teams": teams}), Random(seed)
    greedy = cardcli.robot("koltsina", "greedy")
    while game.turn is not None:
        view = game.view(game.turn)
        move = greedy(view, rng)
        yield view, move
        game.apply(move)


def seconds(work, items):
    items = list(items)
    started = process_time()
    for item in items:
        work(*item)
    return process_time() - started


def measure(seed):
    """Return the seconds that each piece of work takes. No deal comes twice, so no cache knows it."""
    try:
        from cardcli.games.koltsina.judging.judgement import judge_move
    except ImportError:
        from cardcli.games.koltsina.coach.judgement import judge_move  # as in the release

    expert, rng, found = cardcli.robot("koltsina", "expert"), Random(seed), {}
    for table in TABLES:
        turns = [turn for game in range(2) for turn in greedy_turns(f"{seed} {game}", table)]
        found[f"expert, {table}"] = seconds(lambda view, _: expert(view, rng), turns)
        decisions = [turn for turn in turns[:48] if len(turn[0].moves) > 1]
        found[f"review, {table}"] = seconds(judge_move, decisions)
    for policy in "random", "greedy":
        games = [(new_game(f"{seed} {policy} {number}"), rng, policy) for number in range(2000)]
        found[f"{policy} playouts"] = seconds(type(games[0][0]).playout, games)
    searcher = runpy.run_path(str(ROOT / "strategies" / "monte_carlo.py"))["choose"]
    found["monte_carlo.py"] = seconds(
        lambda view, _: searcher(view, rng, guesses=30), greedy_turns(seed, "two seats")
    )
    return found


def spades():
    """Return OpenSpiel's seconds for as many random moves as 2,000 games of Koltsina have."""
    import pyspiel

    dealt, rng = pyspiel.load_game("spades").new_initial_state(), Random(1)
    while dealt.is_chance_node():
        dealt.apply_action(rng.choice(dealt.legal_actions()))
    draw, made, started = rng.random, 0, process_time()
    while made < 48 * 2000:
        game = dealt.clone()
        while not game.is_terminal():
            legal = game.legal_actions()
            game.apply_action(legal[int(draw() * len(legal))])
            made += 1
    return (process_time() - started) * 48 * 2000 / made


@contextmanager
def released_copy():
    """Yield a folder that holds the release's package."""
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "-C", ROOT, "archive", RELEASE, "cardcli"])
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        yield folder


def contestant(folder):
    """Start this file on the copy of cardcli in a folder. Return a function that asks it to measure."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    env = os.environ | {"PYTHONPATH": str(folder)}
    process = subprocess.Popen([sys.executable, "-P", __file__], env=env, **pipes)

    def ask(seed):
        print(seed, file=process.stdin, flush=True)
        found = json.loads(process.stdout.readline())
        for work in "expert", "review":
            found[f"{work}, all three"] = sum(found[f"{work}, {table}"] for table in TABLES)
        return found

    ask("warm")
    return ask


def core():
    assert cardcli.compiled(), "the core is not compiled here, so half of this cannot be measured"
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    with released_copy() as release, tempfile.TemporaryDirectory() as plain:
        shutil.copytree(
            ROOT / "cardcli", Path(plain, "cardcli"), ignore=shutil.ignore_patterns("built.*")
        )
        asks = [contestant(folder) for folder in (release, ROOT, plain)]
        rounds = [[*(ask(seed) for ask in asks), spades()] for seed in range(ROUNDS)]
    print(f"{'against ' + RELEASE:44}compiled   not compiled")
    for work in sorted(rounds[0][0]):
        fast, slow = (
            median(each[0][work] / each[kind][work] for each in rounds) for kind in (1, 2)
        )
        print(f"{work:44}{fast:6.2f} x   {slow:6.2f} x")
    fast, slow = (
        median(each[3] / each[kind]["random playouts"] for each in rounds) for kind in (1, 2)
    )
    print(f"{'random playouts against spades':44}{fast:6.2f} x   {slow:6.2f} x", flush=True)


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(measure(line.strip())), flush=True)
