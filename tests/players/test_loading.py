"""A strategy loads as Python would load it, in a process that holds no secret."""

import os
import sys

import pytest

from tests.support import ENV, cardcli, match_file, program, write

LAST = "def choose(view, rng):\n    return view.moves[-1]\n"


def plays(*players, words=(), env=(), **keys):
    return cardcli("match", match_file([*players, "greedy"], **keys), "--strict", *words, env=env)


def test_its_pickles_and_spawn_pools_work():
    write(
        "my-bot.py",
        """
        import multiprocessing, pathlib, pickle
        class Table: pass
        def double(x): return 2 * x
        def choose(view, rng):
            if not view.history:
                cache = pathlib.Path("cache")
                if not cache.exists(): cache.write_bytes(pickle.dumps(Table()))
                assert isinstance(pickle.loads(cache.read_bytes()), Table) and __name__ == "my-bot"
                with multiprocessing.get_context("spawn").Pool(1) as pool:
                    assert pool.map(double, [4]) == [8]
            return view.moves[0]
        """,
    )
    assert plays("my-bot.py", games=1).stdout == plays("my-bot.py", games=1).stdout


@pytest.mark.parametrize("words", [[], ["--in-process"]])
def test_its_real_folder_comes_first_but_replaces_no_standard_module(words):
    write("elsewhere/helper.py", "raise ImportError")
    write("v3/helper.py", "import os\nassert os.environ['PYTHONHASHSEED'] == '0'")
    write("v3/colorsys.py", "raise ImportError")
    write("v3/random.py", f"import colorsys, helper, random\nrandom.random()\n{LAST}")
    os.symlink("v3/random.py", "ada.py")
    assert "ada" in plays("ada.py", words=words, env={"PYTHONPATH": "elsewhere"}).stdout


def test_an_edit_during_a_run_changes_nothing():
    write("helper.py", "PLACE = 0\n")
    write(
        "bot.py",
        """
        import os
        def choose(view, rng):
            open("bot.py", "w").write("(")
            if os.path.exists("helper.py"): os.remove("helper.py")
            from helper import PLACE
            return view.moves[PLACE] if view.stock else None
        """,
    )
    said = cardcli("match", match_file(["bot.py", "greedy"])).stderr
    assert "bot had 4 forfeits: 4 illegal" in said


def test_its_process_holds_no_hidden_card_and_no_seed():
    write(
        "spy.py",
        """
        import gc, os, sys
        def choose(view, rng):
            gc.unfreeze()
            things = gc.get_objects()
            assert not [each for each in things if type(each).__name__ in ("State", "Match")]
            texts = [part for each in things for part in gc.get_referents(each) if type(part) is str]
            assert not [text for text in [*texts, *os.environ.values(), *sys.argv] if text[::-1] == "terces-pot"]
            return "nothing found"
        """,
    )
    match_file(["spy.py", "greedy"], seed="top-secret", games=2)
    assert "it played `nothing found`" in cardcli("match", "match.yaml").stderr
    assert "AssertionError" in cardcli("match", "match.yaml", "--in-process").stderr


def test_two_bots_that_change_folder_each_read_their_own_file():
    for name in "ann", "bob":
        write(f"{name}/name.txt", name)
        head = "import os\nos.chdir(os.path.dirname(__file__))\n"
        write(f"{name}/bot.py", f"{head}{LAST[:-1]} if open('name.txt').read() == {name!r} else 0")
    assert "ann" in plays("*/bot.py").stdout


@pytest.mark.parametrize(
    ("first_line", "complaint"),
    [
        ("#!/bin/sh\r", "CRLF"),
        ("#!/usr/bin/env sh\r", "CRLF"),
        ("#!/no/such/sh", "interpreter /no/such/sh"),
        ("#!/usr/bin/env no-such-sh", "interpreter no-such-sh"),
    ],
)
def test_a_script_that_cannot_start_is_told_why(first_line, complaint):
    write("engine", f"{first_line}\necho ready\n").chmod(0o755)
    assert complaint in cardcli("match", match_file(["cmd:./engine"]), code=2).stderr


@pytest.mark.parametrize(("how", "advice"), [("end='', flush=True", "no newline"), ("", "flush")])
def test_an_answer_that_never_arrives_is_told_why(how, advice):
    program("bot", f"print(message['id'], view['moves'][0], {how})")
    words = [f"cmd:{sys.executable} bot.py", "--move-time", "200ms"]
    assert advice in " ".join(cardcli("check", "koltsina", *words, code=3).stdout.split())


def test_a_commands_paths_follow_the_rules_of_a_strategys():
    program("bot", "answer()")
    write("engine", f'#!/bin/sh\nexec {sys.executable} "${{1:-bot.py}}"\n').chmod(0o755)
    env = {"HOME": os.getcwd(), "PATH": f".:{ENV['PATH']}"}
    write("far/home.yaml", "game: koltsina\nplayers: [{command: ~/engine ~/bot.py}]\n")
    assert "bot" in cardcli("match", "far/home.yaml", "--strict", env=env).stdout
    write("far/here.yaml", "game: koltsina\nplayers: [{command: engine}]\n")
    assert "not found" in cardcli("match", "far/here.yaml", env=env, code=2).stderr
    cardcli("play", "koltsina", "--humans", 0, "--robot", "cmd:engine", env=env)
