from random import Random

import numpy as np
import pytest

from cardcli.cards import PACK
from cardcli.games import koltsina
from cardcli.games.koltsina import new_game
from cardcli.pettingzoo import action, env, move, observe


def test_every_legal_move_has_an_action_even_on_a_crowded_table():
    view = koltsina.position("10S 10H JS QS", [*PACK[:36], "JH"])
    seen = observe(view)
    assert sorted(move(view, each) for each in np.flatnonzero(seen["action_mask"])) == list(
        view.moves
    )
    assert list(np.flatnonzero(seen["observation"][:52])) == [36, 37, 40, 44]
    with pytest.raises(ValueError, match="action_mask"):
        move(view, 0)


def test_action_is_the_inverse_of_move():
    game, rng = new_game(1), Random(1)
    while game.turn is not None:
        view = game.view(game.turn)
        assert sorted(map(action, view.moves)) == list(np.flatnonzero(observe(view)["action_mask"]))
        assert all(move(view, action(str(each))) == each for each in view.moves)
        game.apply(rng.choice(view.moves))
    for wrong in "7H 3C", "4H 2C 2C", 7:
        with pytest.raises(ValueError, match=r"no action|give a Koltsina move"):
            action(wrong)


def test_move_still_takes_a_float():
    (table := env("koltsina")).reset(seed=1)
    view = table.view("player_0")
    assert move(view, float(action(view.moves[0]))) == view.moves[0]
