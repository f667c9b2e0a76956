import json
import os

import pytest

from tests.support import SAMPLES, cardcli, record_lines, rows, write
from tests.support.matches import small_league


def test_the_format():
    cardcli("match", small_league(2), "--record", "r.jsonl")
    header, game, *_ = record_lines("r.jsonl")
    assert list(header)[:7] == ["format", "version", "game", "seed", "seats", "rules", "players"]
    assert header["rules"] == {"scoring_suit": "spades", "teams": False, "must_capture": False}
    assert "games" not in header
    assert os.getcwd() not in json.dumps(header)
    assert list(game) == [
        "game",
        "deal",
        "players",
        "packs",
        "moves",
        "scores",
        "faults",
        "fault_moves",
    ]
    assert (len(game["packs"][0]), len(game["moves"])) == (52, 48)
    assert "--resume" in cardcli("match", "match.yaml", "--record", "r.jsonl", code=2).stderr


@pytest.mark.parametrize("sample", ["koltsina-v1", "schtoss-v1", "class-v1", "koltsina-v2"])
def test_a_record_of_each_version_opens_whole(sample):
    record = SAMPLES / f"{sample}.jsonl"
    assert "verified" in cardcli("replay", record, "--verify").stdout
    recorded = [score for game in record_lines(record)[1:] for score in game["scores"]]
    assert [row["score"] for row in rows("report", record)] == recorded


def test_what_cannot_be_opened():
    write("new.jsonl", '{"format":"cardcli-record","version":4}\n')
    assert "newer cardcli" in cardcli("report", "new.jsonl", code=2).stderr
    assert "not a cardcli record" in cardcli("replay", small_league(1), code=2).stderr
    assert (
        "has no game 9"
        in cardcli("replay", SAMPLES / "koltsina-v1.jsonl", "--game", 9, code=2).stderr
    )
