"""Moves as people type them: short forms, and a question wherever there is doubt."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from cardcli.cards import (
    RANK_NAMES,
    Card,
    parse_card,
    parse_rank,
    plain_words,
    repeated,
    spell,
    words,
)
from cardcli.engine.game import Question
from cardcli.errors import IllegalMove
from cardcli.games.koltsina.moves import Move, mismatch, why_illegal
from cardcli.games.koltsina.state import View

_FILLER_WORDS = {"take", "takes", "play", "capture", "captures", "and", "plus", "my", "&"}


class _Named(NamedTuple):
    """A card, or only its rank."""

    rank: int
    card: Card | None

    def among(self, cards: Sequence[Card]) -> list[Card]:
        return [card for card in cards if card.rank == self.rank and self.card in (None, card)]


def read(view: View, line: str, about: str) -> Move | Question:
    """`about` is the card that the last question was about, so `drop` or `3 4` can answer it."""
    said = [word for word in plain_words(line) if word not in _FILLER_WORDS]
    if said in (["y"], ["yes"]):
        return _only_capture(view, about)
    if "with" in said:  # `3 6 with 9`
        said = said[said.index("with") + 1 :] + said[: said.index("with")]
        about = ""
    named = [_name(word) for word in said if word != "drop"]
    if "drop" in said:
        return _drop(view, named or [_name(word) for word in words(about)])
    if not named:
        raise IllegalMove("name a card from your hand, then the table cards that it takes")
    if about and named[0].among(view.table):
        try:
            return _capture(view, _name(about), named)
        except IllegalMove:
            if len(named) == 1 or not named[0].among(view.hand):
                raise
    if len(named) > 1:
        return _in_any_order(view, named)
    card = _one_held(view, named[0])
    captures = [move for move in view.moves if move.card == card and move.take]
    if not captures:
        return Move(card)
    other = "" if view.rules.must_capture else ", or type `drop` to drop it"
    return Question(
        f"{card} can capture. Say what it takes{other}:", list(map(str, captures)), str(card)
    )


def _only_capture(view: View, about: str) -> Move | Question:
    captures = [move for move in view.moves if move.take and about in ("", str(move.card))]
    if not captures:
        raise IllegalMove("nothing can be captured; name a card to drop")
    return _one_of(captures, about)


def _one_of(moves: list[Move], about: str = "") -> Move | Question:
    if len(moves) == 1:
        return moves[0]
    return Question("Which one?", list(map(str, moves)), about)


def _in_any_order(view: View, named: list[_Named]) -> Move | Question:
    """The first card is the one played, unless only another reading is legal."""
    try:
        return _capture(view, named[0], named[1:])
    except IllegalMove:
        for place in range(1, len(named)):
            with suppress(IllegalMove):  # the played card has the highest rank, so all agree
                return _capture(view, named[place], named[:place] + named[place + 1 :])
        raise


def _name(word: str) -> _Named:
    rank = parse_rank(word)
    if rank:
        return _Named(rank, None)
    card = parse_card(word)
    return _Named(card.rank, card)


def _held(view: View, named: _Named) -> list[Card]:
    cards = named.among(view.hand)
    if cards:
        return cards
    if named.card:
        raise IllegalMove(f"{named.card} is not in your hand, which is {spell(view.hand)}")
    raise IllegalMove(f"you hold no {RANK_NAMES[named.rank]}; your hand is {spell(view.hand)}")


def _one_held(view: View, named: _Named) -> Card:
    cards = _held(view, named)
    if len(cards) > 1:
        raise IllegalMove(f"that could be {' or '.join(map(str, cards))}; add the suit")
    return cards[0]


def _drop(view: View, named: list[_Named]) -> Move:
    if len(named) != 1:
        raise IllegalMove(f"name the one card to drop, as in `drop {view.hand[0]}`")
    move = Move(_one_held(view, named[0]))
    if move not in view.moves:
        raise IllegalMove(why_illegal(move, view.hand, view.table))
    return move


def _capture(view: View, played: _Named, taken: list[_Named]) -> Move | Question:
    cards = _held(view, played)
    exact = tuple(each.card for each in taken if each.card)
    twice = repeated(tuple(each.card for each in (played, *taken) if each.card))
    if twice:
        raise IllegalMove(f"{twice} is named twice")
    for card in exact:
        if card not in view.table:
            raise IllegalMove(f"{card} is not on the table")
    ranks = [each.rank for each in taken]
    for rank in Counter(ranks) - Counter(card.rank for card in view.table):
        there = any(card.rank == rank for card in view.table)
        raise IllegalMove(f"there is no {'other ' * there}{RANK_NAMES[rank]} on the table")
    problem = mismatch(played.rank, ranks, [each.card or each.rank for each in taken])
    if problem:
        raise IllegalMove(problem)
    meant = [
        move
        for move in view.moves
        if move.card in cards
        and [card.rank for card in move.take] == sorted(ranks)
        and set(exact) <= set(move.take)
    ]
    return _one_of(meant)
