"""`State.playout` is held to `apply`, draw for draw, as the manual describes it."""

from random import Random
from types import SimpleNamespace

import pytest

from cardcli.cards import PACK
from cardcli.games.koltsina import new_game, position
from cardcli.games.koltsina.robots import greedy
from tests.support.koltsina import TABLES


def at_random(view, rng):
    card = view.hand[int(rng.random() * len(view.hand))]
    ways = [move for move in view.moves if move.card == card]
    return ways[int(rng.random() * len(ways))] if ways[-1].take else ways[0]


def assert_same_as_apply(game, seed):
    before = game.copy()
    for policy, choose in ("random", at_random), ("greedy", greedy):
        rng, own = Random(seed), Random(seed)
        slow = game.copy()
        while slow.turn is not None:
            slow.apply(choose(slow.view(slow.turn), own))
        assert (game.playout(rng, policy), rng.random()) == (slow.scores(), own.random())
    assert game == before


@pytest.mark.parametrize(("seats", "rules"), TABLES)
def test_a_playout_is_the_game_that_apply_plays(seats, rules):
    for seed in range(98):
        game, rng = new_game(seed, seats, rules), Random(seed)
        for _ in range(seed // 2):  # every move of a game, and its end; drops crowd the table
            game.apply(game.moves()[0] if seed % 2 else rng.choice(game.moves()))
        if seed % 7 == 0:
            game.forfeit(seats - 1)
        assert_same_as_apply(game, seed)


def test_positions_made_by_hand():
    crowded = position("10S JH QH KH", [card for card in PACK if card.rank < 10])
    for view in crowded, position("7H 2S", "3C 4D", ["AS", "AH AD"], seat=1):
        assert_same_as_apply(view.sample(Random(1)), 1)


def test_a_key_is_equal_only_for_equal_positions():
    def keys(game, depth):
        cards = [*game.hands, game.table, *game.piles]
        yield game.key(), (*map(frozenset, cards), game.last_capturer, game.turn)
        for move in game.moves() if depth else ():
            (later := game.copy()).apply(move)
            yield from keys(later, depth - 1)

    pairs = list(keys(new_game(3), 4))
    assert len(pairs) > len(set(pairs)) == len(dict(pairs)) == len({plain for _, plain in pairs})
    view = new_game(3).view(0)
    hands = {1: view.unseen[:4]}
    assert view.sample(Random(1), hands).key() != view.sample(Random(2), hands).key()
    assert new_game(3).key() != new_game(3, rules={"must_capture": True}).key()


@pytest.mark.parametrize("arguments", [(Random(1), "best"), (7,)])
def test_bad_arguments(arguments):
    with pytest.raises(ValueError, match=r"`policy`|`rng`"):
        new_game(1).playout(*arguments)


@pytest.mark.parametrize("luck", [1.0, -0.5, float("nan")])
def test_a_source_of_chance_that_leaves_its_range_is_refused(luck):
    with pytest.raises(ValueError, match="not from 0 up to 1"):
        new_game(1).playout(SimpleNamespace(random=lambda: luck))


def test_a_stock_that_a_bot_has_made_a_list_is_played_out():
    game = new_game(1)
    expected = game.playout(Random(1))
    game.stock = list(game.stock)
    assert game.playout(Random(1)) == expected
