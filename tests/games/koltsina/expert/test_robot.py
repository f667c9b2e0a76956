import os
import subprocess
import sys
from random import Random

import pytest

from cardcli.cards import CARD, PACK
from cardcli.engine.seeds import shuffled
from cardcli.entries.entry import BUILT_IN, Entry
from cardcli.errors import Fault
from cardcli.games.koltsina import position
from cardcli.games.koltsina.expert.inference import hand_odds
from cardcli.games.koltsina.expert.robot import assess, expert
from cardcli.games.koltsina.game import Koltsina
from cardcli.games.koltsina.robots import greedy
from cardcli.games.koltsina.rules import Rules
from cardcli.games.koltsina.state import State
from cardcli.players.strategy import load
from tests.support.koltsina import ctrl_c_after, guesses

NUMBERS = [card for card in PACK if card.rank < 10]


def deal(seed, seats=2, **rules):
    return State.dealt(tuple(shuffled(PACK, Random(seed))), seats, Rules(**rules))


def play_greedily(game, moves, rng):
    for _ in range(moves):
        game.apply(greedy(game.view(game.turn), rng))
    return game


def brute_force(game, seat):
    """The final lead of `seat` in points, trying every move of both players."""
    if game.turn is None:
        return game.scores()[seat] - game.scores()[1 - seat]
    best = max if game.turn == seat else min
    return best(brute_force(after(game, move), seat) for move in game.moves())


def after(game, move):
    game = game.copy()
    game.apply(move)
    return game


@pytest.mark.parametrize(("seats", "teams"), [(2, False), (4, False), (4, True)])
@pytest.mark.parametrize("suit", ["spades", "clubs"])
@pytest.mark.parametrize("must_capture", [False, True])
def test_it_plays_legally_under_every_rule(seats, teams, suit, must_capture):
    game = deal(suit, seats, teams=teams, scoring_suit=suit, must_capture=must_capture)
    rng = Random(1)
    while game.turn is not None:
        view = game.view(game.turn)
        move = expert(view, rng, effort=1)
        assert move in view.moves
        game.apply(move)


@pytest.mark.parametrize("seats", [2, 4])
def test_its_advice_starts_with_its_own_move_and_goes_on_by_points(seats):
    game = deal(2, seats)
    while game.turn is not None:
        view = game.view(game.turn)
        moves, points = zip(*assess(view, Random(3), effort=1), strict=True)
        assert moves[0] == expert(view, Random(3), effort=1)
        assert len(set(moves)) == len(moves) and set(moves) <= set(view.moves)
        assert all(0 <= expected <= 5 for expected in points)
        assert list(points[1:]) == sorted(points[1:], reverse=True)
        game.apply(moves[0])


def test_the_same_view_and_seed_give_the_same_advice_in_any_process():
    code = (
        "from random import Random; from cardcli.games.koltsina import position;"
        "from cardcli.games.koltsina.expert import robot;"
        "print(robot.assess(position('7H 2S 9C KD', '3C 4D 5S'), Random(4), 3))"
    )
    here = assess(position("7H 2S 9C KD", "3C 4D 5S"), Random(4), 3)
    for salt in "1", "2":
        env = os.environ | {"PYTHONHASHSEED": salt}
        there = subprocess.check_output([sys.executable, "-c", code], env=env, text=True)
        assert there.strip() == str(here)


@pytest.mark.parametrize(("seed", "played"), [(1, 40), (3, 40), (4, 40), (2, 41), (6, 42), (7, 42)])
def test_the_last_round_for_two_is_played_for_the_best_lead_in_points(seed, played):
    # The lead decides the result, so it is never worse by win, draw or loss either.
    rng = Random(seed)
    game = play_greedily(deal(seed, must_capture=seed % 4 == 3), played, rng)
    while game.turn is not None:
        seat, view = game.turn, game.view(game.turn)
        leads = {move: brute_force(after(game, move), seat) for move in view.moves}
        assert leads[expert(view, rng, effort=1)] == max(leads.values())
        game.apply(rng.choice(view.moves))


def test_the_last_move_is_assessed_at_the_final_score():
    game = play_greedily(deal(5), 47, Random(5))
    for move, points in assess(game.view(1), Random(5)):
        assert points == after(game, move).scores()[1]


@pytest.mark.parametrize("seats", [2, 4])
def test_it_copes_with_1698_captures(seats):
    view = position("10S JH QH KH", NUMBERS, seats=seats)
    assert sum(bool(move.take) for move in view.moves) == 1698
    assert CARD["2S"] in expert(view, Random(6)).take


def test_a_last_round_too_big_to_solve_is_searched():
    view = position("10S 10H JS QS", NUMBERS, piles=["JH JD QH QD", "KS KH KD KC"])
    assert view.stock == 0
    assert expert(view, Random(7)) in view.moves


@pytest.mark.parametrize(
    "view",
    [
        position("KS"),
        position("7H 2S", "3C 4D", piles=["AS 10D 9H", "KS KH"]),
        position("7H 2S", "3C 4D", piles=[PACK[-20:], PACK[:4], "8S 8H", "6D"]),
        position("KS KH", "KD", piles=[PACK[:25], PACK[25:44]]),
    ],
    ids=["one move", "odd stock", "four piles", "cards that are never dealt"],
)
def test_it_assesses_positions_made_by_hand(view):
    advice = assess(view, Random(8), effort=2)
    assert advice
    assert all(move in view.moves and 0 <= points <= 5 for move, points in advice)


def test_it_takes_the_good_ten():
    assert str(expert(position("10H 5C 8D KD", "10D 5H KH"), Random(9))) == "10H 10D"


def test_a_capture_not_made_tells_against_the_cards_that_could_make_it():
    game = position("KS QS 8H 9H", "3C 4D").sample(Random(10), {1: [CARD["JH"]]})
    game.apply("KS")
    game.apply("JH")
    view = game.view(0)
    odds = hand_odds(view)[1]
    assert max(odds[CARD[text]] for text in ("3H", "7D", "KC")) < odds[CARD["6D"]] / 10
    stream = guesses(view, Random(10))
    held = [card.rank for _ in range(100) for card in next(stream).view(1).hand]
    assert held.count(7) < held.count(6) / 4


@pytest.mark.parametrize("effort", [0, -1, 2.5, "9", True, None, 10**9])
def test_a_bad_effort_is_refused(effort):
    entry = Entry(BUILT_IN, "expert", params={"effort": effort})
    with pytest.raises(Fault, match="effort is a whole number from 1 to 10,000"):
        load(entry, Koltsina())


def test_it_beats_greedy_at_low_effort():
    rng, lead = Random(11), 0
    for number in range(20):
        game, seat = deal(number // 2), number % 2
        while game.turn is not None:
            view = game.view(game.turn)
            game.apply(expert(view, rng, effort=2) if game.turn == seat else greedy(view, rng))
        lead += game.scores()[seat] - game.scores()[1 - seat]
    assert lead >= 10


def test_ctrl_c_stops_a_search_in_the_middle():
    view = position("7H 2S 9C KD", "3C 4D 5S")
    with pytest.raises(KeyboardInterrupt) as stop, ctrl_c_after(0.02):
        expert(view, Random(1), effort=10_000)
    assert any(step.name.endswith("_test") for step in stop.traceback)


@pytest.mark.parametrize("change", [{"turn": 7, "stock": 17}, {"piles": (PACK[:-1], ())}])
def test_a_view_that_no_game_has_is_refused(change):
    view = position("7H 2S 9C KD", "3C 4D 5S")._replace(**change)
    with pytest.raises(ValueError, match="no game has this view"):
        expert(view, Random(1))
