from itertools import combinations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardcli.cards import PACK, spell
from cardcli.games.koltsina import Move, new_game, position
from cardcli.games.koltsina.core.board import Board, as_set
from cardcli.games.koltsina.core.card_sets import cards_in
from cardcli.games.koltsina.rules import Rules
from tests.support.koltsina import TABLES


def captures(hand, table):
    return {spell(move.take) for move in position(hand, table).moves if move.take}


def test_k5_a_court_card_takes_one_of_its_rank():
    assert captures("QS", "QH QD 5C 7C") == {"QH", "QD"}
    assert captures("JS", "AH 10D") == set()


def test_k6_a_number_card_takes_its_rank_or_one_sum():
    assert captures("3S", "AH 2D 3C") == {"3C", "AH 2D"}
    assert len(captures("9S", "AH AD 2C 3C 4C 5C 6C 9C")) == 10
    assert len(captures("10S", PACK[:12])) == 372
    assert len(captures("10S", PACK[:36])) == 1698


@given(st.lists(st.sampled_from(PACK), min_size=4, max_size=15, unique=True), st.booleans())
def test_the_moves_and_their_order_agree_with_brute_force(cards, must_capture):
    hand, table = cards[:4], cards[4:]
    expected = []
    for played in hand:
        own = [
            Move(played, take)
            for size in range(1, len(table) + 1)
            for take in combinations(table, size)
            if sum(card.rank for card in take) == played.rank and (size == 1 or played.rank <= 10)
        ]
        expected += own if own and must_capture else [Move(played), *own]
    view = position(hand, table, rules={"must_capture": must_capture})
    assert list(view.moves) == sorted(expected)


@pytest.mark.parametrize(("seats", "rules"), TABLES)
def test_a_board_goes_through_a_game_as_a_state_does(seats, rules):
    sides = 2 if rules["teams"] else seats
    for seed in range(12):
        game, rng = new_game(seed, seats, rules), Random(seed)
        board = Board(game.rules, 0, game.table, game.piles, None)
        while game.turn is not None:
            if not board.hand():
                for seat, hand in enumerate(game.hands):
                    board.deal(seat, hand)
            assert (board.turn, cards_in(board.table)) == (game.turn, tuple(sorted(game.table)))
            assert board.hands[:seats] == [as_set(hand) for hand in game.hands]
            assert board.won[:sides] == [
                as_set(sum(game.piles[s::sides], ())) for s in range(sides)
            ]
            last = game.last_capturer
            assert board.last_side == (-1 if last is None else last % sides)
            is_drop = len(game.log) < 4 * seed  # Drops crowd the table.
            move = game.moves()[0] if is_drop else rng.choice(game.moves())
            before = board.table
            later = board.after(as_set([move.card, *move.take]))
            assert board.table == before
            board = later
            game.apply(move)
        board.finish()
        assert board.scores[:sides] == game.scores()[:sides]


def test_if_nobody_has_captured_the_table_goes_to_nobody():
    board = Board(Rules(), 0, PACK, [(), ()], None)
    board.finish()
    assert board.scores == [0, 0, 0, 0]


@pytest.mark.parametrize(
    ("turn", "table", "seats"), [(2, (), 2), (-1, (), 2), (0, (), 5), (0, [3], 2), (0, [56], 2)]
)
def test_what_would_not_fit_on_a_board_is_refused(turn, table, seats):
    with pytest.raises(ValueError, match=r"has no seat|is not a card"):
        Board(Rules(), turn, table, [()] * seats, None)


@pytest.mark.parametrize("seat", [-1, 2, 4])
def test_only_a_seat_at_the_table_is_dealt_cards(seat):
    with pytest.raises(ValueError, match="has no seat"):
        Board(Rules(), 0, (), [(), ()], None).deal(seat, PACK[:4])
