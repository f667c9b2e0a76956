from unittest.mock import Mock

import pytest

from cardcli import games
from cardcli.cards import PACK
from cardcli.engine.prompt import Prompt
from cardcli.engine.referee import Referee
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
        ("nine", "you hold no nine"),
        ("sene", "did you mean `seen`?"),
        ("seen", "You have not seen"),
        ("help", "have not seen yet"),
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


def test_seven_is_not_taken_for_seen():
    assert "you hold no seven" in prompt_at("2D", "3C").feed("seven")


def test_seen_works_off_turn_and_is_of_the_seat_that_asks():
    referee = prompt_at("7H", "3C").referee
    assert "7H" not in Prompt(referee, 0).feed("seen")
    assert "7H" in Prompt(referee, 1).feed("seen")
    assert "7H" in Prompt(referee, None).feed("seen")


def test_schtoss_offers_no_seen_and_its_hint_has_no_fractions():
    prompt = Prompt(Referee(games.find("schtoss")(), ["Bank", "Me"], lambda _: PACK), 1)
    assert "seen" not in prompt.feed("help")
    assert prompt.feed("seen") == "This game has no cards to count."
    assert "48.0% to win" in prompt.feed("hint")
    assert "/" not in prompt.feed("hint")


def test_history_numbers_the_moves_of_every_seat_but_not_a_forfeit():
    referee = Referee(games.find("koltsina")(), ["Me", "Bot"], lambda _: PACK)
    referee.audience = Mock()
    referee.move("AS")
    referee.forfeit(1, "crash", None)
    referee.move("2S")
    assert Prompt(referee, 0).feed("history").splitlines() == [
        "  1. Me dropped AS.",
        "     Bot forfeited (crash).",
        "  2. Bot dropped 2S.",
    ]
