import copy
import pickle
import subprocess
import sys

import pytest

from cardcli.cards import PACK, parse_card
from cardcli.errors import IllegalMove


@pytest.mark.parametrize(
    ("typed", "card"),
    [
        *[("10D", "10D"), ("qs", "QS"), ("1h", "AH"), ("Td", "10D"), ("7♠", "7S"), ("7♥️", "7H")],
        *[("2♦", "2D"), ("3♣", "3C"), ("ΑS", "AS"), ("аs", "AS"), ("κh", "KH"), ("КH", "KH")],
    ],
)
def test_every_way_to_write_a_card(typed, card):
    assert str(parse_card(typed)) == f"{parse_card(typed)}" == card


@pytest.mark.parametrize("typed", ["", "S", "11S", "7X", "0H", "7"])
def test_what_is_no_card(typed):
    with pytest.raises(IllegalMove, match="not a card"):
        parse_card(typed)


def test_a_card_is_a_value_that_cannot_be_changed():
    card = parse_card("QD")
    assert (card.rank, card.suit) == (12, "D")
    assert copy.deepcopy(card) is pickle.loads(pickle.dumps(card)) is card
    with pytest.raises(AttributeError):
        card.rank = 1
    assert all(PACK)


def test_cards_and_moves_hash_alike_in_every_process():
    code = (
        "from cardcli.games import koltsina, schtoss; view = koltsina.position('7H', '3C 4D')\n"
        "print(hash(view.hand), hash(view.moves), hash(schtoss.Move('leave')))"
    )
    runs = [
        subprocess.check_output([sys.executable, "-c", code], env={"PYTHONHASHSEED": seed})
        for seed in "12"
    ]
    assert runs[0] == runs[1]
