import pytest

from cardcli.cards import PACK
from cardcli.errors import Quit
from tests.support.games import prompt_at


@pytest.mark.parametrize(
    ("line", "reply"),
    [
        ("7H", "7H can capture"),
        ("7H 3C 5D", "3C + 5D is 8, not 7"),
        ("7 3 5", "3 + 5 is 8, not 7"),
        ("QC QH QD", "a queen takes one queen"),
        ("7H 3C 3C", "3C is named twice"),
        ("7 3 3", "no other three"),
        ("q q", "Which one?"),
        ("2", "type #2"),
        ("#9", "the list has no #9"),
        ("9", "you hold no nine"),
        ("drop 2", "2H or 2D"),
        ("7x", "not a card"),
        ("save", "`help`"),
        ("score", "`help`"),
        ("y", "Which one?"),
        ("histroy", "did you mean `history`?"),
        ("history", "the story"),
        ("rules", "2 for most cards"),
        ("help", "drop 7H"),
        ("moves", "7H 3C 4D"),
        ("hint", "chance to win"),
        ("", "Type a move"),
    ],
)
def test_replies_that_are_no_move(line, reply):
    prompt = prompt_at("7H QC 2D 2H", "3C 4D 5D QH QD")
    assert reply in prompt.feed(line)
    assert prompt.move is None


def test_quit():
    with pytest.raises(Quit):
        prompt_at("7H", "").feed("QUIT")


def test_hundreds_of_captures_stay_readable_and_reachable():
    prompt = prompt_at("10S", PACK[:12])
    picture = prompt.table().splitlines()
    assert len(picture) <= 24
    assert max(map(len, picture)) <= 80
    assert "360 more" in picture[-1]
    pages = [prompt.feed("moves"), *(prompt.feed("more") for _ in range(7))]
    assert "".join(pages).count("#") == 372
    prompt.feed("#372")
    assert str(prompt.move) in pages[-1]
