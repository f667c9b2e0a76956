import copy
import pickle
import subprocess
import sys
from random import Random

import pytest

from cardcli import games
from cardcli.cards import PACK, parse_card, spell
from cardcli.engine.seeds import derive, shuffled
from cardcli.errors import BadInput, IllegalMove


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


def test_a_seed_gives_the_same_cards_on_every_python():
    assert spell(shuffled(PACK, Random(derive("7", "pack 1")))[:8]) == "8D 4H JS 7S 8S AS AD 5C"


def test_games_go_by_every_spelling():
    for spelling in ["KOLTSINA", "Kontsina", "kolitsina", "Κολτσίνα", "ΚΟΝΤΣΙΝΑ"]:
        assert games.find(spelling).name == "koltsina"
    for spelling in ["Schtoss", "shtoss", "STOSS", "штосс"]:
        assert games.find(spelling).name == "schtoss"
    with pytest.raises(BadInput, match="did you mean `koltsina`"):
        games.find("coltsina")
