"""Encodes views as arrays, and moves as numbers that mean the same in every position."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import SupportsInt

import numpy as np
from numpy.typing import NDArray

from cardcli.cards import PACK, repeated
from cardcli.errors import BadInput, IllegalMove
from cardcli.games.koltsina.moves import Move, mismatch, parse_move
from cardcli.games.koltsina.state import View
from cardcli.wording import brief

Observation = dict[str, NDArray[np.int8]]


def _sums(room: int, first: int) -> Iterator[tuple[int, ...]]:
    """Yield every set of cards, from the `first` on, whose ranks add up to `room` at most."""
    for card in range(first, 4 * room + 4):
        yield (card,)
        for rest in _sums(room - card // 4, card + 1):
            yield card, *rest


# A group is what one card could take. Their order gives the actions their numbers, so it must stay.
GROUPS = sorted([*_sums(10, 4), *((int(card),) for card in PACK[40:])], reverse=True)
GROUPS.sort(key=len)
ACTIONS = 52 + 4 * len(GROUPS)  # the drops; then each group of cards, taken with each suit
# An observation starts with rows of 52 cards: hand, table, and four piles. The stock ends it.
_SEAT = 312
_LAST_CAPTURER = 316
_RULES = 320
SIZE = 325
_FIRST = int(PACK[0])
_GROUP = {group: number for number, group in enumerate(GROUPS)}


def observe(view: View) -> Observation:
    """Return the `observation` of a view, and its `action_mask`."""
    _check_view(view)
    seat = view.seat
    piles = view.piles
    rules = view.rules
    seen = bytearray(SIZE)
    mask = bytearray(ACTIONS)
    seats = len(piles)
    start = -_FIRST
    for cards in view.hand, view.table, *piles[seat:], *piles[:seat]:
        for card in cards:
            seen[start + card] = 1
        start += 52
    seen[_SEAT + seat] = 1
    if view.last_capturer is not None:
        seen[_LAST_CAPTURER + (view.last_capturer - seat) % seats] = 1
    seen[_RULES:] = seats == 4, rules.teams, rules.must_capture, rules.suit == "C", view.stock
    for each in view.moves:
        mask[_action(each._text)] = 1
    return {
        "observation": np.frombuffer(seen, np.int8),
        "action_mask": np.frombuffer(mask, np.int8),
    }


@cache
def _action(text: str) -> int:
    found = parse_move(text)
    if not found.take:
        return found.card - _FIRST
    return 52 + 4 * _GROUP[found.take] + found.card % 4


def action(move: Move | str) -> int:
    """Return the number that stands for a move."""
    if not isinstance(move, Move | str):
        raise BadInput(f"give a Koltsina move or its text, not {brief(repr(move))}")
    found = parse_move(str(move))
    ranks = [card.rank for card in found.take]
    if repeated((found.card, *found.take)) or mismatch(found.card.rank, ranks):
        raise IllegalMove(f"{found} is legal on no table, so it has no action")
    return _action(str(found))


def as_action(action: SupportsInt | None) -> int:
    """3.0 is the action 3, but 3.9 is no action."""
    with suppress(TypeError, ValueError, OverflowError):
        if action is not None and int(action) == action:
            return int(action)
    raise _no_action(action)


def _whole(action: SupportsInt) -> int:
    """Released strategy files may pass a float."""
    try:
        return int(action)
    except (TypeError, ValueError, OverflowError):
        raise _no_action(action) from None


def _no_action(given: object) -> IllegalMove:
    return IllegalMove(f"give a whole number that the action_mask allows, not {brief(repr(given))}")


def _check_view(view: object) -> None:
    if not isinstance(view, View):
        raise BadInput(f"give a Koltsina view, not a {type(view).__name__}")


@cache
def move_of(action: int) -> Move:
    if not 0 <= action < ACTIONS:
        raise IllegalMove(f"an action is a number from 0 to {ACTIONS - 1:,}, not {action}")
    if action < 52:
        return Move(PACK[action])
    group, suit = divmod(action - 52, 4)
    take = [PACK[card - _FIRST] for card in GROUPS[group]]
    rank = sum(card.rank for card in take)
    return Move(PACK[4 * (rank - 1) + suit], take)


def move(view: View, action: SupportsInt) -> Move:
    """Return the legal move that an action stands for."""
    _check_view(view)
    found = move_of(_whole(action))
    if found not in view.moves:
        raise IllegalMove(f"action {action} is {found}, which the action_mask does not allow")
    return found
