"""A view as the line protocol carries it."""

import json
from functools import cache
from typing import Any

from cardcli.cards import CARD, PACK, TEXT, Cards
from cardcli.games.koltsina.captures import as_bits
from cardcli.games.koltsina.moves import legal_moves, parse_move
from cardcli.games.koltsina.rules import Rules
from cardcli.games.koltsina.state import View

_quoted = {card: f'"{card}"' for card in PACK}.__getitem__
_card = CARD.__getitem__


def encode(view: View) -> str:
    """Put together directly: no card needs escaping, and `json` would take three times as long."""
    piles = ",".join(map(_array, view.piles))
    history = ",".join([f'[{seat},"{move._text}"]' for seat, move in view.history])
    moves = ",".join([f'"{move._text}"' for move in view.moves])
    last = "null" if view.last_capturer is None else view.last_capturer
    return (
        f'{{"seat":{view.seat},"hand":{_array(view.hand)},"table":{_array(view.table)},'
        f'"piles":[{piles}],"hand_sizes":{list(view.hand_sizes)},"stock":{view.stock},'
        f'"unseen":{_array(view.unseen)},"last_capturer":{last},"history":[{history}],'
        f'"moves":[{moves}],"rules":{_rules(view.rules)}}}'
    )


def _array(cards: Cards) -> str:
    return f"[{','.join(map(_quoted, cards))}]"


@cache
def _rules(rules: Rules) -> str:
    return json.dumps(dict(rules))


def decode(fields: dict[str, Any], rules: Rules) -> View:
    """Only the seat to move is ever sent a view."""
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


def encode_changes(before: View, view: View) -> str:
    """The moves since `before`; then the hand, if it has just been dealt."""
    moves = ",".join([move._text for _, move in view.history[len(before.history) :]])
    dealt = " ".join(map(TEXT.__getitem__, view.hand)) if view.stock < before.stock else ""
    return f"{moves};{dealt}"


def decode_changes(before: View, changes: str) -> View:
    seat, hand, old_table, _, piles, stock, last_capturer, history, rules, _ = before
    moves, dealt = changes.split(";")
    table, mover = list(old_table), seat
    for move in map(parse_move, moves.split(",")):
        history += ((mover, move),)
        if move.take:
            for card in move.take:
                table.remove(card)
            piles = (*piles[:mover], (*piles[mover], move.card, *move.take), *piles[mover + 1 :])
            last_capturer = mover
        else:
            table.append(move.card)
        mover = (mover + 1) % len(piles)
    if dealt:
        hand = tuple(map(_card, dealt.split()))
        stock -= len(hand) * len(piles)
    else:
        place = hand.index(history[-len(piles)][1].card)
        hand = hand[:place] + hand[place + 1 :]
    legal = legal_moves(hand, as_bits(table), rules)
    return View(seat, hand, tuple(table), legal, piles, stock, last_capturer, history, rules, seat)
