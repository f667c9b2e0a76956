from random import Random

import numpy as np
import pytest

from cardcli.cards import PACK, spell
from cardcli.games import koltsina, schtoss
from cardcli.games.koltsina import position
from tests.support.games import drop_all


def test_cards_may_be_text():
    view = koltsina.position("7H 2S", ["3C", "4D"], piles=["KS", "KH"], seat=1, last_capturer=0)
    assert (view.hand_sizes, str(view.piles), view.last_capturer) == ((1, 2), "((KH,), (KS,))", 0)
    for held in "as", ["AS"]:
        assert str(view.sample(Random(1), hands={0: held}).view(0).hand) == "(AS,)"
    assert koltsina.Move("7h", ["4D", "3C"]) == koltsina.Move("7H", "3C 4D") == view.moves[-1]
    assert schtoss.Move("stake", "7D", 50).card.rank == 7
    with pytest.raises(ValueError, match="numpy"):
        koltsina.Move(np.array(view.hand)[0])


@pytest.mark.parametrize("seats", [2, 4])
def test_a_position_fills_in_what_is_not_named(seats):
    view = position("7H 2S", "3C 4D", seats=seats)
    assert view.hand_sizes == (2,) * seats
    assert view.stock % (4 * seats) == 0
    assert len(view.unseen) == view.stock + 2 * (seats - 1)
    game = view.sample(Random(1))
    game.apply("7H 3C 4D")
    drop_all(game)
    assert sorted(sum(game.piles, ())) == list(PACK)


def test_a_position_keeps_the_piles_that_are_named():
    view = position("7H", "3C", piles=["2S 2H", "10D"])
    assert list(map(spell, view.piles)) == ["2S 2H", "10D"]
    with pytest.raises(ValueError, match="3C is named twice"):
        position("3C", "3C")
