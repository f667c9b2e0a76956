"""The coach's measure of a move."""

import re
from itertools import product
from math import prod
from random import Random

import pytest

from cardcli.cards import PACK
from cardcli.games.koltsina import position
from cardcli.games.koltsina.judging import advice, outlook
from cardcli.games.koltsina.judging.analysis import analyse
from cardcli.games.koltsina.judging.judgement import Judgement, judge_move, percent
from cardcli.games.koltsina.judging.lookahead import Lookahead
from cardcli.games.koltsina.moves import parse_move
from tests.support.koltsina import after, ctrl_c_after, game_of, views

CARDS = r"(?:10|[2-9AJQK])[SHDC](?: (?:10|[2-9AJQK])[SHDC])*"


@pytest.mark.parametrize(("seats", "teams"), [(2, False), (4, False), (4, True)])
def test_hint_tutor_and_review_agree(seats, teams):
    warned = 0
    for view in list(views(5, seats, teams=teams))[1::5]:
        rows = re.findall(rf"(?m)^  ({CARDS}) +(\d+%)  (.*)", advice.hint(view, ()))
        for text, shown, why in rows:
            found = judge_move(view, parse_move(text))
            assert (why == found.reason) == bool(found.grade) == bool(found.kind)
            assert (str(found.advice), percent(found.chance_after)) == (rows[0][0], shown)
            assert text != rows[0][0] or found.chance_lost == 0
        for move in view.moves:
            is_mistake = judge_move(view, move).grade in ("mistake", "blunder")
            assert bool(advice.warning(view, move, ())) == is_mistake
            warned += is_mistake
    assert warned


def test_each_seat_plans_its_last_two_cards():
    """Greedy replies would capture at once, and miss the last capture."""
    planned = 0
    for view in (list(views(seed, 4, must_capture=True))[40] for seed in range(60)):
        lookahead = Lookahead(view, 1, Random(0))
        game = game_of(view, lookahead.guesses[0], Random(0))

        def best(game):
            """By seat, its share of the win and its points; None if a choice was not clear."""
            if game.turn is None:
                scores = game.scores()
                return [((s == max(scores)) / scores.count(max(scores)), s) for s in scores]
            ends = [best(after(game, move)) for move in game.moves()]
            if None in ends or len(game.moves()) > len(game.hands[game.turn]):
                return None
            top = max(ends, key=lambda end: end[game.turn])
            return (
                top if all(end == top for end in ends if end[game.turn] == top[game.turn]) else None
            )

        for move in view.moves:
            if exact := best(after(game, move)):
                found = lookahead.trial(move).outlook
                assert (found.chance, found.points) == exact[0]
                planned += 1
    assert planned > 20


@pytest.mark.parametrize("sides", [2, 4])
def test_the_chance_to_win_follows_from_the_chances_of_the_prizes(sides):
    rng = Random(sides)
    by_prize = []
    for may_tie in True, False, False, False:
        weights = [rng.random() for _ in range(sides)] + [0.3 * may_tie]
        by_prize.append([weight / sum(weights) for weight in weights])
    exact = 0
    for winners in product(range(sides + 1), repeat=4):
        scores = [
            sum(p for w, p in zip(winners, (2, 1, 1, 1), strict=True) if w == s)
            for s in range(sides)
        ]
        chance = prod(chances[winner] for chances, winner in zip(by_prize, winners, strict=True))
        exact += chance * (scores[1] == max(scores)) / scores.count(max(scores))
    found = outlook.from_prizes(1, *(list(chances[:-1]) for chances in by_prize))
    assert found.chance == pytest.approx(exact)


def test_a_loss_is_measured_again_before_it_counts():
    """The best of noisy values is too high, so the first measure overstates a sound move's loss."""
    first = again = 0
    for view in list(views(3))[:40]:
        analysis = analyse(view, 1)
        top, other = analysis.moves[0], analyse(view, 12).moves[0]
        if (
            gap := analysis.trial(top).outlook.chance - analysis.trial(other).outlook.chance
        ) > 0.03:
            first += gap
            again += analysis.raw_chance(top) - analysis.raw_chance(other)
    assert again < first / 2


