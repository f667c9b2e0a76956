from pathlib import Path

import pytest

from cardcli.cards import PACK, spell
from cardcli.errors import BadInput
from tests.support import write
from tests.support.matches import HEAD, read_match


def test_a_deck_stands_in_for_shuffles():
    text = (
        f"# two packs\r\n{spell(PACK).lower()} # first\r\n\r\n{', '.join(map(str, PACK[::-1]))}\r\n"
    )
    Path("two.deck").write_bytes(text.encode("utf-16"))
    match = read_match(HEAD + "deck: two.deck\n")
    assert (match.games, match.pack(1, 0), match.pack(2, 0)) == (4, PACK, PACK[::-1])
    with pytest.raises(BadInput, match=r"m\.yaml:4: the deck's 2 packs can deal 4 games, not 5"):
        read_match(HEAD + "deck: two.deck\ngames: 5\n")
    write("four.deck", "\n".join(spell(PACK[n:] + PACK[:n]) for n in range(4)))
    match = read_match("game: schtoss\nplayers: [flat]\nrules: {rounds: 2}\ndeck: four.deck\n")
    assert (match.games, match.pack(2, 1)[0]) == (2, PACK[3])


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        (spell(PACK).replace("KC", "AS"), "bad.deck:2: AS is there twice; KC is missing"),
        (spell(PACK[1:]), "bad.deck:2: .* has 51; add AS"),
        (spell(PACK).replace("KC", "KX"), "bad.deck:2: `KX` is not a card"),
        ("", "no pack"),
    ],
)
def test_a_bad_deck(line, complaint):
    write("bad.deck", f"# a comment\n{line}\n")
    with pytest.raises(BadInput, match=complaint):
        read_match(HEAD + "deck: bad.deck\n")
