"""For a bot's author: `grid`, `--show gaps`, and a strategy's clock."""

import math
import re
from collections import defaultdict
from random import Random
from statistics import fmean, stdev

import pytest

from benchmarks.gaps import pool, ruled_out, with_names_shuffled
from cardcli import move_time, run_match
from tests.support import ROOT, cardcli, in_terminal, match_file, record_lines, rows, write

BOT = "def choose(view, rng, place=0, other=None, more=1):\n    return view.moves[place % len(view.moves)]\n"


def entered(*players):
    cardcli("match", match_file(players, against=["greedy"], games=1), "--record", "r.jsonl")
    return {each["name"]: each["params"] for each in record_lines("r.jsonl")[0]["players"][:-1]}


def test_a_grid_enters_each_combination_under_its_values():
    for name in "bot.py", "more/a.py", "more/b.py":
        write(name, BOT)
    assert entered(
        {
            "strategy": "bot.py",
            "params": {"place": 5, "more": 2},
            "grid": {"place": [0, -1], "other": ["x", [1, 2]]},
        },
        {"strategy": "more/*.py:more=3", "grid": {"place": [1]}},
        {"name": "mine", "strategy": "expert", "grid": {"effort": [1, 2]}},
    ) == {
        "bot:place=0,other=x": {"place": 0, "more": 2, "other": "x"},
        "bot:place=0,other=[1,2]": {"place": 0, "more": 2, "other": [1, 2]},
        "bot:place=-1,other=x": {"place": -1, "more": 2, "other": "x"},
        "bot:place=-1,other=[1,2]": {"place": -1, "more": 2, "other": [1, 2]},
        "a:more=3,place=1": {"more": 3, "place": 1},
        "b:more=3,place=1": {"more": 3, "place": 1},
        "mine:effort=1": {"effort": 1},
        "mine:effort=2": {"effort": 2},
    }


def test_a_grids_values_reach_a_function_as_they_were_given():
    seen = set()

    def bot(view, rng, pair, most):
        seen.add((pair, most))
        return view.moves[0]

    entry = {"strategy": bot, "params": {"most": math.inf}, "grid": {"pair": [(1, 2), (3, 4)]}}
    list(run_match({"game": "koltsina", "players": [entry], "games": 1, "seed": 1}))
    assert seen == {((1, 2), math.inf), ((3, 4), math.inf)}


@pytest.mark.parametrize(
    ("grid", "complaint"),
    [
        ({"place": 1}, "`place` in `grid` must be a list"),
        ({"place": []}, "has no value"),
        ({"place": [1, 1]}, "a value twice"),
        ([1, 2], "`grid` must be `key: value` pairs"),
        ({"plaec": [1]}, "did you mean `place`"),
        ({key: list(range(99)) for key in "abcdefgh"}, "over the limit of 256"),
    ],
)
def test_a_bad_grid(grid, complaint):
    file = match_file([{"strategy": write("bot.py", BOT), "grid": grid}, "greedy"])
    assert complaint in cardcli("match", file, code=2).stderr


def test_gaps_are_paired_by_deal():
    entry = {"strategy": write("bot.py", BOT), "grid": {"place": [0, -1], "more": [1, 2]}}
    file = match_file([entry, "easy"], against=["greedy"], rng="deal", games=60)
    by_deal = defaultdict(lambda: [0] * 30)
    for row in rows("match", file, "--record", "r.jsonl"):
        by_deal[row["player"]][row["deal"] - 1] += row["score"] / 2
    leader, *others = gaps = rows("report", "r.jsonl", "--show", "gaps")
    assert gaps == rows("match", file, "--show", "gaps") and len(gaps) == 5
    assert leader == {
        "player": rows("report", "r.jsonl", "--show", "standings")[0]["player"],
        "gap": 0,
        "gap_low": 0,
        "gap_high": 0,
    }
    for row in others:
        pairs = [
            a - b for a, b in zip(by_deal[row["player"]], by_deal[leader["player"]], strict=True)
        ]
        half = 2.3638 * stdev(pairs) / math.sqrt(30)  # Student's t with 29 degrees, at 5% / 4
        expected = fmean(pairs), fmean(pairs) - half, fmean(pairs) + half
        assert list(row.values())[1:] == pytest.approx(expected, abs=2e-4)
    with in_terminal("report", "r.jsonl", "--show", "gaps") as screen:
        screen.expect("leads.*ruled out")
    assert rows("match", file, "--games", 18, "--show", "gaps")[1]["gap_low"] is None


