import pytest

from cardcli.cards import PACK, spell
from tests.support.games import prompt_at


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
