from pathlib import Path

import pytest

from cardcli.api import read_record, run_match
from tests.support import cardcli, record_lines, write
from tests.support.records import changed_record, recorded_text


@pytest.mark.parametrize(
    ("ending", "encoding"), [("\r", "utf-8"), ("\r\n", "utf-8-sig"), ("\n", "utf-16")]
)
def test_resume_goes_on_with_a_record_however_it_was_saved(ending, encoding):
    lines = recorded_text()
    Path("r.jsonl").write_bytes(before := "".join(lines[:6]).replace("\n", ending).encode(encoding))
    words = "match", "match.yaml", "--record", "r.jsonl", "--resume"
    assert "another match" in cardcli(*words, "--seed", 2, code=2).stderr
    assert Path("r.jsonl").read_bytes() == before
    cardcli(*words)
    assert Path("r.jsonl").read_bytes() == "".join(lines).encode()


def test_resume_keeps_a_whole_last_game_that_lacks_its_newline():
    lines = recorded_text()
    kept = "".join(lines[:3]).replace('"deal":1,', '"deal": 1,')  # to tell it from a new one
    write("r.jsonl", kept[:-1])
    list(run_match("match.yaml", record="r.jsonl", resume=True, jobs=1))
    assert Path("r.jsonl").read_text() == kept + "".join(lines[3:])


def test_a_doubled_line_counts_once_and_a_missing_one_is_named():
    lines = recorded_text()
    words = "--show", "standings", "--format", "csv"
    clean = cardcli("report", "r.jsonl", *words)
    doubled = cardcli("report", changed_record([*lines[:6], lines[3], *lines[6:]]), *words)
    assert doubled.stdout == clean.stdout
    assert "changed.jsonl:7: game 3 is there twice" in doubled.stderr
    assert [game.number for game in read_record("changed.jsonl")] == list(range(1, 13))
    cardcli("replay", "changed.jsonl", "--verify", code=3)
    missing = cardcli("report", changed_record(lines[:3] + lines[4:7] + lines[8:]), *words)
    assert "lacks 2 games, the first being game 3" in missing.stderr
    assert "lacks" not in clean.stderr + doubled.stderr


def test_a_game_out_of_order_is_named():
    lines = recorded_text()
    lines[2], lines[10] = lines[10], lines[2]
    assert (
        "changed.jsonl:4: game 3 is out of order" in cardcli("report", changed_record(lines)).stderr
    )
    assert "order" not in cardcli("report", "r.jsonl").stderr


def test_resume_keeps_the_games_of_a_record_with_mixed_line_ends():
    header, *games = recorded_text()
    Path("r.jsonl").write_bytes((header + "".join(games).replace("\n", "\r")).encode())
    cardcli("match", "match.yaml", "--record", "r.jsonl", "--resume", "--games", 2)
    assert len(record_lines("r.jsonl")) == 13
