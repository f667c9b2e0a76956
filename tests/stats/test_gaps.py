import math
from collections import defaultdict
from random import Random
from statistics import fmean, stdev

import pytest

from benchmarks import risk
from benchmarks.gaps import pool, ruled_out, with_names_shuffled
from cardcli.stats.gaps import Gaps
from cardcli.stats.standings import Tally
from tests.support import cardcli, in_terminal, match_file, rows, write
from tests.support.bots import BY_PLACE


def test_gaps_are_paired_by_deal():
    entry = {"strategy": write("bot.py", BY_PLACE), "grid": {"place": [0, -1], "more": [1, 2]}}
    file = match_file([entry, "easy"], against=["greedy"], rng="deal", games=60)
    by_deal = defaultdict(lambda: [0] * 30)
    for row in rows("match", file, "--record", "r.jsonl"):
        by_deal[row["player"]][row["deal"] - 1] += row["score"] / 2
    leader, *others = gaps = rows("report", "r.jsonl", "--show", "gaps")
    assert gaps == rows("match", file, "--show", "gaps") and len(gaps) == 5
    assert leader == {
        "player": rows("report", "r.jsonl", "--show", "standings")[0]["player"],
        "gap": 0,
        "gap_low": 0,
        "gap_high": 0,
    }
    for row in others:
        pairs = [
            a - b for a, b in zip(by_deal[row["player"]], by_deal[leader["player"]], strict=True)
        ]
        half = 2.3638 * stdev(pairs) / math.sqrt(30)  # Student's t with 29 degrees, at 5% / 4
        expected = fmean(pairs), fmean(pairs) - half, fmean(pairs) + half
        assert list(row.values())[1:] == pytest.approx(expected, abs=2e-4)
    with in_terminal("report", "r.jsonl", "--show", "gaps") as screen:
        screen.expect("leads.*ruled out")
    assert rows("match", file, "--games", 18, "--show", "gaps")[1]["gap_low"] is None


@pytest.mark.slow
def test_among_equals_the_best_is_seldom_ruled_out():
    deals, rng = pool({"spade": [0, 1, 2], "good": [0, 4]}, 60), Random(1)
    best = deals[0][0][0]
    assert ruled_out(lambda: with_names_shuffled(rng.choice(deals), rng), best, 20, 400) < 0.06


def test_nobody_is_ruled_out_by_games_against_other_opponents():
    file = match_file(["greedy", "easy", "random"], schedule="gauntlet", games=40)
    done = cardcli("match", file, "--show", "gaps", "--format", "csv")
    assert [line.endswith(",,") for line in done.stdout.splitlines()[2:]] == [True, True]
    assert "with `against`" in done.stderr


@pytest.mark.parametrize("games", [3, 30])
def test_against_a_bank_the_interval_is_that_of_a_margin(games):
    file = match_file(["random", "flat"], game="schtoss", seats=3, games=games)
    leader, other = rows("match", file, "--show", "gaps")
    (margin,) = (
        row
        for row in rows("match", file, "--show", "head-to-head")
        if (row["player"], row["opponent"]) == (other["player"], leader["player"])
    )
    assert list(other.values())[1:] == pytest.approx(list(margin.values())[3:], abs=2e-4)


def test_against_a_bank_more_rivals_widen_the_interval():
    file = match_file(["flat"] * 5, game="schtoss", games=10)
    half = 2.2414 * 2 * 10 * math.sqrt(100) / 10  # the normal point at 5% / 4; 100 stakes each
    _, *others = rows("match", file, "--show", "gaps")
    assert [row["gap_high"] - row["gap"] for row in others] == pytest.approx([half] * 4, abs=1e-3)


def test_against_a_bank_a_deals_games_add_up_for_each_player():
    tally = Tally(risk.SCHTOSS)
    gaps = Gaps(tally)
    ((game,),) = risk.pool(["flat"], 1)
    ann = game._replace(players=("house", "ann"), scores=(-5, 5), risks=(10.0, 10.0))
    bo = game._replace(players=("house", "bo"), scores=(5, -5), risks=(30.0, 30.0))
    for taker in tally, gaps:
        taker.add([ann, ann, bo])
    assert gaps.rows()[1][1:] == pytest.approx((-10, -10 - 1.96 * 40, -10 + 1.96 * 40), abs=0.01)


def test_against_a_bank_nobody_is_ruled_out_in_a_gauntlet():
    file = match_file(["flat", "random", "random"], game="schtoss", seats=3, schedule="gauntlet")
    assert [row["gap_high"] for row in rows("match", file, "--show", "gaps")] == [0, None, None]


@pytest.mark.slow
def test_a_martingale_seldom_rules_out_flat_stakes():
    deals = risk.pool([risk.MARTINGALE, "flat"], 600, purse=10_000)
    assert risk.flat_is_ruled_out(deals, 20, 300) < 0.05
