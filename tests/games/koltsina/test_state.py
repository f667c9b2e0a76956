"""The rules are tested by their numbers in seeds/koltsina.md.

K5 and K6 are in core/test_board.py, K1 in cli/test_play.py, and the passing lead in play/test_series.py.
"""

from random import Random

import pytest

from cardcli.cards import PACK, parse_cards, spell
from cardcli.errors import IllegalMove
from cardcli.games.koltsina import Move, position
from cardcli.games.koltsina.rules import Rules
from cardcli.games.koltsina.state import State
from tests.support import pack_starting
from tests.support.games import drop_all


def finished(view, *moves, hands=None):
    game = view.sample(Random(0), hands)
    for move in moves:
        game.apply(move)
    assert game.turn is None
    return game


def all_but(cards):
    return [card for card in PACK if str(card) not in cards.split()]


def test_k10_the_table_goes_to_the_last_capturer_not_the_first():
    rest = all_but("KS KH QS QH 10D 2S")
    # Nobody has captured yet, so the first capture and the last both happen here.
    view = position("KS", "KH QH 10D 2S", piles=[rest[:23], rest[23:]])._replace(last_capturer=None)
    game = finished(view, "KS KH", "QS QH")
    end = game.view(0)
    assert (end.last_capturer, end.table) == (1, ())
    assert [len(pile) for pile in end.piles] == [25, 27]
    assert {"10D", "2S"} <= set(map(str, end.piles[1]))


def test_k10_a_later_drop_does_not_claim_the_table():
    rest = all_but("KS KH QS 10D")
    game = finished(position("KS", "KH 10D", piles=[rest[:24], rest[24:]]), "KS KH", "QS")
    assert [len(pile) for pile in game.view(0).piles] == [28, 24]


def test_k10_a_sample_and_its_copy_know_who_captured_last():
    rest = all_but("KS QS 10D")
    view = position("KS", "10D", piles=[rest[:24], rest[24:]])
    assert view.last_capturer == 1
    game = view.sample(Random(0)).copy()
    game.apply("KS")
    game.apply("QS")
    assert [len(pile) for pile in game.view(0).piles] == [24, 28]


def dealt(top="", seats=2, **rules):
    return State.dealt(pack_starting(top), seats, Rules(**rules))


def scores(*piles, **rules):
    state = dealt(seats=len(piles), **rules)
    state.piles = list(map(parse_cards, piles))
    return state.scores()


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


def test_a_sample_agrees_with_the_view_and_with_what_is_supposed():
    state = dealt(seats=4)
    state.apply(state.moves()[-1])
    view, kings = state.view(1), parse_cards("KS KH")
    samples = [view.sample(Random(seed), hands={2: kings}) for seed in range(5)]
    assert all(game.view(1) == view and set(kings) < set(game.view(2).hand) for game in samples)
    assert len({game.view(3).hand for game in samples}) == 5
    with pytest.raises(ValueError, match="unseen cards"):
        view.sample(Random(1), hands={2: view.hand[:1]})
