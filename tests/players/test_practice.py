"""In practice, a hand-in starts in its folder, and is warned of writes."""

from pathlib import Path

import pytest

from tests.support import cardcli, on_linux, write
from tests.support.bots import LAST
from tests.support.course import course, hand_in

ALLOWED = """
import os, sqlite3, tempfile
assert open("data.txt").read() == "mine"
open(os.devnull, "w").close()
os.makedirs(".", exist_ok=True)
sqlite3.connect(":memory:")
with tempfile.TemporaryDirectory() as folder:
    open(folder + "/notes", "w").close()
"""


def test_a_bot_reads_its_own_files_and_may_write_temporary_ones():
    hand_in(ada=ALLOWED + LAST)
    write("class/ada/data.txt", "mine")
    assert "Warning" not in cardcli("match", course(games=2, practice=True), "--strict").stderr


def test_without_practice_a_bot_starts_where_cardcli_does():
    hand_in(ada=f"open('here.txt', 'w')\n{LAST}")
    assert "sandbox refuses" not in cardcli("match", course(games=2)).stderr
    assert Path("here.txt").exists()


@pytest.mark.parametrize(
    ("command", "code", "path"),
    [
        ("check", "import logging; logging.basicConfig(filename='debug.log')", "debug.log"),
        ("match", "open('../notes', 'a')", "../notes"),
        ("match", "import os; os.makedirs('cache', exist_ok=True)", "cache"),
        ("match", "import sqlite3; sqlite3.connect('games.db')", "games.db"),
    ],
)
def test_a_write_gets_one_warning_even_when_quiet(command, code, path):
    hand_in(ada=f"{code}\n{LAST}")
    said = cardcli(command, course(games=2, practice=True), "--quiet", "--jobs", 2).stderr
    assert said.count(f"{path}. The sandbox refuses") == 1
    assert "`ignore`" not in said  # which would not help in the sandbox


@on_linux
def test_a_program_is_warned_of_a_write_in_its_folder():
    script = r"""
        echo started > notes.log
        while read -r line; do case $line in
            *'"hello"'*) echo ready;;
            *'"type":"move"'*) echo "$line" | sed 's/.*"id":\([0-9]*\).*"moves":\["\([^"]*\).*/\1 \2/';;
        esac; done
    """
    write("class/ada/bot.sh", script)
    write("class/ada/bot.yaml", "command: sh bot.sh")
    said = cardcli("match", course(games=2, practice=True), "--strict").stderr
    assert said.count("ada writes to notes.log") == 1
