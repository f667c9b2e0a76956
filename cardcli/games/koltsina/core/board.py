"""The rules of a round (K4 to K13), on sets of cards.

A move is the set of the cards that it touches: the card that is played, and those that it takes.
So a drop is a set of one card.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from cardcli.cards import PACK
from cardcli.games.koltsina.core import card_sets as sets
from cardcli.games.koltsina.rules import POINTS, Rules, prize_cards

NOBODY = -1
T = TypeVar("T")


def as_set(cards: Iterable[int]) -> int:
    found = 0
    for card in cards:
        if not 4 <= card <= 55:
            raise ValueError(f"{card} is not a card")
        found |= sets.only(card)
    return found


WHOLE_PACK = as_set(PACK)
# By scoring suit, the cards that count for most cards, most of the suit, the two and the ten.
PRIZES = {suit: [as_set(cards) for cards in prize_cards(suit)] for suit in ("spades", "clubs")}
_POINTS = list(POINTS)
OF_RANK = [as_set([card for card in PACK if card.rank == rank]) for rank in range(14)]
# By total, the cards that can be the lowest of two or more. No sum makes a jack, queen or king.
_STARTS_A_SUM = [
    as_set([card for card in PACK if 2 * card.rank <= total <= 10]) for total in range(14)
]
# By rank, the cards of which one at least must lie on the table for a capture. It is a quick test.
NEEDED = [OF_RANK[rank] | _STARTS_A_SUM[rank] for rank in range(14)]


def captures(hand: int, table: int) -> list[int]:
    """Return the moves that capture, card by card. Of one card's, the longest come first."""
    found: list[int] = []
    while hand:
        card = hand & -hand
        hand ^= card
        rank = sets.rank(card)
        if table & NEEDED[rank]:
            first = len(found)
            _add_sums(found, card, rank, table)
            if len(found) > first + 1:
                _put_longest_first(found, first)
    return found


def _add_sums(found: list[int], chosen: int, total: int, table: int) -> None:
    """Add to `found` each way to join `chosen` with cards of the table that add up to `total`."""
    starts = table & _STARTS_A_SUM[total]
    while starts:
        card = starts & -starts
        starts ^= card
        table ^= card
        rest = total - sets.rank(card)
        if table & NEEDED[rest]:
            _add_sums(found, chosen | card, rest, table)
    ends = table & OF_RANK[total]
    while ends:
        card = ends & -ends
        ends ^= card
        found.append(chosen | card)


def _put_longest_first(moves: list[int], first: int) -> None:
    """Sort the moves from place `first` on. Most are in order already, and sorting is slow."""
    for place in range(first + 1, len(moves)):
        if sets.count(moves[place]) > sets.count(moves[place - 1]):
            moves[first:] = sorted(moves[first:], key=int.bit_count, reverse=True)
            return


def droppable(hand: int, its_captures: list[int], must_capture: bool) -> int:
    """Return the cards of a hand that may be dropped."""
    if must_capture:
        for move in its_captures:
            hand &= ~move
    return hand


def drops(cards: int) -> list[int]:
    moves = []
    while cards:
        card = cards & -cards
        cards ^= card
        moves.append(card)
    return moves


def legal_moves(hand: int, table: int, must_capture: bool) -> list[int]:
    """Return the drops, and then the captures."""
    its_captures = captures(hand, table)
    moves = drops(droppable(hand, its_captures, must_capture))
    moves += its_captures
    return moves


def legal_moves_as(
    objects: Mapping[int, Mapping[int, T]], hand: Iterable[int], table: int, must_capture: bool
) -> tuple[T, ...]:
    """Return `objects[card][move]` for each legal move, where `card` is the one that is played."""
    held = as_set(hand)
    return tuple([objects[move & held][move] for move in legal_moves(held, table, must_capture)])


class Board:
    """A round with nothing hidden. It has no stock, so whoever plays on must deal."""

    def __init__(
        self,
        rules: Rules,
        turn: int,
        table: Iterable[int],
        piles: Sequence[Iterable[int]],
        last_capturer: int | None,
    ) -> None:
        """`piles` is by seat. The hands start empty."""
        self.seats = len(piles)
        if self.seats not in (2, 4) or not 0 <= turn < self.seats:
            raise ValueError(f"Koltsina has no seat {turn} of {self.seats}")
        self.sides = 2 if rules.teams else self.seats
        self.must_capture = rules.must_capture
        self.prizes = PRIZES[rules.scoring_suit]
        self.turn = turn
        self.table = as_set(table)
        self.hands = [0, 0, 0, 0]  # by seat
        self.won = [0, 0, 0, 0]  # by side
        for seat in range(self.seats):
            self.won[seat % self.sides] |= as_set(piles[seat])
        self.last_side = NOBODY  # the side that captured last
        if last_capturer is not None:
            self.last_side = last_capturer % self.sides

    def copy(self) -> "Board":
        board = Board.__new__(Board)
        board.seats = self.seats
        board.sides = self.sides
        board.must_capture = self.must_capture
        board.prizes = self.prizes
        board.turn = self.turn
        board.table = self.table
        board.hands = self.hands[:]
        board.won = self.won[:]
        board.last_side = self.last_side
        return board

    def deal(self, seat: int, cards: Iterable[int]) -> None:
        if not 0 <= seat < self.seats:
            raise ValueError(f"Koltsina has no seat {seat} of {self.seats}")
        self.hands[seat] = as_set(cards)

    def hand(self) -> int:
        """Return the hand of the seat to move. When that is empty, the round is over."""
        return self.hands[self.turn]

    def turns_left(self) -> int:
        """Count the round's turns still to come. The seats before this one have a card fewer."""
        return max(sets.count(self.hands[self.turn]) * self.seats - self.turn, 0)

    def moves(self) -> list[int]:
        return legal_moves(self.hands[self.turn], self.table, self.must_capture)

    def play(self, move: int) -> None:
        """Make a move, which must be legal."""
        self.hands[self.turn] &= ~move
        if move & self.table:
            self.table &= ~move
            self.last_side = self.turn % self.sides
            self.won[self.last_side] |= move
        else:
            self.table |= move
        self.turn = (self.turn + 1) % self.seats

    def after(self, move: int) -> "Board":
        board = self.copy()
        board.play(move)
        return board

    def finish(self) -> None:
        """End the game, and work out its `scores`. The last to capture takes the table."""
        if self.last_side != NOBODY:
            self.won[self.last_side] |= self.table
            self.table = 0
        self.scores = [0, 0, 0, 0]  # by side
        for prize in range(4):
            side = self.winner(self.prizes[prize])
            if side != NOBODY:
                self.scores[side] += _POINTS[prize]

    def share_of_the_win(self, side: int) -> float:
        """Return 1 for a win and 0 for a loss, in a finished game. A draw is shared."""
        winners = 0
        for other in range(self.sides):
            if self.scores[other] > self.scores[side]:
                return 0.0
            if self.scores[other] == self.scores[side]:
                winners += 1
        return 1 / winners

    def winner(self, cards: int) -> int:
        """Return the side that has won most of these cards. In a tie, that is NOBODY."""
        winner = NOBODY
        most = 0
        for side in range(self.sides):
            count = sets.count(self.won[side] & cards)
            if count > most:
                winner = side
                most = count
            elif count == most:
                winner = NOBODY
        return winner
