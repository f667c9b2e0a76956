import json
from pathlib import Path

import pytest

from tests.support import cardcli, match_file, rows, write
from tests.support.bots import STRATEGIES, TAKES_PARAMS


def test_check_names_the_clock_as_the_cause():
    write(
        "bot.py",
        "import time\nchoose = lambda view, rng: view.moves[time.monotonic_ns() // 1000 % len(view.moves)]",
    )
    said = cardcli("check", "koltsina", "bot.py", "--games", 1, code=3).stdout
    assert "It reads the clock (`monotonic`)" in " ".join(said.split())


def test_a_clock_in_the_code_does_not_hide_a_bot_that_remembers():
    write(
        "bot.py",
        "import itertools, time\nn, began = itertools.count(), time.time()\n"
        "choose = lambda view, rng: view.moves[next(n) % len(view.moves)]",
    )
    found = rows("check", "koltsina", "bot.py", "--games", 1, "--players", 2, code=3)
    assert [row["result"] for row in found[-2:]] == ["ok", "failed"]
    assert "Keep nothing from game to game" in found[-1]["detail"]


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


def test_check_flags_a_borrowed_bot_and_credits_its_author():
    write("class/zoe/bot.py", TAKES_PARAMS.replace("    return", "    print('hm')\n    return"))
    write("class/amy/bot.yaml", "strategy: ../zoe/bot.py")
    write("class/bad/bot.py", "(")
    write("class/bug/bot.py", "choose = lambda view, rng: 1 / 0")
    words = "check", match_file(["class/*/"]), "--games", 1, "--format", "json"
    done = cardcli(*words, "--jobs", 2, "--logs", "logs", code=3)
    table = [(row["player"], row["result"], row["same_as"]) for row in json.loads(done.stdout)]
    assert table == [
        ("amy", "ok", "zoe"),
        ("bad", "loads", None),
        ("bug", "legal", None),
        ("zoe", "ok", None),
    ]
    assert "amy: its bot is a file from elsewhere" in done.stderr
    assert not {"changed", "hm"} & set(done.stderr.split())
    alone = cardcli("check", "koltsina", "class/amy/", "--games", 1, "--players", 2)
    assert "a graded match refuses" in alone.stderr
    assert "hm" in Path("logs/zoe.log").read_text()
    assert "Traceback" in Path("logs/bug.log").read_text()
    assert "] hm" not in cardcli(*words, "--quiet", code=3).stderr
