"""The rules by number, as in seeds/koltsina.md. K1 and the passing lead are in cli/test_play.py."""

from itertools import combinations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardcli.cards import PACK, parse_cards, spell
from cardcli.errors import IllegalMove
from cardcli.games.koltsina import Move, position
from cardcli.games.koltsina.robots import greedy
from cardcli.games.koltsina.rules import Rules
from cardcli.games.koltsina.state import State
from tests.support import pack_starting


def captures(hand, table):
    return {spell(move.take) for move in position(hand, table).moves if move.take}


def dealt(top="", seats=2, **rules):
    return State.dealt(pack_starting(top), seats, Rules(**rules))


def scores(*piles, **rules):
    state = dealt(seats=len(piles), **rules)
    state.piles = list(map(parse_cards, piles))
    return state.scores()


def drop_all(state):
    while state.turn is not None:
        state.apply(state.moves()[0])


def test_k2_four_cards_to_each_seat_then_the_table_with_no_redeal():
    state = dealt("AH 2D 3C 4S 5H 6D 7C 8S KS KH KD KC")
    assert [spell(state.view(seat).hand) for seat in (0, 1)] == ["AH 2D 3C 4S", "5H 6D 7C 8S"]
    assert (spell(state.view(0).table), state.view(0).stock) == ("KS KH KD KC", 40)


