"""The search is too hopeful, so the coach corrects the chance to win that it finds."""

from math import log
from random import Random

import pytest

from cardcli.games.koltsina import new_game
from cardcli.games.koltsina.judging.analysis import CORRECTION, Analysis
from cardcli.games.koltsina.robots import greedy


def log_odds(chance):
    return log(chance / (1 - chance))


def test_an_even_chance_is_corrected_downwards_at_every_table():
    assert all(shift < 0 for _, shift in CORRECTION.values())


@pytest.mark.parametrize(
    ("layout", "seats", "rules", "played"),
    [
        ("two", 2, None, 2),
        ("four", 4, None, 4),
        ("four", 4, None, 32),
        ("teams", 4, {"teams": True}, 4),
        ("teams", 4, {"teams": True}, 32),
    ],
)
def test_the_correction_multiplies_the_log_odds_by_its_slope_and_adds_its_shift(
    layout, seats, rules, played
):
    game, rng = new_game(1, seats, rules), Random(1)
    for _ in range(played):
        game.apply(greedy(game.view(game.turn), rng))
    analysis = Analysis(game.view(game.turn), 4)
    best = analysis.moves[0]
    slope, shift = CORRECTION[layout, not game.stock]
    expected = slope * log_odds(analysis.raw_chance(best)) + shift
    assert log_odds(analysis.chance(best)) == pytest.approx(expected, abs=0.02)
