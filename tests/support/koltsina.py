"""Tables and guessed games, for the tests of Koltsina."""

import gc
import signal
from contextlib import contextmanager
from itertools import product
from random import Random

from cardcli.cards import PACK
from cardcli.engine.seeds import shuffled
from cardcli.games.koltsina.core.card_sets import cards_in
from cardcli.games.koltsina.expert.inference import Guesser
from cardcli.games.koltsina.robots import greedy
from cardcli.games.koltsina.rules import Rules
from cardcli.games.koltsina.state import State

TABLES = [
    (seats, {"teams": teams, "scoring_suit": suit, "must_capture": must})
    for (seats, teams), suit, must in product(
        [(2, False), (4, False), (4, True)], ["spades", "clubs"], [False, True]
    )
]


def game_of(view, board, rng):
    """Return a playable game in which the other seats hold what they do on this board."""
    others = [seat for seat in range(len(view.piles)) if seat != view.seat]
    return view.sample(rng, {seat: cards_in(board.hands[seat]) for seat in others})


def guesses(view, rng):
    guesser = Guesser(view, rng)
    while True:
        yield game_of(view, guesser.guess(), rng)


@contextmanager
def ctrl_c_after(seconds):
    """These are seconds of processor time, so a busy machine changes nothing."""
    gc.disable()  # Hypothesis hooks the collector, and an interrupt in that hook would be lost.
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
        gc.enable()


def views(seed, seats=2, **rules):
    rng = Random(seed)
    game = State.dealt(tuple(shuffled(PACK, rng)), seats, Rules(**rules))
    while game.turn is not None:
        yield (view := game.view(game.turn))
        game.apply(greedy(view, rng) if rng.random() < 0.7 else rng.choice(view.moves))


def after(game, move):
    (game := game.copy()).apply(move)
    return game
