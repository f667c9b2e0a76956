"""Shuffling, and playing a game to its end. docs/bots.md says how each policy draws."""

from collections.abc import Callable, Iterable, Sequence

from cardcli.cards import PACK, Card
from cardcli.games.koltsina.core import board as rules
from cardcli.games.koltsina.core import card_sets as sets
from cardcli.games.koltsina.core.board import Board
from cardcli.games.koltsina.core.greedy import Greedy
from cardcli.games.koltsina.rules import HAND

Draw = Callable[[], float]  # a number from 0 up to 1


def shuffled(cards: int, draw: Draw) -> list[Card]:
    """Shuffle a set of cards as a pack is shuffled: each card draws its place, the lowest first."""
    places = {}
    while cards:
        card = cards & -cards
        cards ^= card
        places[PACK[sets.number(card) - 4]] = draw()
    return sorted(places, key=places.__getitem__)


def playout(
    board: Board,
    hands: Sequence[Iterable[int]],
    stock: tuple[int, ...],
    draw: Draw,
    greedy: Greedy | None,
) -> list[int]:
    """Play greedily, or else at random, and return each side's points."""
    for seat in range(board.seats):
        board.deal(seat, hands[seat])
    size = HAND
    dealt = 0
    while True:
        while board.hands[board.turn]:
            if greedy is None:
                board.play(_random_move(board, draw))
            else:
                board.play(greedy.choose(board, draw()))
        if len(stock) - dealt < size * board.seats:
            board.finish()
            return [board.scores[side] for side in range(board.sides)]
        for seat in range(board.seats):
            board.deal(seat, stock[dealt : dealt + size])
            dealt += size


def _random_move(board: Board, draw: Draw) -> int:
    """Draw a card of the hand. If it can capture, draw again among its legal moves."""
    hand = board.hands[board.turn]
    luck = draw()
    if not 0 <= luck < 1:
        raise ValueError(f"`rng.random()` gave {luck}, which is not from 0 up to 1")
    place = int(luck * sets.count(hand))
    while place:
        hand ^= hand & -hand
        place -= 1
    card = hand & -hand
    if not board.table & rules.NEEDED[sets.rank(card)]:
        return card
    captures = rules.captures(card, board.table)
    if not captures:
        return card
    luck = draw()
    if board.must_capture:
        place = int(luck * len(captures))
        return captures[place]
    place = int(luck * (1 + len(captures)))
    return captures[place - 1] if place else card
