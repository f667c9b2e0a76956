from collections import Counter
from pathlib import Path

import pytest

from cardcli.match.comparison import Comparison
from cardcli.match.run import Run
from cardcli.settings.node import Node
from tests.support import cardcli, in_terminal, record_lines, rows, write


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
    assert list(row) == [
        *("a", "b", "games", "margin", "margin_low", "margin_high", "verdict"),
        *("wins", "draws", "losses"),
    ]
    assert (row["verdict"], row["games"]) == ("stronger", len(record_lines("r.jsonl")) - 1)
    assert 0 < row["margin_low"] < row["margin"] < row["margin_high"]
    assert rows("report", "r.jsonl", "--show", "head-to-head")[0]["margin"] == row["margin"]


def results(row):
    return {key: row[key] for key in ("wins", "draws", "losses")}


@pytest.mark.parametrize("table", [[], ["--players", 4], ["--rule", "teams=true"]])
def test_a_wins_the_games_in_which_it_is_ahead_of_b_or_only_b_forfeits(table):
    for name, best in ("a", "max"), ("b", "min"):
        code = f"rng.random() > 0.025 and {best}(view.moves[-2:])"
        write(f"{name}.py", f"choose = lambda view, rng: {code}")
    words = "--max-games", 60, "--alpha", 1e-9, "--in-process", "--record", "r.jsonl"
    row = compare("a.py", "b.py", *table, *words)
    seats = rows("report", "r.jsonl", "--show", "games")
    scores = {(seat["game"], seat["player"]): seat["score"] for seat in seats}
    out = {(seat["game"], seat["player"]) for seat in seats if seat["result"] == "forfeit"}
    scores |= dict.fromkeys(out, -1)
    pairs = [(scores[game, "a"], scores[game, "b"]) for game in range(1, row["games"] + 1)]
    assert {(-1, -1), (-1, 0), (0, -1)} <= {(min(a, 0), min(b, 0)) for a, b in pairs}
    signs = Counter((a > b) - (a < b) for a, b in pairs)
    assert results(row) == {"wins": signs[1], "draws": signs[0], "losses": signs[-1]}


def test_a_resumed_comparison_counts_the_earlier_wins_too():
    words = "medium", "greedy", "--max-games", 12, "--record", "r.jsonl"
    whole = compare(*words)
    lines = Path("r.jsonl").read_text().splitlines(keepends=True)
    write("r.jsonl", "".join(lines[:6]))
    assert compare(*words, "--resume") == whole


def test_a_deal_that_is_stopped_half_way_is_not_counted():
    given = {"seed": Node.of(1, "seed"), "jobs": Node.of(1, "jobs")}
    comparison = Comparison("koltsina", ("greedy", "random"), given)
    with Run(comparison.match, comparison.settings) as run:
        run.begin()
        list(run.outcomes(enough=lambda game: comparison.settled_by(game) or game.number == 3))
    row = comparison.verdict()._asdict()
    assert (row["games"], results(row)) == (2, {"wins": 2, "draws": 0, "losses": 0})


@pytest.mark.parametrize("name", ["monte_carlo_2", "a_name_that_is_far_too_long_for_the_table"])
def test_a_terminal_shows_the_wins_within_80_columns(name):
    write(f"{name}.py", "choose = lambda view, rng: max(view.moves)")
    words = f"{name}.py", "greedy", "--max-games", 20, "--in-process", "--quiet"
    row = compare(*words)
    with in_terminal("compare", "koltsina", *words, "--seed", 1) as screen:
        shown = screen.read()
    assert "{wins}-{draws}-{losses}".format(**row) in shown
    assert "{margin_low:.2f} to {margin_high:.2f}".format(**row) in " ".join(shown.split())
    assert max(map(len, shown.splitlines())) <= 80
    assert ("-----" in shown) == (name == "monte_carlo_2")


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


def test_schtoss_is_pointed_to_risk():
    assert "--show risk" in cardcli("compare", "schtoss", "flat", "random", code=2).stderr
