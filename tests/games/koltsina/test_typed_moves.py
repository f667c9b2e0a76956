import pytest

from tests.support.games import prompt_at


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
