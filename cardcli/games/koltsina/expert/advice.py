"""Advice: `expert`'s best few moves, each with one plain reason."""

from collections import Counter
from collections.abc import Iterable
from random import Random
from typing import NamedTuple

from cardcli.cards import Card, a_rank
from cardcli.games.koltsina.captures import TAKEN_BY, as_bits, groups_on
from cardcli.games.koltsina.expert.search import EFFORT, assess
from cardcli.games.koltsina.moves import Move
from cardcli.games.koltsina.rules import GOOD_TEN, count_pile
from cardcli.games.koltsina.state import View
from cardcli.wording import counted

FEW = 3


class Advice(NamedTuple):
    """A move, the points that it can expect at the end, and why."""

    move: Move
    points: float
    reason: str


def advice(view: View, rng: Random, effort: int = EFFORT) -> list[Advice]:
    best = assess(view, rng, effort)[:FEW]
    return [Advice(move, points, reason(view, move)) for move, points in best]


def in_lines(rows: list[Advice]) -> list[str]:
    width = max(len(str(row.move)) for row in rows)
    return [f"{move!s:{width}}  {points:.1f} points  {why}" for move, points, why in rows]


def hint(view: View, rng: Random) -> str:
    heading = "The best move is first. The points are the score that you can expect:"
    return "\n  ".join([heading, *in_lines(advice(view, rng))])


def _ranks_that_capture(table: Iterable[Card]) -> set[int]:
    groups = groups_on(as_bits(table))
    return {rank for rank, takes in enumerate(TAKEN_BY) if groups & takes}


def reason(view: View, move: Move) -> str:
    """The most telling thing that is true of the move."""
    suit = view.rules.suit
    won = (move.card, *move.take) if move.take else ()
    for card in won:
        if card == GOOD_TEN or (card.rank, card.suit) == (2, suit):
            return f"{'banks' if card == move.card else 'takes'} {card}, worth a point"
    table = [card for card in view.table if card not in won] if won else [*view.table, move.card]
    open_to = _ranks_that_capture(table)
    unseen = Counter(card.rank for card in view.unseen)
    before = _ranks_that_capture(view.table)
    if won:
        suited = count_pile(won, view.rules).suit_cards
        gain = f"wins {len(won)} cards"
        if suited:
            return f"{gain}, {counted(suited, view.rules.scoring_suit[:-1])} among them"
        if not table:
            return f"{gain} and clears the table"
        if closed := [rank for rank in unseen if rank in before - open_to]:
            return f"{gain} and leaves nothing for {a_rank(max(closed, key=unseen.__getitem__))}"
        return gain
    if not open_to & set(unseen):
        return "leaves nothing that an unseen card can take"
    for card in view.hand:
        if card != move.card and card.rank in open_to - before:
            return f"sets up a capture for your {card}"
    threats = sum(unseen[rank] for rank in open_to - before)
    if not threats:
        return "gives no other card a capture"
    return f"opens a capture to {threats} of the {len(view.unseen)} unseen cards"