def test_among_equals_the_best_is_seldom_ruled_out():
    deals, rng = pool({"spade": [0, 1, 2], "good": [0, 4]}, 60), Random(1)
    best = deals[0][0][0]
    assert ruled_out(lambda: with_names_shuffled(rng.choice(deals), rng), best, 20, 400) < 0.06


@pytest.mark.parametrize(
    ("options", "told"),
    [([], "5.0"), (["--move-time", "2s", "--in-process"], "2.0"), (["--move-time", "off"], "None")],
)
def test_a_strategy_knows_its_limit(options, told):
    bot = "import cardcli\nAT_LOAD = cardcli.move_time()\n"
    bot += "def choose(view, rng):\n    print('limit', AT_LOAD, cardcli.move_time())\n    return view.moves[0]"
    said = cardcli("match", match_file([write("bot.py", bot), "greedy"], games=1), *options).stderr
    assert said.count(f"limit {told} {told}") == 24


def test_a_function_knows_its_limit_only_while_it_plays():
    seen = set()
    players = [lambda view, rng: seen.add(move_time()) or view.moves[0], "greedy"]
    list(run_match({"game": "koltsina", "players": players, "games": 1, "seed": 1}, move_time=3))
    assert (seen, move_time()) == ({3}, None)


def test_the_monte_carlo_example_stays_within_its_time():
    bot = f"{ROOT}/strategies/monte_carlo.py:guesses=1000000"
    file = match_file([bot, "greedy"], games=1, move_time="600ms", seats=4)
    cardcli("match", file, "--strict")


def test_check_names_the_clock_as_the_cause():
    write(
        "bot.py",
        "import time\nchoose = lambda view, rng: view.moves[time.monotonic_ns() // 1000 % len(view.moves)]",
    )
    said = cardcli("check", "koltsina", "bot.py", "--games", 1, code=3).stdout
    assert "It reads the clock (`monotonic`)" in " ".join(said.split())


def test_a_clock_in_the_code_does_not_hide_a_bot_that_remembers():
    write(
        "bot.py",
        "import itertools, time\nn, began = itertools.count(), time.time()\n"
        "choose = lambda view, rng: view.moves[next(n) % len(view.moves)]",
    )
    found = rows("check", "koltsina", "bot.py", "--games", 1, "--players", 2, code=3)
    assert [row["result"] for row in found[-2:]] == ["ok", "failed"]
    assert "Keep nothing from game to game" in found[-1]["detail"]


def test_nobody_is_ruled_out_by_games_against_other_opponents():
    file = match_file(["greedy", "easy", "random"], schedule="gauntlet", games=40)
    done = cardcli("match", file, "--show", "gaps", "--format", "csv")
    assert [line.endswith(",,") for line in done.stdout.splitlines()[2:]] == [True, True]
    assert "with `against`" in done.stderr


def test_a_grid_names_a_missing_file_once():
    file = match_file([{"strategy": "none.py", "grid": {"x": [1, 2, 3]}}, "greedy"])
    assert len(re.findall(r"(?m)^.*none\.py", cardcli("match", file, code=2).stderr)) == 1


def test_a_grid_cannot_contradict_the_name_of_its_strategy():
    write("bot.py", BOT)
    file = match_file([{"strategy": "bot.py:place=3", "grid": {"place": [0, 1]}}, "greedy"])
    assert "`place` is in both" in cardcli("match", file, code=2).stderr
