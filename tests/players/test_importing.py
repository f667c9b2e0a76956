import os
from pathlib import Path

import pytest

from cardcli.api import run_match
from tests.support import cardcli, match_file, write
from tests.support.bots import LAST
from tests.support.matches import faults_in_match


def test_a_missing_import_names_pythonpath_which_then_works(monkeypatch):
    write("kit/coursekit.py", "pick = lambda view, rng: view.moves[-1]")
    write("bots/mine.py", "from coursekit import pick as choose")
    monkeypatch.syspath_prepend("kit")
    with pytest.raises(ValueError, match="PYTHONPATH"):
        list(run_match(file := match_file(["bots/mine.py", "greedy"])))
    monkeypatch.setenv("PYTHONPATH", os.path.abspath("kit"))
    assert len(list(run_match(file, strict=True))) == 8


def test_two_folders_utils_stay_apart_and_each_seat_has_its_own_copy():
    for name in "ada", "ben":
        write(f"class/{name}/utils.py", f"NAME = {name!r}\nseats = set()\n")
        write(f"class/{name}/tools/__init__.py", "")
        write(f"class/{name}/tools/late.py", "from utils import NAME\n")
        write(
            f"class/{name}/bot.py",
            f"""
            import importlib, utils
            def choose(view, rng):
                from tools.late import NAME
                assert NAME == utils.NAME == importlib.import_module("utils").NAME == {name!r}
                if len(view.history) < 4:
                    utils.seats.clear()
                utils.seats.add(view.seat)
                assert utils.seats == {{view.seat}}
                return view.moves[0]
            """,
        )
    assert faults_in_match(match_file(["class/*/bot.py"], rules={"teams": True})) == []
    assert not list(Path().rglob("__pycache__"))
    assert "drop --in-process" in cardcli("match", "match.yaml", "--in-process", code=2).stderr
    cardcli("match", "match.yaml", "--only", 1, "--debug", "--strict")


def test_modules_that_two_bots_reach_through_sys_path_stay_apart():
    for name in "ada", "ben":
        write(f"{name}/lib/utils.py", f"NAME = {name!r}\n")
        write(
            f"{name}/src/{name}.py",
            f"""
            import sys, pathlib
            sys.path.insert(0, str(pathlib.Path(__file__).parent.parent / "lib"))
            def choose(view, rng):
                import utils
                return view.moves[0] if utils.NAME == {name!r} else None
            """,
        )
    assert faults_in_match(match_file(["*/src/*.py"])) == []
    assert "`utils`" in cardcli("match", "match.yaml", "--in-process", code=2).stderr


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


def test_two_bots_that_change_folder_each_read_their_own_file():
    for name in "ann", "bob":
        write(f"{name}/name.txt", name)
        head = "import os\nos.chdir(os.path.dirname(__file__))\n"
        write(f"{name}/bot.py", f"{head}{LAST[:-1]} if open('name.txt').read() == {name!r} else 0")
    assert "ann" in plays("*/bot.py").stdout
