from collections import Counter
from random import Random

import pytest

from benchmarks.levels import random_novice, win_rate
from cardcli.cards import CARD, PACK
from cardcli.engine.seeds import shuffled
from cardcli.games.koltsina import position
from cardcli.games.koltsina.robots import easy, greedy, medium
from cardcli.games.koltsina.rules import Rules
from cardcli.games.koltsina.state import State


@pytest.mark.slow
@pytest.mark.parametrize(("level", "low", "high"), [(easy, 65, 75), (medium, 38, 48)])
def test_a_novice_wins_as_often_as_intended(level, low, high):
    assert low <= win_rate(random_novice, level, 1000, "test")[0] <= high


@pytest.mark.parametrize("level", [easy, medium])
@pytest.mark.parametrize(("seats", "teams"), [(2, False), (4, False), (4, True)])
@pytest.mark.parametrize("must_capture", [False, True])
def test_they_play_legally_under_every_rule(level, seats, teams, must_capture):
    rng = Random(1)
    for _ in range(10):
        rules = Rules(teams=teams, must_capture=must_capture)
        game = State.dealt(tuple(shuffled(PACK, rng)), seats, rules)
        while game.turn is not None:
            view = game.view(game.turn)
            move = level(view, rng)
            assert move in view.moves
            game.apply(move)


def test_easy_misses_sums_more_than_pairs_and_then_drops_a_cheap_card():
    def choices(table):
        return Counter(str(easy(position("7S KH", table), Random(n))) for n in range(200))

    pair, of_two = choices("7D"), choices("3C 4D")
    assert pair["7S 7D"] > 1.5 * of_two["7S 3C 4D"] > 0
    assert set(of_two) == {"7S 3C 4D", "KH"}


def test_medium_avoids_leaving_a_sum():
    assert {str(medium(position("2H KH", "3C 4D"), Random(n))) for n in range(20)} == {"KH"}


def test_medium_finds_the_good_two_among_1698_captures():
    view = position("10S JH QH KH", [card for card in PACK if card.rank < 10])
    assert CARD["2S"] in medium(view, Random(1)).take


def test_greedy_is_the_fixed_yardstick():
    def choices(hand, table, **rules):
        return {str(greedy(position(hand, table, rules=rules), Random(n))) for n in range(20)}

    assert choices("7H 10H", "AH 2D 4D 10D") == {"10H 10D"}
    assert choices("7H", "7S 3C 4D") == {"7H 7S"}  # a spade's 20 beats a card's 17
    assert choices("7H", "7S 3C 4D", scoring_suit="clubs") == {"7H 3C 4D"}
    assert choices("2S 5S KH QH", "") == {"KH", "QH"}
