import json
import math
from collections import Counter
from math import log, log10, sqrt

import pytest

from tests.support import (
    SAMPLES,
    cardcli,
    match_file,
    pack_starting,
    record_lines,
    rows,
    simulation,
    write,
)
from tests.support.simulation import outcome, tally_of

Z, T39 = 1.959964, 2.022691  # the 97.5% points of the normal, and of t for 40 deals
THREE_IN_FOUR = [(4, 1)] * 30 + [(0, 5)] * 10


def test_a_team_counts_once_and_fillers_take_no_rank():
    match_file(["greedy", "random"], rules={"teams": True})
    games = rows("match", "match.yaml")
    assert [row["side"] for row in games[:4]] == [0, 1, 0, 1]
    points = Counter()
    for row in games:
        points[row["player"]] += row["score"] / 2
    standings = rows("match", "match.yaml", "--show", "standings")
    assert {row["player"]: (row["games"], row["points"]) for row in standings} == {
        name: (4, total) for name, total in points.items()
    }
    match_file(["random"], seats=4)
    assert [row["player"] for row in rows("match", "match.yaml", "--show", "standings")] == [
        "random"
    ]


def test_a_gauntlet_is_ranked_by_elo():
    write(
        "mid.py",
        "def choose(view, rng):\n    return rng.choice(view.moves) if rng.random() < 0.25 else max(view.moves, key=lambda m: len(m.take))\n",
    )
    match_file(["mid.py", "greedy", *["random"] * 6], schedule="gauntlet", games=60, seed=7)
    done = cardcli("match", "match.yaml", "--show", "standings", "--format", "json", "--in-process")
    first, second, *_ = json.loads(done.stdout)
    assert (first["player"], second["player"], first["mean"] < second["mean"]) == (
        "greedy",
        "mid",
        True,
    )
    assert "ranked by Elo" in done.stderr


def test_groups_that_never_met_and_few_deals_are_told():
    for group in "ABCDE", "XY":
        match_file([{"name": name, "strategy": "random"} for name in group], seed=group)
        done = cardcli("match", "match.yaml", "--record", f"{group}.jsonl")
        assert done.stderr.count("Only 2 deals") == 1
    assert "Only 2 deals" in cardcli("match", "match.yaml", "--dry-run").stderr
    assert "never met" in cardcli("report", "ABCDE.jsonl", "XY.jsonl").stderr
    for row in rows("report", "ABCDE.jsonl", "--show", "standings"):
        assert row["elo_low"] is None or row["elo_high"] - row["elo_low"] > 200


def test_two_gauntlets_together_are_ranked_by_elo():
    for order in "ABCD", "BACD":
        players = [{"name": name, "strategy": "random"} for name in order]
        cardcli("match", match_file(players, schedule="gauntlet", seed=order), "--record", order)
    assert "ranked by Elo" in cardcli("report", "ABCD", "BACD").stderr


def near(*values):
    return pytest.approx(values, abs=0.0002)


def around(value, half):
    return near(value, value - half, value + half)


def estimate(row, column):
    return row[column], row[f"{column}_low"], row[f"{column}_high"]


def report(scores, show, **keys):
    """A against B, a game to a deal. `report` trusts the scores, so any moves will do."""
    header, game, *_ = record_lines(SAMPLES / "released" / "koltsina.jsonl")
    header["players"] = [header["players"][0] | {"name": name} for name in "AB"]
    games = [
        game | {"game": number, "deal": number, "players": ["A", "B"], "scores": pair} | keys
        for number, pair in enumerate(scores, start=1)
    ]
    write("r.jsonl", "".join(json.dumps(line) + "\n" for line in [header, *games]))
    return rows("report", "r.jsonl", "--show", show)


def test_the_standings_of_three_wins_in_four():
    a, b = report(THREE_IN_FOUR, "standings")
    counts = "player", "rank", "games", "wins", "draws", "losses", "forfeits", "points"
    assert [a[column] for column in counts] == ["A", 1, 40, 30, 0, 10, 0, 120]
    assert [b[column] for column in counts] == ["B", 2, 40, 10, 0, 30, 0, 80]
    assert estimate(a, "mean") == around(3, T39 * sqrt(3 / 39))
    # Odds of three to one, and the standard error of their logarithm, each split between two.
    half = T39 * 200 / log(10) / sqrt(39 * 0.75 * 0.25)
    assert estimate(a, "elo") == around(1500 + 200 * log10(3), half)
    assert estimate(b, "elo") == around(1500 - 200 * log10(3), half)


