import json
from pathlib import Path

import pytest

from tests.support import PATIENCE, cardcli, made_once, match_file, rows, write
from tests.support.bots import STRATEGIES, TAKES_PARAMS

CHECK = "check", "match.yaml", "--games", 1, "--format", "json"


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
    limit = "200ms" if step == "time" else PATIENCE
    done = cardcli("check", "koltsina", "bot.py", "--move-time", limit, "--format", "json", code=3)
    assert [row["step"] for row in json.loads(done.stdout) if row["result"] == "failed"] == [step]


def test_check_a_croupier():
    assert (
        "failed"
        not in cardcli("check", "schtoss", STRATEGIES / "careful_croupier.py", "--croupier").stdout
    )


@made_once
def checked():
    """Check a class in which Amy borrows Zoe's bot, and two others are broken."""
    write("class/zoe/bot.py", TAKES_PARAMS.replace("    return", "    print('hm')\n    return"))
    write("class/amy/bot.yaml", "strategy: ../zoe/bot.py")
    write("class/bad/bot.py", "(")
    write("class/bug/bot.py", "choose = lambda view, rng: 1 / 0")
    match_file(["class/*/"])
    return cardcli(*CHECK, "--jobs", 2, "--logs", "logs", code=3)


def test_a_borrowed_bot_is_flagged_and_its_author_is_credited(checked):
    table = [(row["player"], row["result"], row["same_as"]) for row in json.loads(checked.stdout)]
    assert table == [
        ("amy", "ok", "zoe"),
        ("bad", "loads", None),
        ("bug", "legal", None),
        ("zoe", "ok", None),
    ]
    assert "amy: its bot is a file from elsewhere" in checked.stderr


def test_the_borrower_is_told_when_checking_alone(checked):
    alone = cardcli("check", "koltsina", "class/amy/", "--games", 1, "--players", 2)
    assert "a graded match refuses" in alone.stderr


def test_what_bots_print_goes_to_their_logs(checked):
    assert not {"changed", "hm"} & set(checked.stderr.split())
    assert "hm" in Path("logs/zoe.log").read_text()
    assert "Traceback" in Path("logs/bug.log").read_text()


def test_quiet_leaves_out_what_bots_print(checked):
    assert "] hm" not in cardcli(*CHECK, "--quiet", code=3).stderr


def test_a_bot_without_a_game_is_not_read_as_a_match_file():
    write("bot.py", "def choose(view, rng):\n    return 0\n")
    assert "`cardcli check koltsina bot.py`" in cardcli("check", "bot.py", code=2).stderr


def test_a_punter_who_returns_a_number_gets_only_advice_that_fits():
    write("bot.py", "def choose(view, rng):\n    return 50\n")
    said = cardcli("check", "schtoss", "bot.py", code=3).stdout
    assert "the int 50" in said
    assert ("numpy" in said, "`moves`" in said) == (False, False)


def test_an_unknown_name_may_mean_a_file():
    assert "path of a .py file" in cardcli("check", "koltsina", "counter", code=2).stderr
