import math
from itertools import combinations
from random import Random

import pytest

from cardcli.stats.interval import student_t
from tests.stats import simulation
from tests.stats.simulation import COUNTER, outcome, real_deals, tally_of
from tests.support import cardcli, match_file, record_lines, rows, write


@pytest.fixture(scope="module")
def league():
    return real_deals([COUNTER, "greedy", "greedy"], 300)


@pytest.mark.parametrize(
    ("freedom", "point"),
    [(1, 12.706), (2, 4.303), (5, 2.571), (19, 2.093), (300, 1.968), (1000, 1.962)],
)
def test_student_t(freedom, point):
    assert student_t(freedom) == pytest.approx(point, abs=0.001)


def test_the_deal_is_the_sample():
    deals = [
        [outcome(0, "AB", (a, 5 - a)), outcome(0, "BA", (5 - b, b))]
        for a, b in [(5, 1), (4, 4), (2, 3), (3, 4)]
    ]
    half = 3.1824 * math.sqrt(1.25 / 3 / 4)  # the deals' means are 3, 4, 2.5 and 3.5
    assert tally_of(deals).standings()[0][8:11] == pytest.approx(
        (3.25, 3.25 - half, 3.25 + half), abs=1e-3
    )


def test_intervals_cover_the_truth(league):
    found = simulation.coverage(league, deals=20, matches=500)
    assert 0.93 <= found["mean"] <= 0.97
    assert 0.93 <= found["margin"] <= 0.97
    assert simulation.coverage(league, deals=200, matches=100)["elo"] >= 0.91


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


def test_sitting_deals_out_does_not_widen_a_rating():
    deals = [[outcome(0, "AB", (n % 2 * 5, 2))] for n in range(300)]
    deals += [[outcome(0, "AC", (5, 0))]] * 300
    _, low, high = simulation.estimates(tally_of(deals))["elo"]["A"]
    assert high - low < 400


def test_ties_share_a_rank():
    standings = tally_of([[outcome(0, "ABCD", (2, 2, 1, 0))]]).standings()
    assert [row[0] for row in standings] == [1, 1, 3, 4]


@pytest.mark.parametrize("seats", [2, 4])
def test_ratings_agree_with_choix_in_any_order(seats):
    choix = pytest.importorskip("choix")
    names, rng = "ABCDEF", Random(seats)
    deals, pairs = [], []
    for _ in range(300):
        table = rng.sample(range(6), seats)
        scores = [min(5, rng.randrange(4 + player // 2)) for player in table]
        deals.append([outcome(0, [names[player] for player in table], scores)])
        for (a, first), (b, second) in combinations(zip(table, scores, strict=True), 2):
            pairs += [(a, b) if first >= second else (b, a), (a, b) if first > second else (b, a)]
    expected = [1500 + 400 / math.log(10) * each for each in choix.ilsr_pairwise(6, pairs)]
    for order in deals, deals[::-1]:
        ratings = simulation.estimates(tally_of(order))["elo"]
        assert [ratings[name][0] for name in names] == pytest.approx(expected, abs=0.01)


def test_a_martingale_is_seldom_called_a_winner():
    assert simulation.martingale_called_winner(200) <= 0.025


def test_crashing_never_looks_better_than_playing_badly():
    write("crash.py", "def choose(view, rng):\n    raise ValueError\n")
    for seats in 2, 4:
        match_file(["greedy", "crash.py", "random"], games=8, seats=seats)
        table = rows("match", "match.yaml", "--show", "head-to-head")
        margins = {row["player"]: row["margin"] for row in table if row["opponent"] == "greedy"}
        assert margins["crash"] == -5 <= margins["random"]


def test_duplicate_deals_save_games():
    assert simulation.share_of_games_with_duplicates(500) < 0.8


def test_looking_after_every_deal_keeps_the_error_rate():
    margins = [-4, -2, -1, 0, 0, 1, 2, 4]
    found = simulation.verdicts(margins, runs=40, most_deals=400, alpha=0.2, tolerance=0.5)
    assert sum(verdict in ("stronger", "weaker") for verdict, _ in found) <= 8
    found = simulation.verdicts(margins, runs=10, most_deals=400, shift=1)
    assert {verdict for verdict, _ in found} == {"stronger"}


def compare(*words, **more):
    return rows("compare", "koltsina", *words, "--seed", 1, **more)[0]


def test_compare_gives_each_verdict():
    stronger = compare("greedy", "random", "--require-stronger", "--record", "r.jsonl")
    assert list(stronger) == ["a", "b", "games", "margin", "margin_low", "margin_high", "verdict"]
    assert (stronger["verdict"], stronger["games"]) == (
        "stronger",
        len(record_lines("r.jsonl")) - 1,
    )
    assert 0 < stronger["margin_low"] < stronger["margin"] < stronger["margin_high"]
    assert rows("report", "r.jsonl", "--show", "head-to-head")[0]["margin"] == stronger["margin"]
    assert (
        compare("random", "greedy", "--players", 4, "--require-stronger", code=3)["verdict"]
        == "weaker"
    )
    assert compare("greedy", "random", "--rule", "teams=true")["verdict"] == "stronger"
    assert compare("greedy", "greedy", "--max-games", 21) | {
        "games": 20,
        "verdict": "undecided",
    } == compare("greedy", "greedy", "--max-games", 20)


def test_the_stopping_game_depends_on_the_seed_alone():
    one, two = (compare("greedy", "greedy", "--jobs", jobs) for jobs in (1, 2))
    assert one == two
    assert (one["verdict"], one["b"]) == ("equal", "greedy-2")


def test_a_fault_by_either_bot_fails_the_gate():
    write("crash.py", "def choose(view, rng):\n    raise ValueError\n")
    assert compare("greedy", "crash.py", "--require-stronger", code=3)["verdict"] == "stronger"


def test_schtoss_is_pointed_to_odds():
    assert "odds" in cardcli("compare", "schtoss", "flat", "random", code=2).stderr
