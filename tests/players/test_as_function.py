"""`cardcli.robot` loads a strategy file into its caller's process."""

import importlib
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import pytest

import cardcli
from cardcli.engine.seeds import seat_seeds
from cardcli.games.koltsina import position
from tests.support import ROOT, write

COUNTS_ITS_TURNS = """
import utils
def choose(view, rng, step=1):
    utils.turns += step
    return view.moves[(utils.turns + rng.randrange(3)) % len(view.moves)]
"""


def answer(path):
    return cardcli.robot("koltsina", path)(None, None)


@pytest.mark.parametrize(
    ("game", "path", "seat"),
    [("koltsina", "a/bot.py:step=2", 0), ("schtoss", ROOT / "strategies/martingale.py", 1)],
)
def test_a_file_makes_the_moves_that_it_makes_in_a_match(game, path, seat):
    write("a/bot.py", COUNTS_ITS_TURNS)
    write("a/utils.py", "turns = 0")
    match = {"game": game, "players": [path, "random"], "games": 1, "seed": 5}
    list(cardcli.run_match(match, record="r.jsonl", jobs=1))
    played = next(cardcli.read_record("r.jsonl"))
    rng = Random(int(seat_seeds("5", 1, len(played.players))[seat], 16))
    choose = cardcli.robot(game, path)
    turns = [(view, str(move)) for view, move in played.turns() if view.seat == seat]
    assert len(turns) > 9
    assert [(view, str(choose(view, rng))) for view, _ in turns] == turns


@pytest.mark.parametrize(
    ("helper", "code"),
    [
        ("utils.py", "import utils\nchoose = lambda view, rng: next(utils.WORDS)"),
        ("utils.py", "def choose(view, rng):\n    import utils\n    return next(utils.WORDS)"),
        ("utils/__init__.py", "from utils import WORDS\nchoose = lambda view, rng: next(WORDS)"),
        ("extra/deep.py", "from extra.deep import WORDS\nchoose = lambda view, rng: next(WORDS)"),
        ("extra.py", "choose = lambda view, rng: next(__import__('ext' + 'ra').WORDS)"),
        (
            "lib/extra.py",
            "import sys\nsys.path.append(__file__.replace('bot.py', 'lib'))\n"
            "def choose(view, rng):\n    import extra\n    return next(extra.WORDS)",
        ),
    ],
)
def test_each_robot_and_its_caller_have_their_own_helpers(helper, code, monkeypatch):
    for name in "a", "b":
        write(f"{name}/bot.py", code)
        write(f"{name}/{helper}", f"WORDS = iter(['{name}1', '{name}2'])")
    write("mine/utils.py", "")
    monkeypatch.syspath_prepend("mine")
    mine = importlib.import_module("utils")
    before = sys.path.copy(), sys.meta_path.copy()
    robots = [cardcli.robot("koltsina", Path(name, "bot.py")) for name in "aba"]
    said = [choose(None, None) for choose in robots * 2]
    assert sys.modules.pop("utils") is mine
    assert said == ["a1", "b1", "a1", "a2", "b2", "a2"]
    assert (sys.path, sys.meta_path) == before
    assert not {"bot", "extra", "extra.deep"} & sys.modules.keys()


def test_threads_do_not_mix_their_helpers():
    code = "import time\ndef choose(view, rng):\n    time.sleep(0.001)\n    import utils\n"
    for name in "ab":
        write(f"{name}/bot.py", code + "    return utils.NAME")
        write(f"{name}/utils.py", f"NAME = {name!r}")
    with ThreadPoolExecutor(4) as pool:
        assert "".join(pool.map(answer, ["a/bot.py", "b/bot.py"] * 10)) == "ab" * 10


def test_a_file_may_load_another_and_is_read_anew_each_time():
    write("a/bot.py", "import cardcli\nchoose = cardcli.robot('koltsina', 'b/bot.py')")
    write("b/bot.py", "import utils\nchoose = lambda view, rng: utils.WORD")
    for word in "old", "new":
        write("b/utils.py", f"WORD = {word!r}")
        assert answer("a/bot.py") == word


@pytest.mark.parametrize("name", ["greedy", "random"])
def test_a_file_that_is_named_like_a_built_in_plays_only_by_its_path(name):
    write(f"{name}.py", "import random\nchoose = lambda view, rng: random.choice(['mine'])")
    view = position("7H")
    assert answer(f"{name}.py") == "mine"
    assert cardcli.robot("koltsina", name)(view, Random(1)) in view.moves
    with pytest.raises(ValueError, match=rf"^{name} is not a \.py file"):
        cardcli.robot("koltsina", Path(name))


@pytest.mark.parametrize(
    ("code", "said"),
    [
        (None, "bot.py: there is no such file"),
        ("\ndef choose(view rng): pass", "bot.py:1: syntax error"),
        ("def pick(view, rng): pass", "bot.py:1: there is no `choose`"),
        ("def choose(view): pass", "`choose` cannot be called"),
        ("import utils", "utils.py:1: ZeroDivisionError"),
        ("import nowhere", "bot.py:1: ModuleNotFoundError: No module named 'nowhere'; install"),
        ("import sys; sys.exit(3)", "bot.py:1: SystemExit: 3"),
    ],
)
def test_a_file_that_cannot_start_gets_one_line_and_leaves_nothing_behind(code, said):
    write("utils.py", "1 / 0")
    if code:
        write("bot.py", code)
    before = sys.path.copy()
    with pytest.raises(ValueError, match=re.escape(said)) as raised:
        cardcli.robot("koltsina", "bot.py")
    assert "\n" not in str(raised.value)
    assert (sys.path, "bot" in sys.modules) == (before, False)


@pytest.mark.parametrize("name", ["human", "cmd:node bot.js"])
def test_a_person_or_a_program_is_refused(name):
    with pytest.raises(ValueError, match="only in a match"):
        cardcli.robot("koltsina", name)


@pytest.mark.parametrize(
    ("game", "name", "fix"),
    [
        ("koltsina", "humn", "choose from random, greedy, easy, medium, expert"),
        ("koltsina", "bot.js", "choose from random, greedy, easy, medium, expert"),
        ("koltsina", "Expret:effort=2", "did you mean `expert`?"),
        ("schtoss", "hous", "did you mean `house`?"),
    ],
)
def test_a_bad_name_is_offered_only_what_would_be_accepted(game, name, fix):
    with pytest.raises(ValueError, match=r"is not a built-in or a \.py file") as caught:
        cardcli.robot(game, name)
    assert str(caught.value).endswith(fix)


def test_a_keyword_replaces_the_param_in_the_name():
    write("bot.py", "def choose(view, rng, a=0, b=0):\n    return a, b")
    assert cardcli.robot("koltsina", "bot.py:a=1,b=2", b=3)(None, None) == (1, 3)
