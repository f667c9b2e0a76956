"""What the coach's search finds for one move."""

from random import Random

import pytest

from cardcli.games.koltsina import new_game
from cardcli.games.koltsina.expert.evaluation import Evaluation
from cardcli.games.koltsina.judging.lookahead import Lookahead
from cardcli.games.koltsina.robots import greedy
from tests.support.koltsina import game_of


def view_after(played, seed, seats, **rules):
    game, rng = new_game(seed, seats, rules), Random(seed)
    for _ in range(played):
        game.apply(greedy(game.view(game.turn), rng))
    return game.view(game.turn)


def test_under_must_capture_no_follow_up_drops_a_card_that_can_capture():
    for seed in range(40):
        view = view_after(40, seed, 2, must_capture=True)
        lookahead = Lookahead(view, 1, Random(0))
        for move in view.moves:
            game = game_of(view, lookahead.guesses[0], Random(0))
            game.apply(move)
            legal = set()
            for reply in game.moves():
                replied = game.copy()
                replied.apply(reply)
                legal |= {each._cards for each in replied.moves()}
            [(_, follow_up)] = lookahead.trial(move).follow_ups
            assert follow_up in legal


def test_the_last_capture_counts_for_the_team_of_a_second_partner():
    views = (view_after(47, seed, 4, teams=True) for seed in range(20))
    view = next(view for view in views if view.moves[-1].take)
    assert view.seat == 3
    assert Lookahead(view, 5, Random(0)).trial(view.moves[-1]).last_captures == 5


def test_the_good_two_and_the_good_ten_always_go_to_some_side():
    """The fitted chances of the four sides need not add up to 1, so they are scaled."""
    for seed in range(60):
        view = view_after(15, seed, 4)
        lookahead, move = Lookahead(view, 1, Random(0)), view.moves[0]
        board = lookahead.guesses[0].after(move._cards)
        evaluation = Evaluation(view)
        found = lookahead.trial(move).outlook.prizes[2:]
        for prize, chance in zip((evaluation.two, evaluation.ten), found, strict=True):
            fitted = [prize.chance_on(board, side) for side in range(4)]
            assert chance == pytest.approx(fitted[view.seat] / sum(fitted))
