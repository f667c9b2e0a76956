"""Why one move is better than another, in facts that a player can check at the table."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cardcli.cards import Card, Cards, spell
from cardcli.games.koltsina.captures import TAKEN_BY, as_bits, groups_on
from cardcli.games.koltsina.moves import Move
from cardcli.games.koltsina.rules import GOOD_TEN, HAND
from cardcli.games.koltsina.state import View
from cardcli.wording import counted

# Roughly what each thing is worth in points. These only choose which true fact to tell.
_PRIZE = 1
_CARD = 0.1
_SUIT_CARD = 0.12
_OPEN_TABLE = 0.5
_OWN_CAPTURE = 0.08
_LAST_CAPTURE = 0.05


class Difference(NamedTuple):
    """One way in which a move beats another, said of the better, of the worse, and of both."""

    weight: float
    merit: str
    shortfall: str
    contrast: str


class _Effect:
    """What a move wins, and what it leaves."""

    def __init__(self, view: View, move: Move) -> None:
        self.move = move
        self.won = (move.card, *move.take) if move.take else ()
        self.suited = sum(card.suit == view.rules.suit for card in self.won)
        self.hand = tuple(card for card in view.hand if card != move.card)
        left = tuple(card for card in view.table if card not in move.take)
        self.table = left if move.take else (*left, move.card)
        self.groups = groups_on(as_bits(self.table))

    def takers(self, cards: Cards, of: Card | None = None) -> list[Card]:
        """Those of `cards` that could now capture something, or the card `of`."""
        groups = self.groups
        if of:
            groups &= ~groups_on(as_bits(card for card in self.table if card != of))
        return [card for card in cards if groups & TAKEN_BY[card.rank]]


def contrast(view: View, better: Move, worse: Move) -> str:
    """What `better` does that `worse` does not."""
    return _main_difference(view, better, worse).contrast


def ranked_reasons(view: View, moves: Sequence[Move]) -> list[str]:
    """What the first move has over the second, then where each other falls short of the first."""
    if not moves:
        return []
    first, *others = moves
    differences = [_main_difference(view, first, other) for other in others]
    if prizes := [card for card in _Effect(view, first).won if _is_prize(view, card)]:
        merit = _wins_prize(first, prizes[0])
    elif differences:
        merit = differences[0].merit
    else:
        merit = "is your only move" if len(view.moves) == 1 else "is as good as any other move"
    return [merit, *(each.shortfall for each in differences)]


def _main_difference(view: View, better: Move, worse: Move) -> Difference:
    ours = _Effect(view, better)
    theirs = _Effect(view, worse)
    found = [
        *_in_winnings(view, ours, theirs),
        *_in_dangers(view, ours, theirs),
        *_in_prospects(view, ours, theirs),
        _in_cards_moved(better, worse),
    ]
    return max(found, key=lambda each: each.weight)


def _is_prize(view: View, card: Card) -> bool:
    return card == GOOD_TEN or (card.rank, card.suit) == (2, view.rules.suit)


def _wins_prize(move: Move, card: Card) -> str:
    return f"{'banks' if card == move.card else 'takes'} {card}, worth a point"


def _in_winnings(view: View, ours: _Effect, theirs: _Effect) -> Iterator[Difference]:
    for card in ours.won:
        if _is_prize(view, card) and card not in theirs.won:
            merit = _wins_prize(ours.move, card)
            shortfall = f"does not win {card}, worth a point"
            yield Difference(_PRIZE, merit, shortfall, f"{merit}, which {theirs.move} does not")
    suit = view.rules.scoring_suit[:-1]
    for noun, weight, more, fewer in (
        ("card", _CARD, len(ours.won), len(theirs.won)),
        (suit, _SUIT_CARD, ours.suited, theirs.suited),
    ):
        if more > fewer:
            merit = f"wins {counted(more, noun)}"
            shortfall = f"wins only {counted(fewer, noun)}" if fewer else f"wins no {noun}s"
            both = f"{merit} instead of {fewer or 'none'}"
            yield Difference(weight * (more - fewer), merit, shortfall, both)


def _in_dangers(view: View, ours: _Effect, theirs: _Effect) -> Iterator[Difference]:
    unseen = view.unseen
    for card in (None, *(card for card in theirs.table if _is_prize(view, card))):
        fewer = len(ours.takers(unseen, card))
        more = len(theirs.takers(unseen, card))
        if fewer < more:
            lets = f"lets {{}} of the {len(unseen)} unseen cards"
            what = f"take {card}"
            fact = f"{lets} {what if card else 'capture'}".format
            merit = fact(f"only {fewer}" if fewer else "none")
            # A prize is in danger from every card of the next hand.
            weight = (_PRIZE * HAND if card else _OPEN_TABLE) * (more - fewer) / len(unseen)
            yield Difference(min(weight, 0.9), merit, fact(more), f"{merit}, instead of {more}")


def _in_prospects(view: View, ours: _Effect, theirs: _Effect) -> Iterator[Difference]:
    for card in ours.takers(ours.hand):
        if card in theirs.hand and not theirs.takers((card,)):
            merit, shortfall = (f"leaves {a} capture for your {card}" for a in ("a", "no"))
            both = f"{merit}, which {theirs.move} does not"
            yield Difference(_OWN_CAPTURE, merit, shortfall, both)
    spent = theirs.move.card
    if spent == ours.move.card:
        return
    if not theirs.won and spent.suit == view.rules.suit != ours.move.card.suit:
        what = f"{spent}, a {view.rules.scoring_suit[:-1]}"
        merit = f"keeps {what}, in hand"
        yield Difference(_SUIT_CARD / 2, merit, f"drops {what}", f"{merit} instead of dropping it")
    if theirs.won and not ours.won and not view.stock and ours.takers((spent,)):
        merit = f"saves {spent} for later, as the last capture wins the table"
        shortfall = f"captures with {spent} now, though the last capture wins the table"
        yield Difference(_LAST_CAPTURE, merit, shortfall, merit)


def _in_cards_moved(better: Move, worse: Move) -> Difference:
    """Any two moves differ in this, so there is always something true to say."""
    if better.card != worse.card:
        merit = f"keeps {worse.card} for later"
        both = f"{merit} and plays {better.card} instead"
        return Difference(0, merit, f"uses up {worse.card}, which the first move keeps", both)
    if taken := spell(card for card in better.take if card not in worse.take):
        merit = f"takes {taken} off the table"
        both = f"{merit}, which {worse} does not"
        return Difference(0, merit, f"leaves {taken} on the table", both)
    left = spell(worse.take)
    merit = f"leaves {left} on the table for later"
    return Difference(0, merit, f"takes {left} off the table early", f"{merit}, unlike {worse}")