@pytest.mark.parametrize("seats", [2, 4])
def test_k3_k9_seat_0_leads_every_round_of_48_moves(seats):
    state = dealt(seats=seats)
    for _ in range(4 * seats):
        state.apply(state.moves()[0])
    assert state.view(1).hand == PACK[4 * seats + 8 : 4 * seats + 12]
    assert len(state.table) == 4 + 4 * seats
    drop_all(state)
    assert [seat for seat, _ in state.log] == list(range(seats)) * (48 // seats)


def test_k4_k7_k8_a_card_is_dropped_or_captures_into_the_pile():
    state = dealt("7H 2S QS 10D 5C 9H JD AS 3C 4D 7S QH")
    dropped = state.copy()
    dropped.apply("7H")
    assert spell(dropped.view(1).table) == "3C 4D 7S QH 7H"
    state.apply("7H 4D 3C")
    view = state.view(1)
    assert (spell(view.table), spell(view.piles[0]), view.hand_sizes) == (
        "7S QH",
        "7H 3C 4D",
        (3, 4),
    )
    assert (view.last_capturer, str(view.history[0][1])) == (0, "7H 3C 4D")


def test_k5_a_court_card_takes_one_of_its_rank():
    assert captures("QS", "QH QD 5C 7C") == {"QH", "QD"}
    assert captures("JS", "AH 10D") == set()


def test_k6_a_number_card_takes_its_rank_or_one_sum():
    assert captures("3S", "AH 2D 3C") == {"3C", "AH 2D"}
    assert len(captures("9S", "AH AD 2C 3C 4C 5C 6C 9C")) == 10
    assert len(captures("10S", PACK[:12])) == 372
    assert len(captures("10S", PACK[:36])) == 1698


@given(st.lists(st.sampled_from(PACK), min_size=1, max_size=12, unique=True))
def test_captures_agree_with_brute_force(cards):
    played, *table = cards
    expected = {
        spell(take)
        for size in range(1, len(table) + 1)
        for take in combinations(sorted(table), size)
        if sum(card.rank for card in take) == played.rank and (size == 1 or played.rank <= 10)
    }
    assert captures([played], table) == expected


def test_move_counts_from_a_fixed_deal():
    def leaves(state, depth):
        total = 0
        for move in state.moves():
            (after := state.copy()).apply(move)
            total += leaves(after, depth - 1) if depth > 1 else 1
        return total

    state = dealt("7H 2S QS 10D 5C 9H JD AS 3C 4D 7S QH")
    assert [leaves(state, depth) for depth in (1, 2, 5)] == [8, 35, 2767]


def test_k10_the_table_goes_to_the_last_capturer_or_to_nobody():
    state = dealt("7H 2S QS 10D 5C 9H JD AS 3C 4D 7S QH")
    nobody = state.copy()
    state.apply("7H 7S")
    drop_all(state)
    drop_all(nobody)
    assert ([len(pile) for pile in state.piles], state.scores()) == ([52, 0], [5, 0])
    assert (len(nobody.table), nobody.scores()) == (52, [0, 0])


def test_k11_the_five_points():
    assert scores("AH 2H 3H", "AS") == [2, 1]
    assert scores("2S 3H 4H 5H", "10D AS 3S") == [3, 2]


def test_k12_k13_a_tie_for_most_scores_for_nobody():
    assert scores("2S AH", "10D AS", "3H", "4H") == [1, 1, 0, 0]
    assert scores("AS 3S 4H", "4S 5H", "5S 6H", "") == [3, 0, 0, 0]


def test_house_rules():
    assert scores("2C 3H", "2S 3S", scoring_suit="clubs") == [2, 0]
    assert scores("AH 2H", "2S 3S 4H", "10D 5H", "", teams=True) == [3, 2, 3, 2]
    view = position("7H 2S", "3C 4D", rules={"must_capture": True})
    assert list(map(str, view.moves)) == ["2S", "7H 3C 4D"]
    with pytest.raises(IllegalMove, match="may not be dropped"):
        view.sample(Random(1)).apply("7H")


@pytest.mark.parametrize(
    ("move", "why"),
    [
        ("7H 3C 5D", r"3C \+ 5D is 8, not 7"),
        ("QS QH QD", "a queen takes one queen"),
        ("6S 3C 3C", "3C is named twice"),
        ("2H AC AC", "AC is named twice"),
        ("7H 7S 3C 4D", "one card or one sum"),
        ("7H QH", "a queen has no number"),
        ("8H", "8H is not in your hand"),
        ("7H 7D", "7D is not on the table"),
    ],
)
def test_a_wrong_move_says_why_and_changes_nothing(move, why):
    game = position("7H QS 6S 2H", "3C 5D 4D 7S QH QD AC 2S").sample(Random(1))
    before = game.copy()
    with pytest.raises(IllegalMove, match=why):
        game.apply(move)
    assert game == before


def test_moves_come_sorted_with_drops_first():
    moves = position("7H 3S", "AH 2D 3C 4D 7S").moves
    assert list(moves) == sorted(set(moves))
    assert list(map(str, moves)) == [
        *("3S", "7H", "3S AH 2D", "3S 3C", "7H AH 2D 4D", "7H 3C 4D", "7H 7S")
    ]
    assert Move(moves[5].card, list(reversed(moves[5].take))) == moves[5]


def test_greedy_is_the_fixed_yardstick():
    def choices(hand, table, **rules):
        return {str(greedy(position(hand, table, rules=rules), Random(n))) for n in range(20)}

    assert choices("7H 10H", "AH 2D 4D 10D") == {"10H 10D"}
    assert choices("7H", "7S 3C 4D") == {"7H 7S"}  # a spade's 20 beats a card's 17
    assert choices("7H", "7S 3C 4D", scoring_suit="clubs") == {"7H 3C 4D"}
    assert choices("2S 5S KH QH", "") == {"KH", "QH"}


@pytest.mark.parametrize("seats", [2, 4])
def test_a_position_fills_in_what_is_not_named(seats):
    view = position("7H 2S", "3C 4D", seats=seats)
    assert view.hand_sizes == (2,) * seats
    assert view.stock % (4 * seats) == 0
    assert len(view.unseen) == view.stock + 2 * (seats - 1)
    game = view.sample(Random(1))
    game.apply("7H 3C 4D")
    drop_all(game)
    assert sorted(sum(game.piles, ())) == list(PACK)


def test_a_position_keeps_the_piles_that_are_named():
    view = position("7H", "3C", piles=["2S 2H", "10D"])
    assert list(map(spell, view.piles)) == ["2S 2H", "10D"]
    with pytest.raises(ValueError, match="3C is named twice"):
        position("3C", "3C")


def test_a_sample_agrees_with_the_view_and_with_what_is_supposed():
    state = dealt(seats=4)
    state.apply(state.moves()[-1])
    view, kings = state.view(1), parse_cards("KS KH")
    samples = [view.sample(Random(seed), hands={2: kings}) for seed in range(5)]
    assert all(game.view(1) == view and set(kings) < set(game.view(2).hand) for game in samples)
    assert len({game.view(3).hand for game in samples}) == 5
    with pytest.raises(ValueError, match="unseen cards"):
        view.sample(Random(1), hands={2: view.hand[:1]})
