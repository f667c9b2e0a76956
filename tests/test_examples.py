import re
import shutil
from pathlib import Path

import pytest

from tests.support import ROOT, cardcli, made_once, match_file, record_lines, rows
from tests.support.bots import STRATEGIES


@made_once
def example_class():
    """Run the first week of the example course's league."""
    shutil.copytree(ROOT / "matches/course", ".", dirs_exist_ok=True)
    cardcli("match", "league.yaml", "--record", "week1.jsonl", "--logs", "logs/")


@pytest.mark.slow
def test_the_example_class_is_checked(example_class):
    _, *lines = cardcli("check", "league.yaml", "--games", 2, code=3).stdout.splitlines()
    assert [line.split()[:2] for line in lines] == [["ada", "ok"], ["ben", "ok"], ["cyd", "legal"]]


def test_the_example_class_reuses_its_first_week(example_class):
    done = cardcli("match", "league.yaml", "--record", "week2.jsonl", "--reuse", "week1.jsonl")
    assert "Reused 45 games" in done.stderr
    assert Path("week2.jsonl").read_bytes() == Path("week1.jsonl").read_bytes()


def test_the_example_class_has_its_crashes_in_a_log_a_table_and_a_page(example_class):
    assert Path("logs/cyd.log").read_text().count("IndexError: list index") == 10
    assert len(cardcli("report", "week1.jsonl", "--show", "faults").stdout.splitlines()) == 1 + 80
    cardcli("report", "week1.jsonl", "--html", "standings.html")
    assert "IndexError at my_bot.py:6" in Path("standings.html").read_text()


def test_the_example_class_meets_its_references():
    words = "--games", 2, "--show", "head-to-head", "--format", "csv"
    table = cardcli("match", ROOT / "matches/course/grades.yaml", *words).stdout
    assert len(table.splitlines()) == 1 + 3 * 3


def test_the_example_class_is_replayed_and_verified(example_class):
    story = cardcli("replay", "week1.jsonl", "--game", 2).stdout
    assert "cyd forfeited (crash). Cause: IndexError at my_bot.py:6." in story
    assert re.search(r"(?m)^ 48\. cyd .* \(stand-in\)$", story)
    assert "120 games verified" in cardcli("replay", "week1.jsonl", "--verify").stdout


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
def test_every_shipped_match_runs_without_a_fault_or_a_warning(path):
    done = cardcli("match", path)
    _, *games = done.stdout.splitlines()
    assert {game.split()[-1] for game in games} == {"-"}
    assert not re.search(r"Warning|Only \d", done.stderr)


def test_germanns_three_nights():
    cardcli("match", ROOT / "matches/germann.yaml", "--record", "nights.jsonl")
    story = " ".join(cardcli("replay", "nights.jsonl").stdout.split())
    assert "9D 3H Germann turned up 3S. Germann: 3S given, +47,000" in story
    assert "JC 7D Germann turned up 7S. Germann: 7S given, +94,000" in story
    assert "QH AC Germann turned up QS. Germann: QS beaten, -188,000" in story
    assert record_lines("nights.jsonl")[1]["scores"] == [47000, -47000]
