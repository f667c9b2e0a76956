from random import Random

import pytest

from cardcli import games
from cardcli.cards import PACK, spell
from cardcli.engine.prompt import Prompt
from cardcli.engine.referee import Referee
from cardcli.errors import Fault, Quit
from cardcli.games.koltsina import position
from cardcli.wording import wrapped

KOLTSINA, SCHTOSS = games.find("koltsina"), games.find("schtoss")


def prompt_at(hand, table, seats=2, **rules):
    view = position(hand, table, seats=seats, rules=rules)
    referee = Referee(
        KOLTSINA(view.rules), ["Me", "Lefty", "Top", "Righty"][:seats], lambda _: PACK
    )
    referee.state = referee.display.state = view.sample(Random(1))
    referee.story.append("the story")
    return Prompt(referee, 0)


@pytest.mark.parametrize(
    ("lines", "move"),
    [
        (["7h 3c 4d"], "7H 3C 4D"),
        (["7 3 4"], "7H 3C 4D"),
        (["7♥ takes 4 + 3"], "7H 3C 4D"),
        (["k"], "KD"),
        (["take 3 and 4 with 7"], "7H 3C 4D"),
        (["7 = 3 + 4"], "7H 3C 4D"),
        (["3 4 7"], "7H 3C 4D"),
        (["king"], "KD"),
        (["the queen takes the queen of hearts"], "QC QH"),
        (["drop 7 of hearts"], "7H"),
        (["drop 7"], "7H"),
        (["7H", "drop"], "7H"),
        (["7H", "3 4"], "7H 3C 4D"),
        (["7H", "7S"], "7H 7S"),
        (["7H", "KD"], "KD"),
        (["#1"], "7H 7S"),
        (["q q", "#4"], "QC QD"),
    ],
)
def test_ways_to_move(lines, move):
    prompt = prompt_at("7H QC KD 2H", "3C 4D 7S QH QD")
    for line in lines:
        assert prompt.move is None
        prompt.feed(line)
    assert str(prompt.move) == move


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


def test_half_an_answer_never_drops_another_card():
    prompt = prompt_at("9H 4H", "4D 5D")
    prompt.feed("9H")
    assert "4 alone is not a nine" in prompt.feed("4")
    assert prompt.move is None


@pytest.mark.parametrize("lines", [["y"], ["9", "yes"]])
def test_yes_takes_the_only_capture(lines):
    prompt = prompt_at("9H KS", "4D 5D")
    for line in lines:
        prompt.feed(line)
    assert prompt.move == "9H 4D 5D"


@pytest.mark.parametrize(
    ("lines", "move"),
    [
        (["50 on 7"], "7S 50"),
        (["Д 50"], "QS 50"),
        (["queen of hearts 1,000"], "QH 1000"),
        (["7 all"], "7S 1000"),
        (["all", "ace"], "AS 1000"),
    ],
)
def test_ways_to_stake(lines, move):
    prompt = Prompt(Referee(SCHTOSS(), "ab", lambda _: PACK), 1)
    for line in lines:
        prompt.feed(line)
    assert prompt.move == move


def test_a_bots_answer_is_read_as_before():
    with pytest.raises(Fault):
        Referee(SCHTOSS(), "ab", lambda _: PACK).move("Д 50")


@pytest.mark.parametrize("width", [38, 48, 64, 78])
def test_four_seats_fit_a_narrow_screen(width):
    prompt = prompt_at("7H 2S", PACK[8:24], seats=4)
    prompt.display.width = width
    assert max(map(len, prompt.table().splitlines())) <= width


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


@pytest.mark.parametrize(
    ("game", "rules"),
    [(KOLTSINA, {}), (KOLTSINA, {"teams": True}), (SCHTOSS, {}), (SCHTOSS, {"plie": "opening"})],
)
def test_the_rules_fit_one_screen(game, rules):
    lines = wrapped(game(game.rules_type(**rules)).how_to_play(), 78).splitlines()
    assert len(lines) <= 23
    assert max(map(len, lines)) <= 80
