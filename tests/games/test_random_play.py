from dataclasses import fields
from itertools import combinations, product
from random import Random

import pytest

from cardcli import games
from cardcli.cards import PACK
from cardcli.engine.game import BankingGame
from cardcli.engine.referee import Referee
from cardcli.engine.seeds import shuffled
from cardcli.errors import IllegalMove
from cardcli.games.koltsina import Move
from cardcli.games.koltsina.state import State
from cardcli.games.schtoss.view import legal
from cardcli.records.format import Header, game_line, read_game
from cardcli.records.replay import outcome_of


def tables():
    for kind in map(games.find, games.names()):
        choices = {
            rule.name: (False, True) if rule.default is False else rule.metadata["among"]
            for rule in fields(kind.rules_type)
            if not rule.metadata["most"]
        }
        for number, chosen in enumerate(product(*choices.values())):
            tight = (
                {"purse": 300, "bank": 400, "limit": 40}
                if issubclass(kind, BankingGame) and number % 2
                else {}
            )
            game = kind(kind.rules_type(**dict(zip(choices, chosen, strict=True)), **tight))
            for seats in game.table_sizes():
                yield pytest.param(game, seats, id=f"{game.name}-{seats}-{number}")


@pytest.mark.parametrize(("game", "seats"), list(tables()))
def test_random_play(game, seats):
    rng = Random(f"{game.rules}{seats}")
    names = [f"p{seat}" for seat in range(seats)]
    referee = Referee(game, names, lambda _: tuple(shuffled(game.pack(), rng)))
    state, seen = referee.state, {}
    while state.turn is not None:
        view = state.view(state.turn)
        assert game.view_from_json(view.to_json()) == view
        view_updater, since = seen.get(view.seat) or (game.view_updater(view.to_json()), None)
        assert since is None or view_updater(game.changes(state, since)) == view
        seen[view.seat] = view_updater, len(state.log)
        assert list(view.moves) == sorted(set(view.moves))
        CHECKS[game.name](state, view, rng)
        assert all(len(line) <= 80 for line in referee.display.table(state.turn).splitlines())
        referee.move(game.robots["random"](view, rng))
    recorded = read_game(game_line(referee, 1, 1), Header(game, "", seats, ()), "")
    assert outcome_of(game, recorded, details=True)._replace(moves=()) == referee.outcome(1, 1)


def check_koltsina(state, view, rng):
    places = [*state.hands, *state.piles, state.table, state.stock]
    assert sorted(card for place in places for card in place) == list(PACK)
    table = sorted(view.table)
    takes = [take for size in range(3) for take in combinations(table[:7], size)]
    for move in {
        *view.moves,
        *(Move(card, take) for card in (*view.hand, PACK[0]) for take in takes),
    }:
        try:
            state.copy().apply(str(move))
        except IllegalMove:
            assert move not in view.moves
        else:
            assert move in view.moves
    # The same moves from a pack whose hidden cards lie otherwise give the same view.
    others = [card for seat, hand in enumerate(state.hands) if seat != view.seat for card in hand]
    hidden = [*others, *state.stock]
    swap = dict(zip(hidden, shuffled(hidden, rng), strict=True))
    twin = State.dealt(
        tuple(swap.get(card, card) for card in original_pack(state)), len(state.hands), state.rules
    )
    for _, move in state.log:
        twin.apply(move)
    assert twin.view(view.seat) == view


def original_pack(state):
    """Worked back from the moves, up to the order within each hand."""
    seats = len(state.hands)
    cards = [
        [m.card for seat, m in state.log if seat == each] + state.hands[each]
        for each in range(seats)
    ]
    deals = [
        card
        for start in range(0, len(cards[0]), 4)
        for own in cards
        for card in own[start : start + 4]
    ]
    table = [card for card in PACK if card not in deals and card not in state.stock]
    table.sort(key=lambda card: state.table.index(card) if card in state.table else 0)
    return [*deals[: 4 * seats], *table, *deals[4 * seats :], *state.stock]


def check_schtoss(state, view, rng):
    assert sum(state.scores()) == 0
    assert min(state.purses) >= 0
    assert sum(state.stakes) <= state.purses[0]
    for move in view.moves:
        assert str(legal(view, str(move))) == str(move)
    laid = dict(state.cards)
    state.cards = {seat: rng.choice(PACK) for seat in laid}
    assert state.view(view.seat) == view
    state.cards = laid


CHECKS = {"koltsina": check_koltsina, "schtoss": check_schtoss}
