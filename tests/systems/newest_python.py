"""A seed gives one record on every Python. `.ci/newest-python` runs this."""

import os
import subprocess
from pathlib import Path

import pytest

from cardcli import games
from tests.support import ENV, ROOT, cardcli, match_file

KOLTSINA = [
    f"{name}:effort=2" if name == "expert" else name for name in games.find("koltsina").robots
]


@pytest.mark.parametrize(
    ("players", "keys"),
    [
        ([*KOLTSINA, ROOT / "strategies/counter.py"], {"games": 10}),
        (["expert", "greedy"], {"games": 60}),
        (KOLTSINA, {"seats": 4}),
        (KOLTSINA, {"rules": {"teams": True, "must_capture": True}}),
        (list(games.find("schtoss").robots), {"game": "schtoss", "seats": 3, "croupier": "random"}),
    ],
)
def test_every_built_in_plays_alike(players, keys):
    words = [
        "match",
        match_file(players, **keys),
        "--show",
        "standings",
        "--format",
        "csv",
        "--record",
    ]
    newest = [os.environ["NEWEST_PYTHON"], "-m", "cardcli", *words, "new.jsonl"]
    assert (
        subprocess.check_output(newest, text=True, env=ENV) == cardcli(*words, "old.jsonl").stdout
    )
    assert Path("new.jsonl").read_bytes() == Path("old.jsonl").read_bytes()
