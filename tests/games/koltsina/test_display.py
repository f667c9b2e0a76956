import re
from random import Random

import pytest

from cardcli.cards import PACK, spell
from cardcli.engine.referee import Referee
from cardcli.games.koltsina.rules import Rules
from tests.support import pack_starting
from tests.support.games import KOLTSINA, drop_all, prompt_at


@pytest.mark.parametrize("width", [38, 48, 64, 78])
def test_four_seats_fit_a_narrow_screen(width):
    prompt = prompt_at("7H 2S", PACK[8:24], seats=4)
    prompt.display.width = width
    assert max(map(len, prompt.table().splitlines())) <= width


def test_t8_the_viewer_is_at_the_bottom_and_sees_one_hand():
    prompt = prompt_at("7H 2S", "3C 4D", seats=4)
    state, names = prompt.referee.state, prompt.referee.names
    for seat in range(4):
        picture = prompt.display.table(seat)
        bottom, left, top, right = (picture.index(names[(seat + n) % 4]) for n in range(4))
        assert top < left < right < picture.index("Table") < bottom
        assert [spell(hand) in " ".join(picture.split()) for hand in state.hands] == [
            other == seat for other in range(4)
        ]


def teams_after(*moves, names=("Ada", "Ben", "Cy", "Di")):
    hands = "2S AH AD AC  KH 3H 3D 3C  10D 4H 4D 4C  5S 5H 5D 5C"
    pack = pack_starting(f"{hands}  2H KD 10S 9C")
    referee = Referee(KOLTSINA(Rules(teams=True)), names, lambda _: pack)
    for move in moves:
        referee.move(move)
    return referee.display


def test_a_team_has_one_pile_and_the_viewers_team_comes_first():
    display = teams_after("2S 2H", "KH KD", "10D 10S")
    ours = "4 cards, 2 spades 2S 10D"
    assert display.table(2).splitlines()[1:3] == [
        f"Cy and Ada: {ours}",
        "Di and Ben: 2 cards, 0 spades",
    ]
    assert display.table(1).splitlines()[2] == f"Cy and Ada: {ours}"
    assert re.findall(r"(\w+) \(partner", display.table(1)) == ["Di"]
    for watched in display.table(None), display.face_up():
        assert f"Ada and Cy: {ours}" in watched
        assert watched.count("cards") == 2
        assert "partner" not in watched


@pytest.mark.parametrize("width", [38, 42, 64, 78])
def test_teams_with_long_names_fit_a_narrow_screen(width):
    display = teams_after("2S 2H", names=[letter * 24 for letter in "abcd"])
    display.width = width
    assert max(map(len, display.table(0).splitlines())) <= width


@pytest.mark.parametrize("seat", [0, 1, 2, 3, None])
def test_seen_lists_the_stock_and_the_other_hands_and_tells_them_not_apart(seat):
    display = teams_after("2S 2H", "KH KD", "4H")
    state = display.state
    others = [card for place, hand in enumerate(state.hands) if place != seat for card in hand]
    hidden = sorted([*state.stock, *others])
    listed = display.unseen(seat)
    assert re.findall(r"\b\w+[SHDC]\b", listed) == spell(hidden).split()
    assert f"not seen {len(hidden)} cards" in listed
    if seat is not None:
        display.state = state.view(seat).sample(Random(1))
        assert display.unseen(seat) == listed


def test_seen_when_nothing_is_left():
    display = teams_after()
    drop_all(display.state)
    assert display.unseen(0) == "You have seen every card."
