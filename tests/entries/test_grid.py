import math
import re

import pytest

from cardcli import run_match
from tests.support import cardcli, match_file, record_lines, write
from tests.support.bots import BY_PLACE


def entered(*players):
    cardcli("match", match_file(players, against=["greedy"], games=1), "--record", "r.jsonl")
    return {each["name"]: each["params"] for each in record_lines("r.jsonl")[0]["players"][:-1]}


def test_a_grid_enters_each_combination_under_its_values():
    for name in "bot.py", "more/a.py", "more/b.py":
        write(name, BY_PLACE)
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
    file = match_file([{"strategy": write("bot.py", BY_PLACE), "grid": grid}, "greedy"])
    assert complaint in cardcli("match", file, code=2).stderr


def test_a_grid_names_a_missing_file_once():
    file = match_file([{"strategy": "none.py", "grid": {"x": [1, 2, 3]}}, "greedy"])
    assert len(re.findall(r"(?m)^.*none\.py", cardcli("match", file, code=2).stderr)) == 1


def test_a_grid_cannot_contradict_the_name_of_its_strategy():
    write("bot.py", BY_PLACE)
    file = match_file([{"strategy": "bot.py:place=3", "grid": {"place": [0, 1]}}, "greedy"])
    assert "`place` is in both" in cardcli("match", file, code=2).stderr
