import pickle
from random import Random

from cardcli.games.koltsina import Move, position
from tests.support import SAMPLES


def test_a_move_that_a_release_pickled_can_be_played():
    move = pickle.loads((SAMPLES / "released/29a770f/move.pickle").read_bytes())
    assert (move, str(move)) == (Move("7H", "3C 4D"), "7H 3C 4D")
    game = position("7H", "3C 4D KS").sample(Random(1))
    game.apply(move)
    assert list(map(str, game.table)) == ["KS"]
