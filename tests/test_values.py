"""A value reaches a bot or a run as it was given, or a warning says that it does not."""

import math
import shutil
import subprocess
import sys
from fractions import Fraction
from http import HTTPStatus
from pathlib import Path

import numpy
import pytest

import cardcli as api
from tests.support import ROOT, cardcli, match_file, record_lines, write

SHOWS = """
def choose(view, rng, **params):
    open("params", "w").write(repr(params))
    return view.moves[0]
"""
MATCH = {"game": "koltsina", "games": 2, "seed": 1, "players": ["greedy", "random"]}


def played(players, **options):
    return list(api.run_match(MATCH | {"players": [*players, "greedy"]}, jobs=1, **options))


@pytest.mark.parametrize("in_process", [False, True])
def test_params_from_python_reach_a_file_and_a_function_as_given(in_process):
    params = {"worth": {2: 5, 10: 3}, "most": math.inf, "pair": (1, "1"), "word": "true"}
    got = []

    def function(view, rng, **params):
        got.append(params)
        return view.moves[0]

    played([{"strategy": write("shows.py", SHOWS), "params": params}], in_process=in_process)
    played([{"strategy": function, "params": params}])
    assert Path("params").read_text() == repr(got[0]) == repr(params)


def test_a_path_arrives_as_text_and_a_numpy_number_as_a_plain_one():
    params = {"model": Path("w.npy"), "rate": numpy.float32(0.5), "by": {HTTPStatus.OK: 1}}
    played([{"strategy": write("shows.py", SHOWS), "params": params}])
    assert Path("params").read_text() == repr({"model": "w.npy", "rate": 0.5, "by": {200: 1}})


def test_options_take_any_kind_of_number_or_path():
    options = {"alpha": Fraction(1, 20), "max_games": numpy.float32(4), "record": b"r.jsonl"}
    assert api.compare("koltsina", "greedy", "random", **options)["games"] == 4
    assert len(record_lines("r.jsonl")) == 5
    with pytest.raises(ValueError, match="whole rows"):
        api.standings([None, *played(["random"], strict="")])


def test_a_refused_resume_leaves_the_earlier_run_going():
    match = MATCH | {"players": [lambda view, rng: view.moves[0], "greedy"]}
    next(earlier := api.run_match(match, record="r.jsonl"))
    with pytest.raises(ValueError, match="cannot take a function"):
        api.run_match(match, record="r.jsonl", resume=True)
    assert len(list(earlier)) == 3


@pytest.mark.parametrize(
    ("typed", "value", "warning"),
    [
        ("! 12", "12", ""),
        ("!!str 12", "12", ""),
        ("!!float 1", 1.0, ""),
        ('!!int "7"', 7, ""),
        ("!!int seven", "seven", "the tag !!int does not fit"),
        ("{'2': 5}", {"2": 5}, ""),
        ("{2: 5}", {"2": 5}, '2 is "2" there'),
    ],
)
def test_params_in_a_match_file(typed, value, warning):
    write("shows.py", SHOWS)
    players = f"[greedy, {{strategy: shows.py, params: {{a: {typed}}}}}]"
    write("m.yaml", f"game: koltsina\ngames: 2\nseed: 1\nplayers: {players}\n")
    said = cardcli("match", "m.yaml", "--quiet").stderr
    assert Path("params").read_text() == repr({"a": value})
    assert warning in said if warning else "m.yaml" not in said


@pytest.mark.parametrize(("given", "meant"), [("no", False), (0, False), ("yes", True), (1, True)])
def test_a_switch_means_what_it_says(given, meant):
    played(["random"], in_process=given, record="r.jsonl")
    assert record_lines("r.jsonl")[0].get("in_process", False) is meant


def test_every_count_takes_a_thousands_separator():
    words = "compare", "koltsina", "expert:effort=1", "random", "--seed", 1, "--max-games"
    assert cardcli(*words, "1,000").stdout == cardcli(*words, 1000).stdout


def test_an_option_changes_only_the_house_rules_that_it_names():
    file = match_file(MATCH["players"], rules={"must_capture": True, "teams": True})
    cardcli("match", file, "--rule", "teams=no", "--record", "r.jsonl")
    rules = record_lines("r.jsonl")[0]["rules"]
    assert (rules["must_capture"], rules["teams"]) == (True, False)


def test_a_function_gets_logs_and_forfeits_as_a_file_does(capsys):
    def leaves(view, rng):
        print("goodbye")
        sys.exit(3)

    faults = [row["fault"] for row in played([leaves], logs="logs") if row["player"] == "leaves"]
    assert faults == ["crash"] * 2
    assert Path("logs/leaves.log").read_text().count("  goodbye\n") == 2
    assert capsys.readouterr().out == ""


def test_standings_tells_a_third_game_from_the_others():
    shutil.copytree(ROOT / "cardcli", "cardcli", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(ROOT / "tests/samples/highcard", "cardcli/games/highcard")
    script = """
import cardcli, json, subprocess, sys
for game in "highcard", "koltsina", "schtoss":
    players = ["random", "bad.py"]
    rows = list(cardcli.run_match({"game": game, "players": players, "seed": 1}, record=game))
    words = [sys.executable, "-m", "cardcli", "report", game, "--show=standings", "--format=json"]
    assert cardcli.standings(rows) == json.loads(subprocess.check_output(words)), game
    assert cardcli.standings(rows) == cardcli.standings(rows, game=game)
"""
    write("bad.py", "choose = lambda view, rng: view.moves[0] if rng.random() < 0.9 else 'no'")
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
