import math

import pytest

from cardcli.stats.interval import share_interval, student_t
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


@pytest.mark.parametrize(
    ("seen", "samples", "published"),
    [(81, 263, (0.2535, 0.3682)), (0, 20, (0, 0.2005)), (1, 29, (0.0018, 0.1963))],
)
def test_the_interval_of_a_share_is_wilsons_with_a_correction(seen, samples, published):
    """The figures are those of SciPy's `binomtest`, by the method `wilsoncc`."""
    assert share_interval(seen / samples, samples) == pytest.approx(published, abs=1.5e-4)


def test_the_interval_of_a_share_never_rounds_to_a_certainty():
    assert share_interval(0, 10**6) == (0, 0.0001)
    assert share_interval(1, 10**6) == (0.9999, 1)
