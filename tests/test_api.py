import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import numpy
import numpy as np
import pytest

import cardcli
from cardcli.api import run_match
from cardcli.games import koltsina, schtoss
from tests.support import ENV, ROOT, SAMPLES, match_file, record_lines, rows, write
from tests.support.games import TABLES
from tests.support.matches import MATCH, against_greedy


@pytest.mark.slow
def test_the_manuals_code_runs():
    page = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    script = "".join(block for block in blocks if not block.startswith("# "))  # those need torch
    # On stdin, as in a notebook, no other process can import its functions.
    done = subprocess.run([sys.executable], input=script, capture_output=True, text=True, env=ENV)
    assert (done.returncode, done.stderr) == (0, "")
    assert re.findall(r"'verdict': '(\w+)'", done.stdout) in (
        ["stronger", "stronger"],
        ["stronger", "equal"],
    )
    assert re.search(
        r"\{'spade': \d\S+, 'good': \d", done.stdout
    )  # the search finds both worth having


def test_importing_loads_nothing():
    code = "import sys, cardcli; print([name for name in sys.modules if 'cardcli.' in name])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


@pytest.mark.parametrize(("seats", "rules"), TABLES)
def test_a_new_game_and_a_record_agree_with_the_match(seats, rules):
    match = {"game": "koltsina", "players": ["greedy", "random"], "seats": seats, "rules": rules}
    list(cardcli.run_match(match, seed=7, games=2, record="r.jsonl", jobs=1))
    first, second = cardcli.read_record("r.jsonl")
    game = koltsina.new_game(7, seats, rules)
    for view, played in first.turns():
        assert view == game.view(game.turn)
        game.apply(played)
    assert (isinstance(game, koltsina.State), tuple(game.scores())) == (True, first.scores)
    assert (second.number, second.deal, second.faults) == (2, 1, (None,) * seats)


def test_a_schtoss_record_has_turns_too():
    game = next(cardcli.read_record(SAMPLES / "schtoss-v1.jsonl"))
    moves = [[view.seat, str(played)] for view, played in game.turns()]
    assert moves == record_lines(SAMPLES / "schtoss-v1.jsonl")[1]["moves"]


def test_a_function_plays_as_its_built_in_does():
    def played(first):
        match = {"game": "koltsina", "players": [{"name": "a", "strategy": first}, "random"]}
        return list(cardcli.run_match(match, games=2, seed=1))

    assert played(cardcli.robot("koltsina", "expert", effort=1)) == played("expert:effort=1")
    assert cardcli.robot("schtoss", "house")(None, None) == schtoss.Move("accept")
    for name, params in ("expert", {"effort": 0}), ("greedy", {"x": 1}), ("human", {}):
        with pytest.raises(ValueError, match=name):
            cardcli.robot("koltsina", name, **params)


def test_logs_work_beside_a_function():
    write("loud.py", "choose = lambda view, rng: print('hm') or view.moves[0]")
    match = {
        "game": "koltsina",
        "players": ["loud.py", lambda view, rng: view.moves[0]],
        "games": 1,
    }
    list(cardcli.run_match(match, logs="logs"))
    assert Path("logs/loud.log").read_text().count("hm") == 24


def test_a_function_forfeits_as_any_bot_and_is_never_resumed(capfd):
    players = [lambda view, rng: np.array(view.hand)[0], lambda view, rng: 1 / 0]
    match = {"game": "koltsina", "players": players, "games": 1}
    found = [(row["player"], row["fault"]) for row in cardcli.run_match(match, record="r.jsonl")]
    assert found == [("<lambda>", "illegal"), ("<lambda>-2", "crash")]
    assert "numpy turns a card into a bare number" in capfd.readouterr().err
    for option in {"record": "r.jsonl", "resume": True}, {"cluster": "local"}:
        with pytest.raises(ValueError, match="function"):
            list(cardcli.run_match(match, **option))


def test_compare_gives_the_commands_row():
    expected = rows("compare", "koltsina", "greedy", "random", "--seed", 1, "--players", 4)
    assert [cardcli.compare("koltsina", "greedy", "random", seed=1, seats=4)] == expected


def test_options_take_any_kind_of_number_or_path():
    options = {"alpha": Fraction(1, 20), "max_games": numpy.float32(4), "record": b"r.jsonl"}
    assert cardcli.compare("koltsina", "greedy", "random", **options)["games"] == 4
    assert len(record_lines("r.jsonl")) == 5
    with pytest.raises(ValueError, match="whole rows"):
        cardcli.standings([None, *against_greedy(["random"], strict="")])


def test_a_refused_resume_leaves_the_earlier_run_going():
    match = MATCH | {"players": [lambda view, rng: view.moves[0], "greedy"]}
    next(earlier := cardcli.run_match(match, record="r.jsonl"))
    with pytest.raises(ValueError, match="cannot take a function"):
        cardcli.run_match(match, record="r.jsonl", resume=True)
    assert len(list(earlier)) == 3


def test_a_function_gets_logs_and_forfeits_as_a_file_does(capsys):
    def leaves(view, rng):
        print("goodbye")
        sys.exit(3)

    faults = [
        row["fault"] for row in against_greedy([leaves], logs="logs") if row["player"] == "leaves"
    ]
    assert faults == ["crash"] * 2
    assert Path("logs/leaves.log").read_text().count("  goodbye\n") == 2
    assert capsys.readouterr().out == ""


def test_an_interrupted_loop_can_be_resumed_though_it_is_still_held():
    file = match_file(["greedy", "random"], games=2000)
    next(held := run_match(file, record="r.jsonl", jobs=1))
    assert len(list(run_match(file, record="r.jsonl", resume=True, jobs=1))) == 4000
    with pytest.raises(RuntimeError, match=r"a later one took r\.jsonl"):
        list(held)


def test_run_match():
    path = match_file(["greedy", "random"])
    assert list(run_match(path, games=2, seed=9, jobs=1)) == rows(
        "match", path, "--games", 2, "--seed", 9
    )
    with pytest.raises(ValueError, match="cannot be a setting"):
        run_match({"game": "koltsina", "players": [object()]})
    with pytest.raises(ValueError, match="did you mean `games`"):
        run_match(path, gams=2)
