import math

import pytest

from cardcli.stats.interval import student_t
from tests.support import simulation
from tests.support.simulation import COUNTER, outcome, real_deals, tally_of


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


@pytest.mark.slow
def test_intervals_cover_the_truth(league):
    found = simulation.coverage(league, deals=20, matches=500)
    assert 0.93 <= found["mean"] <= 0.97
    assert 0.93 <= found["margin"] <= 0.97
    assert simulation.coverage(league, deals=200, matches=100)["elo"] >= 0.91


@pytest.mark.slow
def test_a_martingale_is_seldom_called_a_winner():
    assert simulation.martingale_called_winner(200) <= 0.025


@pytest.mark.slow
def test_duplicate_deals_save_games():
    assert simulation.share_of_games_with_duplicates(500) < 0.8
