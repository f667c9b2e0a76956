"""Reading a view in a strategy's process: the first from JSON, the others from changes."""

import json
from collections.abc import Callable
from functools import lru_cache

from cardcli.cards import CARD, TEXT
from cardcli.games.koltsina.core.board import as_set
from cardcli.games.koltsina.moves import legal_moves, parse_move
from cardcli.games.koltsina.rules import HAND, Rules
from cardcli.games.koltsina.state import State, View

_card = CARD.__getitem__


@lru_cache(maxsize=1)  # a game's first view is read for the bot, and again for `view_updater`
def view_from_json(text: str, rules: Rules) -> View:
    """Only the seat to move is ever sent a view."""
    fields = json.loads(text)
    return View(
        fields["seat"],
        tuple(map(_card, fields["hand"])),
        tuple(map(_card, fields["table"])),
        tuple(map(parse_move, fields["moves"])),
        tuple([tuple(map(_card, pile)) for pile in fields["piles"]]),
        fields["stock"],
        fields["last_capturer"],
        tuple([(seat, parse_move(move)) for seat, move in fields["history"]]),
        rules,
        turn=fields["seat"],
    )


def changes(state: State, since: int) -> str:
    """The latest moves, each with a comma; then the hand, if it has just been dealt."""
    line = ""
    for _, move in state.log[since:]:
        line += move._text + ","
    hand = state.hands[state.turn or 0]
    return line + " ".join(map(TEXT.__getitem__, hand)) if len(hand) == HAND else line


def view_updater(first: View) -> Callable[[str], View]:
    """It does what `State.apply` does to all that the seat can see, but checks nothing."""
    seat, _, _, _, _, stock, last_capturer, history, rules, _ = first
    hand = list(first.hand)
    table = list(first.table)
    piles = list(first.piles)
    bits = as_set(table)
    seats = len(piles)

    def next_view(changes: str) -> View:
        nonlocal hand, bits, stock, last_capturer, history
        *moves, dealt = changes.split(",")
        mover = seat
        for text in moves:
            move = parse_move(text)
            history += ((mover, move),)
            bits ^= move._flips
            if move._won:
                for card in move.take:
                    table.remove(card)
                piles[mover] += move._won
                last_capturer = mover
            else:
                table.append(move.card)
            mover = (mover + 1) % seats
        if dealt:
            hand = list(map(_card, dealt.split()))
            stock -= HAND * seats
        else:
            hand.remove(history[-seats][1].card)
        legal = legal_moves(hand, bits, rules)
        seen = seat, tuple(hand), tuple(table), legal, tuple(piles)
        return tuple.__new__(View, (*seen, stock, last_capturer, history, rules, seat))

    return next_view
