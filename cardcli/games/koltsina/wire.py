"""A view as the line protocol carries it."""

import json
from functools import cache
from typing import Any

from cardcli.cards import CARD, PACK, Cards
from cardcli.games.koltsina.moves import parse_move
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
