"""What the unseen cards could take after a move, and how likely a seat is to hold them."""

from collections.abc import Iterable
from functools import cached_property
from math import comb
from random import Random

from cardcli.cards import RANK_NAMES, Card, Cards, spell
from cardcli.games.koltsina.core.board import PRIZES, as_set, captures
from cardcli.games.koltsina.core.card_sets import cards_in
from cardcli.games.koltsina.expert.inference import Guesser
from cardcli.games.koltsina.judging.phrases import after
from cardcli.games.koltsina.moves import Move
from cardcli.games.koltsina.rules import HAND
from cardcli.games.koltsina.state import View

_GUESSES = 100


class Threats:
    """Holds the replies to some moves. A `prize` is the set of the cards that count for it."""

    def __init__(self, view: View, moves: Iterable[Move]) -> None:
        self.view = view
        self.unseen = view.unseen
        self.pack = PRIZES[view.rules.scoring_suit][0]
        self.replies = {move: self._replies(move) for move in moves}

    def takers(self, move: Move, cards: int) -> int:
        """Count the unseen cards that could take any of these cards after the move."""
        replies = self.replies[move]
        ranks = [rank for rank in replies if any(take & cards for take in replies[rank])]
        return sum(card.rank in ranks for card in self.unseen)

    def opponents(self) -> list[int]:
        """Return the opponents who still hold cards, or else the seat that leads the next round."""
        view = self.view
        sides = 2 if view.rules.teams else len(view.piles)
        seats = [seat for seat, size in enumerate(view.hand_sizes) if size]
        opponents = [seat for seat in seats if (seat - view.seat) % sides]
        return opponents or [(view.seat + 1) % len(view.piles)]

    def table_after(self, move: Move) -> int:
        return as_set(self.view.table) ^ move._flips

    def _replies(self, move: Move) -> dict[int, list[int]]:
        """Return, by unseen rank, each set of cards that it could take after the move."""
        table = self.table_after(move)
        one_of_each = {card.rank: card for card in self.unseen}
        replies = {}
        for rank, card in one_of_each.items():
            takes = takes_of(card, table)
            if takes:
                replies[rank] = takes
        return replies

    def extra_takes(
        self, move: Move, other: Move, prize: int, seats: list[int]
    ) -> dict[int, float]:
        """Return, by rank, how much more of a prize these seats can expect after `move`."""
        extra = {}
        for rank in sorted({*self.replies[move], *self.replies[other]}):
            gain = self.most(move, rank, prize) - self.most(other, rank, prize)
            if gain:
                cards = tuple(card for card in self.unseen if card.rank == rank)
                extra[rank] = gain * self.holds(seats, cards)
        return extra

    def most(self, move: Move, rank: int, prize: int) -> int:
        """Return the most cards of a prize that a card of this rank could win after the move."""
        itself = prize == self.pack
        takes = self.replies[move].get(rank, [])
        return max((count(take, prize) + itself for take in takes), default=0)

    def largest(self, move: Move, gains: dict[int, float], prize: int) -> tuple[Cards, str]:
        """Return the unseen cards of the ranks that gain most, and words for what each takes."""
        ranks = sorted(gains, key=gains.__getitem__, reverse=True)[:2]
        ranks = sorted(rank for rank in ranks if gains[rank] > gains[ranks[0]] / 3)
        threats = []
        for rank in ranks:
            take = max(self.replies[move][rank], key=lambda take: count(take, prize))
            name = rank if 2 <= rank <= 10 else RANK_NAMES[rank]
            threats.append(f"any {name} can take {spell(cards_in(take))}")
        takers = tuple(card for card in self.unseen if card.rank in ranks)
        return takers, f"{after(move)}, {' or '.join(threats)}"

    @cached_property
    def _guessed_hands(self) -> list[tuple[int, ...]]:
        """By seat, its hand in each guess."""
        guesser = Guesser(self.view, Random(0))
        return list(zip(*(guesser.guess().hands for _ in range(_GUESSES)), strict=True))

    def holds(self, seats: list[int], cards: Cards) -> float:
        """Return the chance that these seats have, or are next dealt, one of the unseen cards."""
        if not self.view.hand_sizes[seats[0]]:
            return 1 - comb(len(self.unseen) - len(cards), HAND) / comb(len(self.unseen), HAND)
        wanted = as_set(cards)
        held = map(sum, zip(*(self._guessed_hands[seat] for seat in seats), strict=True))
        return len([hands for hands in held if hands & wanted]) / _GUESSES


def takes_of(card: Card, table: int) -> list[int]:
    """Return each set of cards that this card could take from the table."""
    return [capture & table for capture in captures(as_set([card]), table)]


def count(cards: int, prize: int) -> int:
    """Count those of these cards that belong to a prize."""
    return (cards & prize).bit_count()
