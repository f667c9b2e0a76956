"""A move, its notation, and the reason why a wrong one is wrong."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from cardcli.cards import (
    PACK,
    RANK_NAMES,
    Card,
    Cards,
    Written,
    a_rank,
    as_card,
    as_cards,
    parse_cards,
    repeated,
    spell,
)
from cardcli.errors import IllegalMove
from cardcli.games.koltsina.captures import BIT, GROUPS, TAKEN_BY, as_bits, groups_on
from cardcli.games.koltsina.rules import Rules

NEVER = -1  # cards that no table holds


@dataclass(frozen=True, slots=True, order=True, repr=False, init=False)
class Move:
    """Play `card` and capture `take`, which is empty for a drop."""

    _order: tuple[bool, int, int, Cards] = field(init=False)
    card: Card
    take: Cards
    _needs: int = field(init=False, compare=False)  # the table's bits
    _flips: int = field(init=False, compare=False)
    _won: Cards = field(init=False, compare=False)
    _text: str = field(init=False, compare=False)

    def __init__(self, card: Card | str, take: Written = ()) -> None:
        card = as_card(card)
        take = tuple(sorted(as_cards(take)))
        sound = not repeated(take) and not mismatch(card.rank, [each.rank for each in take])
        settle = object.__setattr__  # the way to fill in a frozen dataclass
        settle(self, "card", card)
        settle(self, "take", take)
        settle(self, "_order", (bool(take), card, -len(take), take))
        settle(self, "_needs", as_bits(take) if sound else NEVER)
        settle(self, "_flips", as_bits(take or [card]))
        settle(self, "_won", (card, *take) if take else ())
        settle(self, "_text", spell((card, *take)))

    def __repr__(self) -> str:
        return self._text


class _Captures(dict[int, Move]):
    """One card's captures by their group's number. Each is made once, when it is first met."""

    def __init__(self, card: Card) -> None:
        self.card = card

    def __missing__(self, group: int) -> Move:
        move = self[group] = Move(self.card, tuple(PACK[card - PACK[0]] for card in GROUPS[group]))
        return move


@lru_cache(maxsize=20_000)
def parse_move(text: str) -> Move:
    cards = parse_cards(text)
    if not cards:
        raise IllegalMove("a move names a card from the hand, then the table cards that it takes")
    return Move(cards[0], cards[1:])


def mismatch(rank: int, taken: Sequence[int], labels: Sequence[object] = ()) -> str | None:
    """Say why a card of `rank` cannot take cards of these ranks, on any table (K5, K6)."""
    if not taken or list(taken) == [rank]:
        return None
    if rank > 10:
        return f"{a_rank(rank)} takes one {RANK_NAMES[rank]}"
    if max(taken) > 10:
        return f"{a_rank(max(taken))} has no number; only {a_rank(max(taken))} takes it"
    if sum(taken) == rank:
        return None
    if len(taken) == 1:
        return f"{labels[0] if labels else taken[0]} alone is not {a_rank(rank)}"
    problem = f"{' + '.join(map(str, labels or taken))} is {sum(taken)}, not {rank}"
    if sum(taken) % rank == 0:
        problem += "; a card takes one card or one sum, never more"
    return problem


def why_illegal(move: Move, hand: Sequence[Card], table: Sequence[Card]) -> str:
    """Say why a move, which is known to be illegal, is so."""
    if move.card not in hand:
        return f"{move.card} is not in your hand"
    twice = repeated((move.card, *move.take))
    if twice:
        return f"{twice} is named twice"
    for card in move.take:
        if card not in table:
            return f"{card} is not on the table"
    return (
        mismatch(move.card.rank, [card.rank for card in move.take], move.take)
        or f"{move.card} can capture, so it may not be dropped (must_capture)"
    )


# For each card: its drop, the groups that it takes, and its captures.
_PLAYS = {card: (Move(card), TAKEN_BY[card.rank], _Captures(card)) for card in PACK}


def legal_moves(hand: Sequence[Card], table_bits: int, rules: Rules) -> tuple[Move, ...]:
    """In sorted order: the drops, then the captures."""
    on_table = groups_on(table_bits)
    moves = []
    captures = []
    for card in hand:
        drop, takes, capture_of = _PLAYS[card]
        if groups := on_table & takes:
            while groups:
                number = groups.bit_length() - 1
                captures.append(capture_of[number])
                groups ^= BIT[number]
            if rules.must_capture:
                continue
        moves.append(drop)
    return tuple(moves + captures if captures else moves)
