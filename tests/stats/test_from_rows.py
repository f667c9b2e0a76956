import csv
import io
import subprocess
import sys

import pytest

import cardcli
from tests import support
from tests.support import match_file, rows, write
from tests.support.plug_ins import install


@pytest.mark.parametrize(
    "keys",
    [
        {"seats": 4},
        {"schedule": "gauntlet"},
        {"against": ["greedy"]},
        {"game": "schtoss", "seats": 3},
    ],
)
def test_standings_from_rows_are_those_of_the_command(keys):
    path = match_file(["random"] * 3, games=8, **keys)
    expected = rows("match", path, "--show", "standings", "--record", "r.jsonl")
    assert cardcli.standings(cardcli.run_match(path)) == expected
    saved = list(
        csv.DictReader(io.StringIO(support.cardcli("report", "r.jsonl", "--format", "csv").stdout))
    )
    assert cardcli.standings(saved) == expected
    with pytest.raises(ValueError, match="lacks a seat"):
        cardcli.standings(saved[1:])


@pytest.mark.slow
def test_standings_tells_a_third_game_from_the_others():
    install()
    script = """
import cardcli, json, subprocess, sys
for game in "highcard", "koltsina", "schtoss":
    players = ["random", "bad.py"]
    rows = list(cardcli.run_match({"game": game, "players": players, "seed": 1}, record=game + ".jsonl"))
    words = [sys.executable, "-m", "cardcli", "report", game + ".jsonl", "--show=standings", "--format=json"]
    assert cardcli.standings(rows) == json.loads(subprocess.check_output(words)), game
    assert cardcli.standings(rows) == cardcli.standings(rows, game=game)
"""
    write("bad.py", "choose = lambda view, rng: view.moves[0] if rng.random() < 0.9 else 'no'")
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