def test_the_margin_of_three_wins_in_four():
    a, b = report(THREE_IN_FOUR, "head-to-head")
    assert estimate(a, "margin") == around(1, T39 * sqrt(12 / 39))
    assert estimate(b, "margin") == around(-1, T39 * sqrt(12 / 39))


def test_a_draw_is_counted_apart_and_rated_as_half_a_win():
    a, b = report([(3, 2), (1, 1)] * 20, "standings")
    assert [(row["wins"], row["draws"], row["losses"]) for row in (a, b)] == [
        (20, 20, 0),
        (0, 20, 20),
    ]
    assert (a["elo"] - b["elo"],) == near(400 * log10(3))


def test_an_interval_stops_at_the_possible_scores():
    scores = [(5, 0)] * 39 + [(0, 5)]
    a, b = report(scores, "standings")
    assert (a["mean_high"], b["mean_low"]) == (5, 0)
    a, b = report(scores, "head-to-head")
    assert (a["margin_high"], b["margin_low"]) == (5, -5)


def test_when_both_forfeit_neither_is_ahead():
    table = report([(0, 0)], "head-to-head", faults=["crash", "crash"], fault_moves=[0, 1])
    assert [row["margin"] for row in table] == [0, 0]


def test_a_robot_that_fills_a_seat_is_left_out_of_the_average_rating():
    table = rows(
        "match", match_file(["greedy", "random", "random"], seats=3), "--show", "standings"
    )
    assert len(table) == 3
    assert (sum(row["elo"] for row in table),) == near(3 * 1500)


def test_schtoss_intervals_come_from_the_stakes():
    # With this pack and cut the two always wins: 60 and 20 a game, from two rounds each.
    write(
        "bot.py",
        "def choose(view, rng, stake):\n    return 'cut 1' if view.phase == 'cut' else f'2 {stake}'",
    )
    write("fixed.deck", (" ".join(map(str, pack_starting("KS AS 2S"))) + "\n") * 80)
    players = [
        {"name": name, "strategy": "bot.py", "params": {"stake": stake}}
        for name, stake in [("A", 30), ("B", 10)]
    ]
    match_file(players, game="schtoss", seats=3, games=40, deck="fixed.deck", rules={"rounds": 2})
    a, b, house = rows("match", "match.yaml", "--show", "standings", "--record", "r.jsonl")
    per_chip = Z * sqrt(80) / 40
    assert estimate(a, "mean") == around(60, 30 * per_chip)
    assert estimate(b, "mean") == around(20, 10 * per_chip)
    # Stakes that may ride on the same cards add up, where independent ones add as squares.
    assert estimate(house, "mean") == around(-80, 40 * per_chip)
    a_over_b = rows("report", "r.jsonl", "--show", "head-to-head")[0]
    assert estimate(a_over_b, "margin") == around(40, 40 * per_chip)


@pytest.mark.parametrize(
    "games",
    [
        [((5, 0), None)],
        [((2, 2), None)] * 3,
        [((5, 0), None)] * 3,
        [((5, 0), None), ((4, 1), None), ((3, 2), None)],
        [((0, 2), ("crash", None))] * 3,
        [((0, 0), ("crash", "timeout"))] * 3,
    ],
)
def test_odd_matches_give_sensible_cells(games):
    tally = tally_of([[outcome(0, "AB", scores, faults)] for scores, faults in games])
    for found in simulation.estimates(tally).values():
        for value, low, high in found.values():
            assert math.isfinite(value)
            assert (low, high) == (None, None) or (-1e5 < low <= value <= high < 1e5 and low < high)
    assert all(row[2] == sum(row[3:7]) for row in tally.standings())


def test_ties_share_a_rank():
    standings = tally_of([[outcome(0, "ABCD", (2, 2, 1, 0))]]).standings()
    assert [row[0] for row in standings] == [1, 1, 3, 4]


def test_crashing_never_looks_better_than_playing_badly():
    write("crash.py", "def choose(view, rng):\n    raise ValueError\n")
    for seats in 2, 4:
        match_file(["greedy", "crash.py", "random"], games=8, seats=seats)
        table = rows("match", "match.yaml", "--show", "head-to-head")
        margins = {row["player"]: row["margin"] for row in table if row["opponent"] == "greedy"}
        assert margins["crash"] == -5 <= margins["random"]
