"""Views as arrays, and moves as numbers that mean the same in every position."""

from functools import cache
from typing import SupportsInt

import numpy as np
from numpy.typing import NDArray

from cardcli.cards import PACK
from cardcli.errors import IllegalMove
from cardcli.games.koltsina.captures import GROUPS
from cardcli.games.koltsina.moves import Move, parse_move
from cardcli.games.koltsina.state import View

Observation = dict[str, NDArray[np.int8]]

ACTIONS = 52 + 4 * len(GROUPS)  # the drops; then each group of cards, taken with each suit
# Where each part of an observation starts. Cards come in rows of 52: hand, table, and four piles.
_TABLE, _PILES, _SEAT, _LAST_CAPTURER, _RULES, _STOCK, SIZE = 52, 104, 312, 316, 320, 324, 325
_FIRST = int(PACK[0])
_GROUP = {group: number for number, group in enumerate(GROUPS)}


def observe(view: View) -> Observation:
    """The `observation` of a view, and its `action_mask`."""
    seat, hand, table, moves, piles, stock, last_capturer, _, rules, _ = view
    seen, mask, seats = bytearray(SIZE), bytearray(ACTIONS), len(piles)
    start = -_FIRST
    for cards in hand, table, *piles[seat:], *piles[:seat]:
        for card in cards:
            seen[start + card] = 1
        start += 52
    seen[_SEAT + seat] = 1
    if last_capturer is not None:
        seen[_LAST_CAPTURER + (last_capturer - seat) % seats] = 1
    seen[_RULES:] = seats == 4, rules.teams, rules.must_capture, rules.suit == "C", stock
    for each in moves:
        mask[_action(each._text)] = 1
    return {
        "observation": np.frombuffer(seen, np.int8),
        "action_mask": np.frombuffer(mask, np.int8),
    }


@cache
def _action(text: str) -> int:
    found = parse_move(text)
    return 52 + 4 * _GROUP[found.take] + found.card % 4 if found.take else found.card - _FIRST


@cache
def move_of(action: int) -> Move:
    if not 0 <= action < ACTIONS:
        raise IllegalMove(f"an action is a number from 0 to {ACTIONS - 1:,}, not {action}")
    if action < 52:
        return Move(PACK[action])
    group, suit = divmod(action - 52, 4)
    take = [PACK[card - _FIRST] for card in GROUPS[group]]
    return Move(PACK[4 * (sum(card.rank for card in take) - 1) + suit], take)


def move(view: View, action: SupportsInt) -> Move:
    """The legal move that an action stands for."""
    if (found := move_of(int(action))) not in view.moves:
        raise IllegalMove(f"action {int(action)} is {found}, which the action_mask does not allow")
    return found
