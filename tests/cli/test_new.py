import os
import shutil

import pytest

from tests.support import cardcli, on_linux, rows, slow, with_room_for
from tests.support.matches import faults_in_match


def test_new_leaves_no_half_starter():
    cardcli("new", "koltsina", "bots", code=2, **with_room_for(100))
    assert os.listdir("bots") == []


@pytest.mark.parametrize("game", ["koltsina", "schtoss"])
def test_new_writes_what_runs_and_passes_check(game):
    cardcli("new", game, "my bots")
    assert faults_in_match("my bots/match.yaml") == []
    steps = rows("check", game, "my bots/bot.py", "--games", 1)
    assert [(row["step"], row["result"]) for row in steps] == [
        (step, "ok") for step in ("loads", "legal", "time", "repeatable", "independent")
    ]
    assert "exists" in cardcli("new", game, "my bots", code=2).stderr


@on_linux
@pytest.mark.parametrize(
    ("language", "tool"), [("python", "sh"), slow("c", "cc"), slow("js", "node")]
)
@pytest.mark.parametrize("game", ["koltsina", slow("schtoss")])
def test_each_starter_passes_check_in_the_sandbox(game, language, tool):
    if not shutil.which(tool):
        pytest.skip(f"needs {tool}")
    cardcli("new", game, "bot", "--language", language)
    before = os.listdir("bot")
    cardcli("check", game, "bot/", "--sandbox", "--games", 1, "--players", 2)
    assert os.listdir("bot") == before
