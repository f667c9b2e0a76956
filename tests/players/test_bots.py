import json
import shutil
import sys
from pathlib import Path

import pytest

from tests.support import ROOT, cardcli, match_file, program, record_lines, rows, write

STRATEGIES = ROOT / "strategies"


def faults(*words):
    return [row["fault"] for row in rows("match", *words) if row["fault"]]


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
    assert faults(match_file(["class/*/bot.py"], rules={"teams": True})) == []
    assert not list(Path().rglob("__pycache__"))
    assert "drop --in-process" in cardcli("match", "match.yaml", "--in-process", code=2).stderr
    cardcli("match", "match.yaml", "--only", 1, "--debug", "--strict")


def test_nothing_done_to_a_view_reaches_the_game():
    write(
        "vandal.py",
        """
        def choose(view, rng):
            move = view.moves[0]
            game = view.sample(rng)
            game.apply(move)
            for name in ("hand", "table", "piles", "history", "moves", "rules"):
                for harm in (lambda: getattr(view, name).clear(), lambda: setattr(view, name, ())):
                    try: harm()
                    except AttributeError: pass
            return str(move).lower()
        """,
    )
    write("plain.py", "def choose(view, rng):\n    return view.moves[0]\n")
    games = [
        rows("match", match_file([{"name": "a", "strategy": f}, "greedy"]))
        for f in ("vandal.py", "plain.py")
    ]
    assert games[0] == games[1]


@pytest.mark.parametrize("match", ["four-seats", "bank"])
def test_in_process_changes_no_result(match):
    path = ROOT / "matches" / f"{match}.yaml"
    for name, words in ("apart.jsonl", []), ("shared.jsonl", ["--in-process"]):
        cardcli("match", path, "--games", 8, "--record", name, *words)
    header, *games = record_lines("apart.jsonl")
    assert record_lines("shared.jsonl") == [header | {"in_process": True}, *games]
    cardcli("match", path, "--games", 9, "--record", "shared.jsonl", "--resume")


def test_the_protocol_and_what_it_keeps_from_a_program():
    spy = program("spy", "answer()")
    source = (
        Path("spy.py")
        .read_text()
        .replace("    message =", "    open('heard', 'a').write(line)\n    message =")
    )
    write(
        "spy.py",
        "import os, sys; open('given', 'a').write(repr([os.environ, sys.argv]))\n" + source,
    )
    match_file([spy | {"params": {"depth": 2}}, "greedy"], seed="top-secret", games=2)
    cardcli("match", "match.yaml", "--record", "r.jsonl", "--jobs", 1)
    hello, start, move, *rest = record_lines("heard")
    assert hello == {"type": "hello", "protocol": 1, "game": "koltsina", "params": {"depth": 2}}
    assert (start["seat"], start["seats"], start["move_time"], start["rules"]["teams"]) == (
        0,
        2,
        5.0,
        False,
    )
    pack = record_lines("r.jsonl")[1]["packs"][0]
    view = move["view"]
    assert (set(view["hand"]), view["table"], view["stock"]) == (set(pack[:4]), pack[8:12], 40)
    assert set(view) == {
        *("seat", "moves", "history", "rules", "hand", "table", "piles"),
        *("hand_sizes", "stock", "unseen", "last_capturer"),
    }
    assert [message["type"] for message in rest if message["type"] != "move"] == [
        "end",
        "start",
        "end",
    ]
    assert "top-secret" not in Path("heard").read_text() + Path("given").read_text()
    shown = cardcli("match", "match.yaml", "--only", 1, "--debug").stderr
    assert '[spy] > {"type":"hello"' in shown
    assert "[spy] < ready" in shown


def test_blank_lines_comments_and_cr_are_ignored():
    loose = program(
        "loose",
        "print('\\r\\n# thinking\\r\\n ', message['id'], view['moves'][0], '\\r', flush=True)",
    )
    assert faults(match_file([loose, "greedy"])) == []


def test_a_program_that_cannot_start():
    write("rude.py", "print('hi')\n")
    assert (
        "answer `ready`"
        in cardcli("match", match_file([f"cmd:{sys.executable} rude.py"]), code=2).stderr
    )


@pytest.mark.skipif(not shutil.which("node"), reason="needs node")
def test_the_javascript_example_plays_as_its_python_twin():
    twins = [
        {"command": ["node", STRATEGIES / "longest.js"]},
        {"strategy": STRATEGIES / "most_cards.py"},
    ]
    games = [rows("match", match_file([twin | {"name": "a"}, "greedy"])) for twin in twins]
    assert games[0] == games[1]


@pytest.mark.parametrize(
    "path", sorted((ROOT / "matches").glob("*.yaml")), ids=lambda path: path.name
)
def test_every_shipped_match_runs_without_a_fault(path):
    games = rows("match", path)
    assert games
    assert not any(row["fault"] for row in games)


@pytest.mark.parametrize("game", ["koltsina", "schtoss"])
def test_new_writes_what_runs_and_passes_check(game):
    cardcli("new", game, "my bots")
    assert faults("my bots/match.yaml") == []
    steps = rows("check", game, "my bots/bot.py", "--games", 1)
    assert [(row["step"], row["result"]) for row in steps] == [
        (step, "ok") for step in ("loads", "legal", "time", "repeatable", "independent")
    ]
    assert "exists" in cardcli("new", game, "my bots", code=2).stderr


@pytest.mark.parametrize(
    ("body", "step"),
    [
        ("return (", "loads"),
        ("return view.moves[0] if view.seat < 3 else None", "legal"),
        ("time.sleep(0.3); return view.moves[0]", "time"),
        ("return random.choice(view.moves)", "repeatable"),
        ("seen.append(1); return view.moves[len(seen) // 100 % len(view.moves)]", "independent"),
    ],
)
def test_check_names_the_step_that_fails(body, step):
    write("bot.py", f"import random, time\nseen = []\ndef choose(view, rng):\n    {body}\n")
    done = cardcli(
        "check", "koltsina", "bot.py", "--move-time", "200ms", "--format", "json", code=3
    )
    assert [row["step"] for row in json.loads(done.stdout) if row["result"] == "failed"] == [step]


def test_check_a_croupier():
    assert (
        "failed"
        not in cardcli("check", "schtoss", STRATEGIES / "careful_croupier.py", "--croupier").stdout
    )


def test_ask():
    where = ["--hand", "10H 2C", "--table", "10D 5C", "--seed", 1]
    assert cardcli("ask", "koltsina", STRATEGIES / "most_cards.py", *where).stdout == "10H 10D\n"
    best, *others = rows("ask", "koltsina", *where)
    assert (best["move"], best["reason"]) == ("10H 10D", "takes 10D, worth a point")
    assert all(0 <= row["points"] <= 5 for row in [best, *others])
    assert (
        "named twice" in cardcli("ask", "koltsina", "--hand", "7H", "--table", "7H", code=2).stderr
    )
    assert "odds" in cardcli("ask", "schtoss", code=2).stderr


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
    assert faults(match_file(["*/src/*.py"])) == []
    assert "`utils`" in cardcli("match", "match.yaml", "--in-process", code=2).stderr


def test_a_built_ins_bad_param_is_refused_before_play():
    assert (
        "effort is a whole number"
        in cardcli("match", match_file(["expert:effort=0"]), code=2).stderr
    )
