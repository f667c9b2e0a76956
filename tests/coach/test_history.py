from pathlib import Path

from tests.support import cardcli, rows
from tests.support.records import keep_as_own, skip_the_reviews


def test_a_summary_spares_reading_the_record_until_that_changes():
    keep_as_own("greedy", "random", 2)
    skip_the_reviews()
    before = rows("stats")
    first, second = sorted(Path("home/games").iterdir())
    first.write_bytes(b"x" * first.stat().st_size)
    with open("home/summaries.jsonl", "a") as file:
        file.write('\n{"format": "cardcli-summaries", "version": 1, "fi')
    assert rows("stats") == before
    second.write_text("torn")
    assert f"{second.name} cannot be read" in cardcli("stats").stderr
    first.unlink()
    assert rows("stats") == []
