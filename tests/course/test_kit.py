"""What the kit's README says is true of the code."""

import json
import re
import shlex
import zipfile
from pathlib import Path
from random import Random

import pytest

from cardcli.compiling import PACKAGE, sources
from cardcli.games import koltsina
from cardcli.match.from_file import from_file
from cardcli.wording import size
from tests.support import cardcli, made_once, on_linux, rows, write


@made_once
def readme():
    cardcli("new", "koltsina", ".", "--course")
    return Path("kit/README.md").read_text("utf-8")


def test_it_names_every_field_and_no_other(readme):
    view = koltsina.position("7H", "3C 4D")
    move = view.moves[-1]
    assert set(re.findall(r"\| `view\.(\w+)`", readme)) == set(json.loads(view.to_json()))
    things = {"view": view, "move": move, "card": move.card, "game": view.sample(Random(0))}
    for thing, field in re.findall(r"\b(view|move|card|game)\.([a-z_]+)", readme):
        assert hasattr(things[thing], field)
    assert f"`{move.take}` |" in readme


def test_its_table_limits_and_rules_are_those_of_grading(readme):
    graded, settings = from_file("grades.yaml", {})
    practice, _ = from_file("kit/practice.yaml", {})
    unlike = {"players": (), "files": {}, "sandbox": False, "memory": None, "seed": ""}
    assert practice.header()._replace(**unlike).line() == graded.header()._replace(**unlike).line()
    assert f"one move | {settings.move_time:g} s |" in readme
    assert f"all its moves | {settings.game_time:g} s |" in readme
    assert f"Memory | {size(settings.restrictions.memory)} |" in readme
    assert f"plays {graded.games:,} games" in readme
    assert f"table of {graded.setup.seats} players" in readme
    for mark in graded.marks:
        assert f"`{mark.against}` | {mark.low:+g} or less | {mark.high:+g} or more" in readme


def test_its_check_passes_a_bot_for_two_seats(readme):
    write("kit/bot/bot.py", "def choose(view, rng):\n  a, b = view.piles\n  return view.moves[0]")
    command = re.search(r"(?m)^ +cardcli (check [^#]*)", readme)[1]
    (row,) = rows(*shlex.split(command), "--games", 1, cwd="kit")
    assert row["result"] == "ok"


@on_linux
@pytest.mark.slow
def test_its_examples_play_in_the_sandbox(readme):
    first, second = re.findall(r"(?s)```python\n(.*?)```", readme)
    for code in first, second:
        write("kit/bot/bot.py", code)
        cardcli("check", "kit/practice.yaml", "--games", 1, "--sandbox")


def test_its_archive_has_all_the_source_and_nothing_that_was_built(readme):
    names = set(zipfile.ZipFile("kit/cardcli.zip").namelist())
    types = [path.with_suffix(".pxd") for path in sources().values()]
    for path in [*PACKAGE.rglob("*.py"), *PACKAGE.rglob("*.css"), *types]:
        assert f"cardcli/{path.relative_to(PACKAGE.parent).as_posix()}" in names
    assert {"cardcli/setup.py", "cardcli/pyproject.toml", "cardcli/README.md"} < names
    assert not [name for name in names if re.search(r"\.(so|pyd|pyc)\b", name)]


def test_its_ladder_is_the_manuals(readme):
    manual = (Path(__file__).parents[2] / "docs" / "performance.md").read_text("utf-8")
    _random, *grades = re.findall(r"(?m)^\| [^|]+ \| [^|]+ \| (\d+) \| \d+ to \d+ \|$", manual)
    assert re.findall(r"(?m)^\| [a-z][^|]+ \| (\d+) \|$", readme) == grades
