"""Speed and memory, each as a ratio within one run. Linux only, and best on an idle machine.

python -m benchmarks.speed [core] [peers] [engine] [environment] [process] [jobs] [scale] [help] [cluster]

Whole commands are timed, with their start. The peers play other card games of about the same length.
OpenSpiel is written in C++. Its spades is driven from Python, which deals from `legal_actions()` and
reads `observation_tensor()` at each decision. Uno has RLCard's random agents. `scale` plays a million
games, which takes about half an hour, unless the variable GAMES gives another number.
"""

import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter

from benchmarks.core import core
from cardcli import games
from cardcli.cards import PACK
from cardcli.engine.seeds import shuffled
from cardcli.games.koltsina import State, new_game

CARDCLI = str(Path(sys.executable).with_name("cardcli"))
SAMPLER = str(Path("strategies/sampler.py").resolve())
CORES = sorted(os.sched_getaffinity(0))
ECHO = """
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "move":
        print(message["id"], message["view"]["moves"][-1], flush=True)
    elif message["type"] == "hello":
        print("ready", flush=True)
"""


def run(*words, stderr=None):
    """Seconds, and the peak memory of the largest process in MB."""
    started = perf_counter()
    process = subprocess.Popen(list(map(str, words)), stdout=subprocess.DEVNULL, stderr=stderr)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return perf_counter() - started, usage.ru_maxrss / 1024


def match(players, count, *words):
    Path("m.yaml").write_text(json.dumps({"game": "koltsina", "seed": 1, "players": players}))
    return run(CARDCLI, "match", "m.yaml", "--quiet", "--games", count, *words)


def medians(*measures, rounds=5):
    """They take turns, so that a slow spell of the machine's falls on all alike."""
    return map(median, zip(*([each() for each in measures] for _ in range(rounds)), strict=True))


def report(what, ratio, figures):
    print(f"{what:44}{ratio:6.2f} x   {figures}", flush=True)


def spades():
    import pyspiel

    game, rng, decisions, started = pyspiel.load_game("spades"), Random(1), 0, perf_counter()
    for _ in range(4000):
        state = game.new_initial_state()
        while not state.is_terminal():
            if not state.is_chance_node():
                state.observation_tensor()
                decisions += 1
            state.apply_action(rng.choice(state.legal_actions()))
    return decisions / (perf_counter() - started)


def uno():
    import rlcard
    from rlcard.agents.random_agent import RandomAgent

    env = rlcard.make("uno", config={"seed": 1})
    env.set_agents([RandomAgent(env.num_actions)] * env.num_players)
    started = perf_counter()
    for _ in range(600):
        env.run(is_training=True)  # the quicker of its two modes
    return env.timestep / (perf_counter() - started)


def peers():
    os.sched_setaffinity(0, CORES[:1])
    ours, spiel, card = medians(
        lambda: 48 * 15_000 / match(["any.py"] * 2, 15_000, "--in-process")[0], spades, uno
    )
    report(
        "decisions against OpenSpiel's spades",
        ours / spiel,
        f"{ours:,.0f} / {spiel:,.0f} a second",
    )
    report("decisions against RLCard's uno", ours / card, f"{ours:,.0f} / {card:,.0f} a second")


def playouts(start, moves, apply, is_over):
    """Moves a second, in random games from copies of one position."""
    draw, made, started = Random(1).random, 0, perf_counter()
    for _ in range(4000):
        game = start()
        while not is_over(game):
            legal = moves(game)
            apply(game, legal[int(draw() * len(legal))])
            made += 1
    return made / (perf_counter() - started)


def engine():
    import pyspiel

    os.sched_setaffinity(0, CORES[:1])
    theirs, kind, rng = pyspiel.load_game("spades").new_initial_state(), pyspiel.State, Random(1)
    while theirs.is_chance_node():
        theirs.apply_action(rng.choice(theirs.legal_actions()))
    game = new_game(1)
    ours, spiel = medians(
        lambda: playouts(game.copy, State.moves, State.apply, lambda game: game.turn is None),
        lambda: playouts(theirs.clone, kind.legal_actions, kind.apply_action, kind.is_terminal),
        rounds=9,
    )
    report(
        "moves and apply against OpenSpiel's spades",
        ours / spiel,
        f"{ours:,.0f} / {spiel:,.0f} moves a second",
    )


def steps(table):
    import numpy

    rng, made, started = Random(1), 0, perf_counter()
    table.reset(seed=1)
    while made < 15_000:
        for _ in table.agent_iter():
            seen, _, over, _, _ = table.last()
            table.step(None if over else rng.choice(numpy.flatnonzero(seen["action_mask"] == 1)))
            made += not over
        table.reset()
    return made / (perf_counter() - started)


def environment():
    from pettingzoo.classic import texas_holdem_v4

    from cardcli.pettingzoo import env

    os.sched_setaffinity(0, CORES[:1])
    ours, poker = medians(lambda: steps(env("koltsina")), lambda: steps(texas_holdem_v4.env()))
    report("steps against texas_holdem_v4", ours / poker, f"{ours:,.0f} / {poker:,.0f} a second")


