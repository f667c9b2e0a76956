import math
from itertools import combinations
from random import Random

import pytest

from tests.support import simulation
from tests.support.simulation import outcome, tally_of


def test_sitting_deals_out_does_not_widen_a_rating():
    deals = [[outcome(0, "AB", (n % 2 * 5, 2))] for n in range(300)]
    deals += [[outcome(0, "AC", (5, 0))]] * 300
    _, low, high = simulation.estimates(tally_of(deals))["elo"]["A"]
    assert high - low < 400


@pytest.mark.slow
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
