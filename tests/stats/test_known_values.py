"""Statistics whose values can be worked out on paper."""

import json
from math import log, log10, sqrt

import pytest

from tests.support import SAMPLES, match_file, pack_starting, record_lines, rows, write

Z, T39 = 1.959964, 2.022691  # the 97.5% points of the normal, and of t for 40 deals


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


THREE_IN_FOUR = [(4, 1)] * 30 + [(0, 5)] * 10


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


@pytest.mark.parametrize(("words", "deals"), [([], 7), (["--alpha", 0.01], 10)])
def test_compare_stops_when_the_bet_against_equality_has_paid_two_over_alpha(words, deals):
    # Every margin is 5, so that the bet is worth 14.8, 25.9, 45.4, 79.4, 139 and 243 after
    # deals 5 to 10.
    write("mute.py", "def choose(view, rng):\n    return None\n")
    (row,) = rows("compare", "koltsina", "greedy", "mute.py", "--seed", 1, "--in-process", *words)
    assert (row["games"], row["margin"], row["verdict"]) == (2 * deals, 5, "stronger")


def test_equal_means_that_the_whole_interval_is_within_the_tolerance():
    (row,) = rows("compare", "koltsina", "greedy", "greedy", "--seed", 1, "--tolerance", 1)
    assert row["verdict"] == "equal"
    # It stops at the first deal that allows it, so one end has only just come inside.
    assert 0.8 < max(-row["margin_low"], row["margin_high"]) <= 1
