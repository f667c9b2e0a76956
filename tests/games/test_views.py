"""A view is hashable, and is the key for a search over information sets."""

import pickle
from random import Random

import pytest

import cardcli
from cardcli.engine.seeds import shuffled
from cardcli.games import koltsina, schtoss
from tests.support import write
from tests.support.games import SCHTOSS, TABLES


def assert_keys(views):
    """Two views are one key exactly if all their fields read the same."""
    assert len(set(views)) == len(set(map(repr, views))) == len({(v, repr(v)) for v in views})


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("seats", "rules"), [*TABLES, (2, {"must_capture": True})])
def test_in_koltsina_every_sample_of_a_view_gives_that_view(seats, rules, seed):
    rng = Random(seed)
    game = koltsina.new_game(seed, seats, rules)
    views = []
    while game.turn is not None:
        mover = game.turn
        move = rng.choice(game.moves())
        twin = game.view(mover).sample(rng)
        game.apply(move)
        twin.apply(str(move))
        if len(game.log) % (4 * seats):  # A new hand would tell them apart.
            assert twin.view(mover) in {game.view(mover)}
        for seat in range(seats):
            view = game.view(seat)
            guess = view.sample(rng)
            assert (guess.view(seat), hash(guess.view(seat))) == (view, hash(view))
            other = (seat + 1) % seats
            is_right = guess.hands[other] == game.hands[other]
            assert (guess.view(other) == game.view(other)) == is_right
            views += view, guess.view(seat), guess.view(other)
    assert_keys(views)


@pytest.mark.parametrize("seed", range(6))
def test_in_schtoss_a_view_hides_the_other_cards_and_the_pack_until_the_cut(seed):
    rng = Random(seed)
    rules = SCHTOSS.rules_type(limit=20)
    packs = [tuple(shuffled(SCHTOSS().pack(), rng)) for _ in range(rules.rounds + 1)]
    names = "bank", "a", "b", "c"
    game, _ = SCHTOSS(rules).start(names, packs.__getitem__)
    views = []
    choices = []
    while game.turn is not None:
        for seat in range(len(names)):
            # The twin has another pack for this round, and the others have staked on other cards.
            other_packs = [*packs[: game.round - 1], packs[-1]]
            twin, _ = SCHTOSS(rules).start(names, other_packs.__getitem__)
            for mover, move in game.log:
                if move.card and mover != seat and twin.round == game.round:
                    move = schtoss.Move("stake", rng.choice(packs[0]), move.amount)
                twin.apply(move)
            view = game.view(seat)
            assert (twin.view(seat), hash(twin.view(seat))) == (view, hash(view))
            views += view, twin.view(seat)
        choices.append(game.view(game.turn))
        move = rng.choice(choices[-1].moves)
        if move.card:
            move = schtoss.Move("stake", move.card, 10 if game.refused else rng.choice([10, 30]))
        game.apply(move)
    assert len(set(choices)) == len(game.log)
    assert_keys(views)


KEEPS_ITS_VIEWS = """
import copy, pickle
from pathlib import Path
seen = {}
def choose(view, rng):
    assert view not in seen
    seen[view] = None
    assert copy.deepcopy(view) in seen
    if hasattr(view, "sample"):
        assert view.sample(rng).view(view.seat) in seen
    Path("views").write_bytes(pickle.dumps(list(seen)))
    return view.moves[-1]
"""


@pytest.mark.parametrize(("game", "seats"), [("koltsina", 2), ("koltsina", 4), ("schtoss", 3)])
def test_a_bots_own_process_has_the_same_keys_as_the_referee(game, seats):
    players = [write("bot.py", KEEPS_ITS_VIEWS), "random"]
    match = {"game": game, "players": players, "seats": seats, "games": 1, "seed": 1}
    list(cardcli.run_match(match, record="r.jsonl", jobs=1, strict=True))
    (played,) = cardcli.read_record("r.jsonl")
    own = {view for view, _ in played.turns() if played.players[view.seat] == "bot"}
    with open("views", "rb") as file:
        assert set(pickle.load(file)) == own
    assert len(own) > 9
