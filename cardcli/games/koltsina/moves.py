"""A move, its notation, and the reason why a wrong one is wrong."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, Any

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
from cardcli.games.koltsina.core.board import as_set, legal_moves_as
from cardcli.games.koltsina.core.card_sets import cards_in
from cardcli.games.koltsina.core.greedy import GREEDY
from cardcli.games.koltsina.rules import Rules

if TYPE_CHECKING:
    from cardcli.games.koltsina.state import View

NEVER = -1  # a set of cards that no table holds
SHORTLIST = 10  # the most moves that `expert` and the coach weigh


@dataclass(frozen=True, slots=True, order=True, repr=False, init=False)
class Move:
    """Play `card` and capture `take`, which is empty for a drop."""

    _order: tuple[bool, int, int, Cards] = field(init=False)
    card: Card
    take: Cards
    _cards: int = field(init=False, compare=False)  # the move as the core has it
    _needs: int = field(init=False, compare=False)  # the set that must lie on the table
    _flips: int = field(init=False, compare=False)  # the set that leaves the table, or joins it
    _won: Cards = field(init=False, compare=False)
    _text: str = field(init=False, compare=False)

    def __init__(self, card: Card | str, take: Written = ()) -> None:
        card = as_card(card)
        take = tuple(sorted(as_cards(take)))
        adds_up = not repeated(take) and not mismatch(card.rank, [each.rank for each in take])
        settle = object.__setattr__  # the way to fill in a frozen dataclass
        settle(self, "card", card)
        settle(self, "take", take)
        settle(self, "_order", (bool(take), card, -len(take), take))
        settle(self, "_cards", as_set((card, *take)))
        settle(self, "_needs", as_set(take) if adds_up else NEVER)
        settle(self, "_flips", as_set(take or [card]))
        settle(self, "_won", (card, *take) if take else ())
        settle(self, "_text", spell((card, *take)))

    def __repr__(self) -> str:
        return self._text

    def __setstate__(self, fields: list[Any]) -> None:
        """Take only `card` and `take` from a pickle, since the rest differs between releases."""
        Move.__init__(self, fields[1], fields[2])


class _MovesOf(dict[int, Move]):
    """One card's moves, by their set of cards. Each is made once, when it is first met."""

    def __init__(self, card: Card) -> None:
        self.card = card

    def __missing__(self, cards: int) -> Move:
        self[cards] = Move(self.card, cards_in(cards ^ as_set([self.card])))
        return self[cards]


_MOVES_OF = {as_set([card]): _MovesOf(card) for card in PACK}  # by the set of the card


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


def legal_moves(hand: Sequence[Card], table: int, rules: Rules) -> tuple[Move, ...]:
    """Return the moves in sorted order: the drops, then the captures. `table` is a set of cards."""
    return legal_moves_as(_MOVES_OF, hand, table, rules.must_capture)


def shortlist(moves: Sequence[Move], view: "View") -> list[Move]:
    """Return those of a view's moves that are worth weighing, so that a crowded table is quick."""
    by_cards = {move._cards: move for move in moves}
    greedy = GREEDY[view.rules.scoring_suit]
    chosen = greedy.shortlist(list(by_cards), as_set(view.hand), SHORTLIST)
    return [by_cards[cards] for cards in chosen]
