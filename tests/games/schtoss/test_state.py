"""The rules are tested by their numbers in seeds/schtoss.md."""

import pytest

from cardcli.errors import BadInput, IllegalMove
from cardcli.games.schtoss.game import GAME
from cardcli.games.schtoss.rules import PACKS, Rules
from tests.support import pack_starting


def played(*moves, shows="", seats=2, **rules):
    """`cut 1` brings `shows` to the top."""
    house = Rules(**rules)
    pack = pack_starting(shows, PACKS[house.pack])
    state, _ = GAME(house).start(["name"] * seats, lambda _: pack[-1:] + pack[:-1])
    for move in moves:
        state.apply(move)
    return state


def test_s1_packs_and_punters():
    assert [{card.rank for card in PACKS[size]} for size in (36, 32)] == [
        {1, *range(6, 14)},
        {1, *range(7, 14)},
    ]
    assert GAME().table_sizes() == list(range(2, 10))
    with pytest.raises(IllegalMove, match="pack of 32 has no 6S"):
        played("6", pack=32)


def test_s2_s3_no_stake_named_is_the_minimum():
    state = played("7D", "7 50", "leave", seats=4, min_stake=20)
    assert state.view(0).stakes == (0, 20, 50, 0)
    assert [str(move) for _, move in state.log] == ["7D 20", "7S 50", "leave"]
    with pytest.raises(IllegalMove, match="minimum stake is 10"):
        played("7D 9")


def test_the_defaults_follow_the_minimum_stake():
    rules = Rules(min_stake=3)
    assert (rules.limit, rules.purse, rules["bank"]) == (30, 300, 30_000)
    with pytest.raises(BadInput, match=r"10\^15"):
        Rules(purse=10**15)


def test_s4_the_croupier_is_asked_above_the_limit_and_sees_no_card():
    assert played("7D 100").view(1).phase == "cut"
    view = played("7D 101").view(0)
    assert (view.phase, view.asking, view.stakes, str(view.moves[0])) == (
        "accept",
        1,
        (0, 101),
        "refuse",
    )
    assert view == played("QS 101").view(0)
    assert played("7D 101", "accept").view(1).stakes == (0, 101)
    refused = played("7D 101", "refuse")
    assert (refused.view(1).refused, refused.view(1).max_stake) == (True, 100)
    with pytest.raises(IllegalMove, match="after a refusal"):
        refused.apply("7D 101")


def test_s5_purse_and_bank_bound_a_stake():
    with pytest.raises(IllegalMove, match="purse holds only 1,000"):
        played("7D 1001")
    assert played("7D 70", seats=3, bank=100).view(2).max_stake == 30
    sitting_out = played("7D 95", seats=3, bank=100, shows="7H 2S")
    assert sitting_out.view(1).phase == "cut"
    sitting_out.apply("cut 1")
    sitting_out.apply("7D")
    assert sitting_out.turn == 2
    broke = played("7D 95", "8D", "cut 1", seats=3, purse=100, shows="7H 8S")
    assert broke.turn == 2


def test_s6_the_first_punter_with_a_stake_cuts():
    state = played("leave", "7D", "8D", seats=4)
    assert (state.turn, str(state.view(2).moves[0]), len(state.view(2).moves)) == (2, "cut 1", 51)
    for move in ["cut 0", "cut 52", "7D 20"]:
        with pytest.raises(IllegalMove):
            state.apply(move)
    pack = state.packs(0)
    state.apply("cut 17")
    assert state.shown == pack[17:] + pack[:17]


def test_s7_s8_s9_odd_cards_are_the_croupiers_and_only_rank_counts():
    state = played("7D 30", "8D 40", "9D 50", "cut 1", seats=4, shows="7H 8S 2C 3C 4C 9S")
    assert state.scores() == [-60, -30, 40, 50]
    assert [
        (bet.round, bet.seat, str(bet.card), bet.stake, bet.net) for bet in state.view(0).history
    ] == [
        (1, 1, "7D", 30, -30),
        (1, 2, "8D", 40, 40),
        (1, 3, "9D", 50, 50),
    ]


@pytest.mark.parametrize(
    ("plie", "nets"), [("full", [-15, 10]), ("half", [-8, 10]), ("opening", [-15, -10])]
)
def test_s10_plie(plie, nets):
    state = played("7D 15", "8D", "cut 1", seats=3, shows="7H 7S 2C 8S", plie=plie)
    assert state.scores()[1:] == nets


def test_s11_the_end():
    assert played("7D", "cut 1", rounds=2).turn == 1
    assert played("7D", "cut 1", "7D", "cut 1", rounds=2).turn is None
    assert played("leave").turn is None
    assert played("7D 15", "cut 1", bank=20, shows="2S 7S").turn is None


def test_a_forfeit_costs_the_purse_and_passes_the_cut_on():
    state = played("7D", "8D", seats=3, shows="2C 8S")
    state.forfeit(1)
    assert (state.turn, state.view(2).phase) == (2, "cut")
    state.apply("cut 1")
    assert state.scores() == [990, -1000, 10]


def test_history_is_the_last_100_rounds():
    state = played(*["7D", "cut 1"] * 120, rounds=200, shows="2C 7S")
    assert [bet.round for bet in state.view(1).history] == list(range(21, 121))
