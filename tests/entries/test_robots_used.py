import json
from pathlib import Path

import pytest

from cardcli.entries.robots_used import robots_used
from cardcli.entries.spec import parse_player
from tests.support import cardcli, rows, write
from tests.support.bots import LAST
from tests.support.course import course, hand_in
from tests.support.games import KOLTSINA

EXPERT = "the built-in `expert`"
ANY = "a built-in robot"
GAMES = "cardcli.games"


def uses(files):
    for name, text in files.items():
        write(f"ada/{name}", text)
    return robots_used(parse_player("ada/", KOLTSINA()), KOLTSINA())


@pytest.mark.parametrize(
    ("code", "use"),
    [
        ("import cardcli; cardcli.robot('koltsina', 'expert')", EXPERT),
        ("import cardcli as c; c.robot('koltsina', name='hard')", EXPERT),
        ("from cardcli import robot as r; r('koltsina', NAME)", ANY),
        ("from cardcli import *; robot('koltsina', 'medium')", "the built-in `medium`"),
        ("import cardcli; c = cardcli; getattr(c, 'robot')", ANY),
        (f"from {GAMES}.koltsina.expert.search import expert", EXPERT),
        (f"from {GAMES}.koltsina import robots; robots.easy", "the built-in `easy`"),
        (f"from {GAMES}.schtoss.robots import *", ANY),
        (f"from {GAMES}.koltsina.game import Koltsina; Koltsina.robots['expert']", EXPERT),
        ("from cardcli import games; games.find('koltsina')().robots.get(NAME)", ANY),
        (f"from {GAMES}.koltsina.judging import advice", "the coach"),
        (f"import {GAMES}.koltsina.coach.advice", "the coach"),
        ("def later(): import cardcli.coach", "the coach"),
        (f"import importlib; importlib.import_module('.expert', '{GAMES}.koltsina')", EXPERT),
        ("__import__('cardcli').robot('koltsina', 'expert')", EXPERT),
    ],
)
def test_every_way_to_a_robot_is_named(code, use):
    assert uses({"bot.py": f"pass\n{code}"}) == (f"{use} (bot.py:2)",)


@pytest.mark.parametrize(
    "code",
    [
        f"from {GAMES}.koltsina import Move, State, View; State.playout(s, rng, 'greedy')",
        f"import cardcli, random, {GAMES}.koltsina.playout; cardcli.move_time(); random.random()",
        f"# import cardcli.coach\n'cardcli.robot'; print('{GAMES}.koltsina.expert')",
        "from cardcli import *\ndef robot(expert): return expert\nrobot(1)",
        "from cardcli import robot; robot('koltsina', 'expert.py')",
        "from cardcli.pettingzoo import observe; observe(view).flat",
        "import cardcli, coach; from robots import expert",
    ],
)
def test_what_is_public_raises_no_alarm(code):
    assert uses({"bot.py": code}) == ()


@pytest.mark.parametrize(
    ("files", "found"),
    [
        ({"bot.py": "from lib import brain"}, True),
        ({"bot.py": "import sys; sys.path.append('lib'); import brain"}, True),
        ({"bot.py": "from importlib import import_module; import_module('lib.brain')"}, True),
        ({"bot.yaml": "command: sh run", "run": "python3 lib/brain.py"}, True),
        ({"bot.py": "print('brain')"}, False),
    ],
)
def test_only_the_files_that_play_count(files, found):
    brain = {"lib/brain.py": f"import {GAMES}.koltsina.expert"}
    assert uses(files | brain) == ((f"{EXPERT} (brain.py:1)",) if found else ())


def test_the_note_reaches_a_report_and_an_older_record_goes_on():
    hand_in(ada=LAST, rex="import cardcli\nchoose = cardcli.robot('koltsina', 'easy')")
    match = course(games=2, seed="a long enough seed")
    notes = [None, "uses the built-in `easy` (bot.py:2)"]

    def reported(record):
        return [row["note"] for row in rows("report", record, "--show", "grades")]

    cardcli("match", match, "--record", "r.jsonl", "--jobs", 1)
    assert reported("r.jsonl") == notes
    first, *games = Path("r.jsonl").read_text().splitlines(keepends=True)
    header = json.loads(first)
    del header["players"][1]["uses"]
    older = json.dumps(header, separators=(",", ":")) + "\n"
    write("r.jsonl", older + "".join(games[:-1]))
    cardcli("match", match, "--record", "r.jsonl", "--resume", "--jobs", 1)
    assert Path("r.jsonl").read_text() == older + "".join(games)
    cardcli("match", match, "--record", "new.jsonl", "--reuse", "r.jsonl", "--jobs", 1)
    assert reported("new.jsonl") == notes