def test_advice_for_a_forced_move_says_so():
    assert [row.reason for row in advice.advice(position("KS"), Random(0), 1)] == [
        "is your only move"
    ]


def test_a_move_outside_the_shortlist_is_judged():
    view = position("10S JH QH KH", [card for card in PACK if card.rank < 10])
    found = judge_move(view, parse_move("10S 9H AH"), effort=2)
    assert found.loss > 0 and found.chance_lost > 0


def judged(chance, lost, sides=2, points=0):
    return Judgement(None, None, 0, "", None, chance, lost, None, sides, points)


@pytest.mark.parametrize(
    ("sides", "losses"),
    [(2, (0.029, 0.03, 0.069, 0.07, 0.149, 0.15)), (4, (0.014, 0.015, 0.034, 0.035, 0.074, 0.075))],
)
def test_each_grade_starts_at_its_stated_part_of_an_even_share(sides, losses):
    grades = [judged(0.5, lost, sides).grade for lost in losses]
    assert grades == [None, "inaccuracy", "inaccuracy", "mistake", "mistake", "blunder"]


@pytest.mark.parametrize(("seats", "teams", "sides"), [(2, False, 2), (4, False, 4), (4, True, 2)])
def test_partners_are_one_side(seats, teams, sides):
    view = next(views(1, seats, teams=teams))
    assert judge_move(view, view.moves[0], 1).sides == sides


@pytest.mark.parametrize(
    ("chance", "sides", "is_decided"),
    [
        (0.1, 2, True),
        (0.11, 2, False),
        (0.05, 4, True),
        (0.06, 4, False),
        (0.9, 4, True),
        (0.89, 2, False),
    ],
)
def test_points_count_only_in_a_decided_game(chance, sides, is_decided):
    grades = [judged(chance, 0, sides, points).grade for points in (0.14, 0.15, 0.29, 0.3, 3)]
    by_points = [None, "inaccuracy", "inaccuracy", "mistake", "mistake"]
    assert grades == (by_points if is_decided else [None] * 5)


def test_the_tutor_warns_of_a_point_thrown_away_in_a_game_that_is_lost():
    warned = 0
    for view in (view for seed in range(25) for view in list(views(seed))[43:]):
        analysis = analyse(view, 20)
        lead, points = analysis.ending(analysis.moves[0])
        for move in view.moves if lead < 0 else ():
            is_costly = analysis.ending(move).points < points
            assert ("as good as lost" in advice.warning(view, move, ())) == is_costly
            warned += is_costly
    assert warned


def test_a_cost_is_told_in_the_measure_that_gave_the_grade():
    assert judged(0, 0, points=1).cost == "costs 1 point in a game as good as lost"
    assert judged(0.99, 0.03, points=0.42).cost == "costs 0.4 points in a game as good as won"
    assert judged(0.09, 0.08, points=1).cost == "cuts your chance to win from 9% to 1%"


def test_ctrl_c_stops_a_search_in_the_middle():
    view = position("7H 2S 9C KD", "3C 4D 5S", seats=4)
    lookahead = Lookahead(view, 30_000, Random(0))
    with pytest.raises(KeyboardInterrupt) as stop, ctrl_c_after(0.01):
        lookahead.trial(view.moves[0])
    assert any(str(step.path).endswith("lookahead.py") for step in stop.traceback)


def test_a_crowded_table_gets_fewer_guesses():
    numbers = [card for card in PACK if card.rank < 10]
    assert analyse(position("10S JH QH KH", numbers[:4]), 5).guesses == 15
    assert analyse(position("10S JH QH KH", numbers), 5).guesses == 1
