import re
from types import SimpleNamespace

import pytest

from cardcli.coach.own_results import next_level
from tests.support import cardcli, rows
from tests.support.records import keep_as_own, skip_the_reviews


def test_stats_tells_the_trend_and_the_commonest_mistake():
    keep_as_own("random", "greedy", 2)
    keep_as_own("medium", "random", 2)
    said = " ".join(cardcli("stats", "--review-all").stderr.split())
    trend = re.search(r"(\S+) costly moves a game in your last 2 games, and (\S+) in", said)
    costly = [sum(bool(row["kind"]) for row in rows("review", "--last", n)) for n in (1, 2, 3, 4)]
    assert list(map(float, trend.groups())) == [sum(costly[:2]) / 2, sum(costly[2:]) / 2]
    assert "%" not in said
    commonest = max(rows("stats", "--show", "kinds"), key=lambda row: row["moves"])
    assert f"commonest mistake: {commonest['kind']} ({commonest['moves']} moves" in said


@pytest.mark.parametrize(("player", "advised"), [("expert:effort=1", True), ("random", False)])
def test_the_next_level_is_suggested_once_one_is_outgrown(player, advised):
    keep_as_own(player, "easy", 10)
    skip_the_reviews()
    assert ("--level medium" in " ".join(cardcli("stats").stderr.split())) == advised


@pytest.mark.parametrize("wins", [6, 7])
def test_seven_wins_in_the_last_ten_outgrow_a_level(wins):
    results = ["win"] * 5 + ["loss"] * (10 - wins) + ["win"] * wins
    played = [
        SimpleNamespace(game="koltsina", layout="2 seats", against="easy", result=result)
        for result in results
    ]
    assert bool(next_level(SimpleNamespace(counted=lambda: played))) == (wins == 7)
