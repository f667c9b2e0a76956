import re
from pathlib import Path

import pytest

from tests.support import cardcli, match_file, write
from tests.support.bots import TAKES_PARAMS
from tests.support.course import hand_in_files
from tests.support.matches import player_names, read_match


def test_default_names_and_patterns():
    for path in ["class/ben/bot.py", "class/ada/bot.py", "solo.py"]:
        write(path, TAKES_PARAMS)
    match = read_match(
        "game: koltsina\nseats: 3\nplayers:\n- class/*/bot.py\n- solo.py\n- solo.py\n- solo.py:n=3,bold=true\n- greedy\n"
    )
    names = ["ada", "ben", "solo", "solo-2", "solo:n=3,bold=true", "greedy", "greedy-2"]
    assert [entry.name for entry in match.everyone] == names
    assert match.entries[4].params == {"n": 3, "bold": True}


def test_nobody_is_lost_or_mixed_up():
    hand_in_files("ada/src/bot.py", "cyd/src/bot.py", "dan/bot.py")
    hand_in_files("bob/src/bot.py", code="(")
    match_file(["class/*/src/bot.py", {"name": "Again", "strategy": "class/cyd/src/bot.py"}])
    said = cardcli("match", "match.yaml", "--dry-run", "--skip-broken").stderr
    assert re.search(r"cyd +class/cyd/src/bot.py", said)
    assert all(text in said for text in ("left out bob", "passes over class/dan/", "enters twice"))


def test_nicknames_leave_the_other_names_alone():
    hand_in_files("ada/src/bot.py", "ben/src/bot.py", "cyd/code/bot.py")
    match_file(["class/*/*/bot.py"], games=1)
    assert player_names() == ["ada", "ben", "code"]


def test_a_pattern_names_what_no_entry_takes():
    for name in "ann.py", "helper.py", "bo.zip", "cy.js", "di/bot.py", "ed/bot.py", "README.md":
        write(f"class/{name}", TAKES_PARAMS)
    said = cardcli(
        "match", match_file(["class/*.py", "class/ed/"], sandbox=False), "--dry-run"
    ).stderr
    passed = [
        line.split("passes over ")[1].split(",")[0]
        for line in said.splitlines()
        if "passes" in line
    ]
    assert passed == ["class/di/", "class/bo.zip", "class/cy.js"]


@pytest.mark.parametrize("pattern", ["class/**/x.py", "./cl*/**/**/x.py", "class/**"])
def test_two_stars_enter_each_folder_once_whatever_the_links(pattern):
    hand_in_files("ada/x.py", "b[e]n/src/x.py", "ada/.git/x.py", "../away/x.py")
    links = {"ada/up": "..", "ada/here": ".", "ada/top": "/", "ada/b": "../b[e]n", "cy": "../away"}
    for link, target in links.items():
        Path("class", link).symlink_to(target)
    match = read_match(f"game: koltsina\nplayers: ['{pattern}']")
    paths = [Path(entry.path).relative_to(Path.cwd() / "class") for entry in match.entries]
    assert list(map(str, paths)) == ["ada/x.py", "b[e]n/src/x.py", "cy/x.py"]
