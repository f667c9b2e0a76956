"""The Python API, and the manual's page on it."""

import csv
import io
import re
import subprocess
import sys
from pathlib import Path
from random import Random

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import cardcli
from cardcli.cards import PACK
from cardcli.games import koltsina, schtoss
from cardcli.pettingzoo import env
from cardcli.pettingzoo.encoding import move, observe
from tests import support
from tests.support import ENV, ROOT, SAMPLES, match_file, record_lines, rows, write

TABLES = [(2, None), (4, None), (4, {"teams": True})]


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


def test_cards_may_be_text():
    view = koltsina.position("7H 2S", ["3C", "4D"], piles=["KS", "KH"], seat=1, last_capturer=0)
    assert (view.hand_sizes, str(view.piles), view.last_capturer) == ((1, 2), "((KH,), (KS,))", 0)
    for held in "as", ["AS"]:
        assert str(view.sample(Random(1), hands={0: held}).view(0).hand) == "(AS,)"
    assert koltsina.Move("7h", ["4D", "3C"]) == koltsina.Move("7H", "3C 4D") == view.moves[-1]
    assert schtoss.Move("stake", "7D", 50).card.rank == 7
    with pytest.raises(ValueError, match="numpy"):
        koltsina.Move(np.array(view.hand)[0])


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


def test_compare_gives_the_commands_row():
    expected = rows("compare", "koltsina", "greedy", "random", "--seed", 1, "--players", 4)
    assert [cardcli.compare("koltsina", "greedy", "random", seed=1, seats=4)] == expected


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("seats", "rules"), TABLES)
def test_the_environment(seats, rules):
    api_test(env("koltsina", seats, rules, "ansi"), num_cycles=100)
    seed_test(lambda: env("koltsina", seats, rules), num_cycles=60)
    table, game, rng, rewards = (
        env("koltsina", seats, rules),
        koltsina.new_game(3, seats, rules),
        Random(3),
        [],
    )
    table.reset(seed=3)
    for _ in table.agent_iter():
        seen, reward, over, _, _ = table.last()
        if over:
            rewards.append(reward)
            table.step(None)
            continue
        view = game.view(game.turn)
        other_cards = observe(view.sample(rng).view(game.turn))
        assert all(np.array_equal(seen[key], other_cards[key]) for key in seen)
        table.step(action := rng.choice(np.flatnonzero(seen["action_mask"])))
        game.apply(move(view, action))
    assert rewards == game.scores()


def test_every_legal_move_has_an_action_even_on_a_crowded_table():
    view = koltsina.position("10S 10H JS QS", [*PACK[:36], "JH"])
    seen = observe(view)
    assert sorted(move(view, each) for each in np.flatnonzero(seen["action_mask"])) == list(
        view.moves
    )
    assert list(np.flatnonzero(seen["observation"][:52])) == [36, 37, 40, 44]
    with pytest.raises(ValueError, match="action_mask"):
        move(view, 0)
