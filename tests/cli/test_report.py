from pathlib import Path

import pytest

from tests.support import SAMPLES, cardcli


@pytest.mark.parametrize("show", ["scores", "games", "standings", "head-to-head"])
def test_report_prints_what_the_match_did(show):
    table = cardcli("match", SAMPLES / "koltsina-v1.yaml", "--show", show, "--record", "r.jsonl")
    Path("saved.jsonl").write_text(Path("r.jsonl").read_text("utf-8"), "utf-16", newline="\r\n")
    assert cardcli("report", "saved.jsonl", "--show", show).stdout == table.stdout
