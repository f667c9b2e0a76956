import math

import pytest

from benchmarks.marks import PLACES, coverage, population
from cardcli.settings.marks import Mark
from cardcli.stats.grade_interval import Margin, Scatter, grade_interval
from tests.support import match_file, rows
from tests.support.simulation import outcome

TWO_RULES = Mark("a", -5, 5, 50), Mark("b", -5, 5, 50)


def sums(correlation):
    return {("a", "a"): 4, ("b", "b"): 9, ("a", "b"): 6 * correlation, ("b", "a"): 6 * correlation}


def around(a, b):
    return {"a": Margin(a, a - 1, a + 1), "b": Margin(b, b - 1, b + 1)}


@pytest.mark.parametrize(("correlation", "half"), [(0, 5 * math.sqrt(2)), (1, 10), (-0.5, 5)])
def test_the_luck_of_two_rules_adds_up_by_their_correlation(correlation, half):
    found = grade_interval(TWO_RULES, around(0, 0), sums(correlation), 100)
    assert found == pytest.approx((50 - half, 50 + half))


@pytest.mark.parametrize("gap", [0.5, 1.1])
def test_rules_that_could_be_at_their_ends_count_in_full(gap):
    assert grade_interval(TWO_RULES, around(5 - gap, 5 - gap), sums(0), 100)[1] == 100
    assert grade_interval(TWO_RULES, around(gap - 5, gap - 5), sums(0), 100)[0] == 0


def test_rules_of_one_reference_are_applied_to_the_ends_of_its_interval():
    marks = Mark("a", -5, 5, 50), Mark("a", 0.5, 0.5, 30), Mark("a", -2, 2, 20)
    assert grade_interval(marks, around(0, 0), sums(0), 100) == pytest.approx(
        (20 + 5, 30 + 30 + 15)
    )


def test_a_scatter_sums_up_whole_deals():
    scatter = Scatter()
    for deal, (a, b) in enumerate([(1, 0), (2, 4), (3, 2)], start=1):
        scatter.add(outcome(deal, ["me", "a"], [a, 0]), "me", 5)
        scatter.add(outcome(deal, ["b", "me"], [0, b]), "me", 5)
        scatter.add(outcome(deal, ["a", "me"], [0, a]), "me", 5)
    assert scatter.sums() == {("a", "a"): 8, ("b", "b"): 8, ("a", "b"): 4, ("b", "a"): 4}


def test_one_deal_of_schtoss_has_an_interval_by_its_stakes():
    marks = [{"against": "flat", "from": -50000, "to": 50000, "points": 1000}]
    keys = {"game": "schtoss", "seats": 3, "games": 1, "sandbox": False}
    file = match_file(["random"], against=["flat"], marks=marks, **keys)
    (row,) = rows("match", file, "--show", "grades")
    assert row["grade_low"] < row["grade"] < row["grade_high"]


@pytest.mark.slow
def test_the_interval_holds_the_true_grade_in_the_middle_and_at_the_ends():
    cases = (
        "three rules, in the middle",
        "three rules, just at full marks",
        "three rules, just at 0",
    )
    found = coverage(population(60), 20, 300, {case: PLACES[case] for case in cases})
    assert min(found.values()) > 0.92
    assert found["three rules, in the middle"] < 0.98
