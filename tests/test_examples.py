import re
import shutil
from pathlib import Path

import pytest

from tests.support import ROOT, cardcli, match_file, record_lines, rows
from tests.support.bots import STRATEGIES


def test_the_example_class(monkeypatch):
    for folder in "matches", "strategies":
        shutil.copytree(ROOT / folder, folder)
    monkeypatch.chdir("matches/course")
    commands = map(
        str.split,
        [
            "check league.yaml",
            "match league.yaml --record week1.jsonl --logs logs/",
            "match league.yaml --record week2.jsonl --reuse week1.jsonl",
            "report week2.jsonl --html standings.html",
            "match grades.yaml --show head-to-head --format csv",
            "report week2.jsonl --show faults",
            "replay week2.jsonl --game 2",
            "replay week2.jsonl --verify",
        ],
    )
    check, _, reuse, _, grades, faults, replay, verify = (
        cardcli(*words, code=3 if words[0] == "check" else 0) for words in commands
    )
    assert [line.split()[:2] for line in check.stdout.splitlines()[1:]] == [
        ["ada", "ok"], ["ben", "ok"], ["cyd", "legal"]
    ]  # fmt: skip
    assert "Reused 45 games" in reuse.stderr
    assert Path("week2.jsonl").read_bytes() == Path("week1.jsonl").read_bytes()
    assert Path("logs/cyd.log").read_text().count("IndexError: list index") == 10
    assert "IndexError at my_bot.py:6" in Path("standings.html").read_text()
    assert len(grades.stdout.splitlines()) == 1 + 3 * 3
    assert len(faults.stdout.splitlines()) == 1 + 80
    assert "cyd forfeited (crash). Cause: IndexError at my_bot.py:6." in replay.stdout
    assert re.search(r"(?m)^ 48\. cyd .* \(stand-in\)$", replay.stdout)
    assert "120 games verified" in verify.stdout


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


def test_germanns_three_nights():
    cardcli("match", ROOT / "matches/germann.yaml", "--record", "nights.jsonl")
    story = " ".join(cardcli("replay", "nights.jsonl").stdout.split())
    assert "9D 3H Germann turned up 3S. Germann: 3S given, +47,000" in story
    assert "JC 7D Germann turned up 7S. Germann: 7S given, +94,000" in story
    assert "QH AC Germann turned up QS. Germann: QS beaten, -188,000" in story
    assert record_lines("nights.jsonl")[1]["scores"] == [47000, -47000]
