import pytest

from tests.support import cardcli, record_lines, rows, write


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


def compare(*words, **more):
    return rows("compare", "koltsina", *words, "--seed", 1, **more)[0]


def test_a_stronger_bot_passes_the_gate_and_its_record_agrees():
    row = compare("greedy", "random", "--require-stronger", "--record", "r.jsonl")
    assert list(row) == ["a", "b", "games", "margin", "margin_low", "margin_high", "verdict"]
    assert (row["verdict"], row["games"]) == ("stronger", len(record_lines("r.jsonl")) - 1)
    assert 0 < row["margin_low"] < row["margin"] < row["margin_high"]
    assert rows("report", "r.jsonl", "--show", "head-to-head")[0]["margin"] == row["margin"]


def test_a_weaker_bot_fails_the_gate():
    row = compare("random", "greedy", "--players", 4, "--require-stronger", code=3)
    assert row["verdict"] == "weaker"


def test_teams_are_compared():
    assert compare("greedy", "random", "--rule", "teams=true")["verdict"] == "stronger"


def test_it_is_undecided_after_the_last_whole_deal_that_max_games_allows():
    odd, even = (compare("greedy", "greedy", "--max-games", most) for most in (21, 20))
    assert odd | {"games": 20, "verdict": "undecided"} == even


@pytest.mark.slow
def test_the_stopping_game_depends_on_the_seed_alone():
    one, two = (compare("greedy", "greedy", "--jobs", jobs) for jobs in (1, 2))
    assert one == two
    assert (one["verdict"], one["b"]) == ("equal", "greedy-2")


def test_a_fault_by_either_bot_fails_the_gate():
    write("crash.py", "def choose(view, rng):\n    raise ValueError\n")
    assert compare("greedy", "crash.py", "--require-stronger", code=3)["verdict"] == "stronger"


def test_schtoss_is_pointed_to_odds():
    assert "odds" in cardcli("compare", "schtoss", "flat", "random", code=2).stderr