def round_trips():
    """The same messages to the same program, with no game behind them."""
    game, rng, messages = games.find("koltsina")(), Random(1), []
    for _ in range(20):
        state, _ = game.start("ab", lambda _: tuple(shuffled(PACK, rng)))
        while state.turn is not None:
            view = state.view(state.turn)
            messages.append({"type": "move", "id": 1, "view": json.loads(view.to_json())})
            state.apply(view.moves[-1])
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "echo.py"], **pipes) as echo:
        started = perf_counter()
        for message in messages * 30:
            echo.stdin.write(json.dumps(message).encode() + b"\n")
            echo.stdin.flush()
            echo.stdout.readline()
        return 30 * len(messages) / (perf_counter() - started)


def process():
    os.sched_setaffinity(0, CORES[:1])

    def rate(player, *words):
        return lambda: 48 * 1500 / match([player] * 2, 1500, "--jobs", 1, *words)[0]

    program, strategy, bare = medians(
        rate({"command": [sys.executable, "echo.py"]}),
        rate("last.py"),
        round_trips,
        rounds=3,
    )
    for what, ours in ("a program", program), ("a strategy file", strategy):
        report(
            f"{what} against a bare round trip",
            ours / bare,
            f"{ours:,.0f} / {bare:,.0f} a second",
        )


def jobs():
    for what, players, count in (("samplers", [SAMPLER, "greedy"], 120),):
        one, two = medians(
            *(lambda n=n, p=players, c=count: match(p, c, "--jobs", n)[0] for n in (1, 2)), rounds=3
        )
        report(f"--jobs 2 against --jobs 1, {what}", one / two, f"{one:.1f} / {two:.1f} s")


def scale():
    most = int(os.environ.get("GAMES", 1_000_000))
    found, players = [], ["random"] * 25
    for count in most // 10, most:
        record, games = f"{count}.jsonl", count // 300
        recorded = ["--format", "csv", "--record", record]
        found.append(
            {
                "match": match(players, games + games % 2, *recorded),
                "report": run(CARDCLI, "report", record, "--format", "csv"),
                "--html": run(CARDCLI, "report", record, "--html", "p.html", "--show", "standings"),
                "--resume": match(players, games + games % 2, *recorded, "--resume"),
                "--reuse": match(players, games + games % 2, "--format", "csv", "--reuse", record),
            }
        )
        os.remove(record)
    for what, (seconds, peak) in found[0].items():
        longer, higher = found[1][what]
        report(
            f"ten times the games, {what}: time",
            longer / seconds,
            f"{longer:.0f} / {seconds:.1f} s",
        )
        report(
            f"ten times the games, {what}: memory",
            higher / peak,
            f"{higher:.1f} / {peak:.1f} MB",
        )


def help():
    ours, click = medians(
        lambda: run(CARDCLI, "--help")[0],
        lambda: run(sys.executable, "-c", "import click")[0],
        rounds=41,
    )
    report(
        "--help against `import click`",
        ours / click,
        f"{ours * 1000:.0f} / {click * 1000:.0f} ms",
    )


def cluster():
    from distributed import LocalCluster

    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as dask:
        there = ["--cluster", dask.scheduler_address]
        local, far = medians(
            *(
                lambda w=words: match([SAMPLER, "greedy"], 500, *w)[0]
                for words in (["--jobs", 2], there)
            ),
            rounds=1,
        )
        report(
            "two Dask workers against --jobs 2",
            local / far,
            f"{local:.1f} / {far:.1f} s",
        )

        def client_seconds(players, count):
            before = os.times().children_user + os.times().children_system
            match(
                players,
                count,
                *there,
                "--in-process",
                "--format",
                "csv",
                "--record",
                f"{players[0]}{count}.jsonl",
            )
            return os.times().children_user + os.times().children_system - before

        # A game of naps fills a task by itself, and random files fill one with 500 games.
        base = client_seconds(["nap.py", "greedy"], 2)
        task = (client_seconds(["nap.py", "greedy"], 102) - base) / 100
        row = (client_seconds(["any.py"] * 2, 50_000) - base - 100 * task) / 50_000
        print(f"the client spends {task * 1000:.1f} ms on a task and {row * 1e6:.0f} us on a game")


if __name__ == "__main__":
    parts = {
        part.__name__: part
        for part in (core, peers, engine, environment, process, jobs, help, cluster, scale)
    }
    for unusual in "PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED":
        os.environ.pop(unusual, None)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        head = "import time\ndef choose(view, rng):\n    "
        Path("any.py").write_text(head + "return rng.choice(view.moves)\n")
        Path("last.py").write_text(head + "return view.moves[-1]\n")
        Path("nap.py").write_text(head + "return time.sleep(0.017) or view.moves[-1]\n")
        Path("echo.py").write_text(ECHO)
        for name in sys.argv[1:] or parts:
            os.sched_setaffinity(0, CORES[:2])
            # A command's peak memory includes its parent's, so no part may leave its imports here.
            part = multiprocessing.get_context("fork").Process(target=parts[name])
            part.start()
            part.join()
            assert part.exitcode == 0
