"""What cards are worth to a greedy player, and the moves that this makes best."""

from collections.abc import Callable

from cardcli.cards import PACK
from cardcli.games.koltsina.core import board as rules
from cardcli.games.koltsina.core import card_sets as sets
from cardcli.games.koltsina.core.board import Board

# What a card adds to its worth for each prize that it counts for. They follow the prizes' points,
# and how many cards it takes to win each.
_WORTH_BY_PRIZE = (17, 20, 100, 100)


class Greedy:
    """Makes the capture that is worth most, or else drops its cheapest card."""

    def __init__(self, scoring_suit: str) -> None:
        self.worth = [0.0] * 56  # by the card's number
        self.choices = 0  # how many legal moves `choose` last chose among
        for cards, worth in zip(rules.PRIZES[scoring_suit], _WORTH_BY_PRIZE, strict=True):
            for card in PACK:
                if cards & sets.only(card):
                    self.worth[card] += worth

    def with_noise(self, draw: Callable[[], float]) -> "Greedy":
        """Return a player to whom each card is worth up to 1 more, so that no two moves tie."""
        noisy = Greedy.__new__(Greedy)
        noisy.worth = self.worth[:]
        for number in range(4, 56):
            noise = draw()
            noisy.worth[number] += noise
        return noisy

    def gain(self, move: int) -> float:
        """Return what a capture wins. A drop counts against its card, so cheap cards go first."""
        if sets.count(move) == 1:
            return -self.worth[sets.number(move)]
        gain = 0.0
        while move:
            card = move & -move
            move ^= card
            gain += self.worth[sets.number(card)]
        return gain

    def richest(self, card: int, table: int) -> int:
        """Return this card's richest capture, or its drop if it has none."""
        if not table & rules.NEEDED[sets.rank(card)]:
            return card
        richest = card
        most = 0.0
        for move in rules.captures(card, table):
            gain = self.gain(move)
            if gain > most:
                richest = move
                most = gain
        return richest

    def choose(self, board: Board, luck: float) -> int:
        """Return the move that gains most. `luck`, from 0 up to 1, picks among equals."""
        hand = board.hands[board.turn]
        moves = rules.captures(hand, board.table)
        self.choices = len(moves) + sets.count(rules.droppable(hand, moves, board.must_capture))
        if not moves:
            if self.choices == 1:
                return hand
            moves = rules.drops(hand)
        if len(moves) == 1:
            return moves[0]
        if not 0 <= luck < 1:
            raise ValueError(f"`rng.random()` gave {luck}, which is not from 0 up to 1")
        best = []
        most = -1000.0
        for move in moves:
            gain = self.gain(move)
            if gain > most:
                best = [move]
                most = gain
            elif gain == most:
                best.append(move)
        place = int(luck * len(best))
        return best[place]

    def kind(self, move: int) -> tuple[float, ...]:
        """Return a value that is the same for moves that differ only in suits that do not score."""
        cards = []
        while move:
            card = move & -move
            move ^= card
            cards.append(1000 * sets.rank(card) + self.worth[sets.number(card)])
        cards.sort()
        return tuple(cards)

    def distinct(self, moves: list[int]) -> list[int]:
        """Return the first move of each kind, the richest first."""
        by_kind: dict[tuple[float, ...], int] = {}
        for move in moves:
            by_kind.setdefault(self.kind(move), move)
        return sorted(by_kind.values(), key=self.gain, reverse=True)

    def shortlist(self, moves: list[int], hand: int, most: int) -> list[int]:
        """Return at most so many distinct moves: each card's richest capture, drops, the rest."""
        richest = []
        drops = []
        others = []
        for move in self.distinct(moves):
            if sets.count(move) == 1:
                drops.append(move)
            elif move & hand:
                richest.append(move)
                hand &= ~move
            else:
                others.append(move)
        return (richest + drops + others)[:most]


GREEDY = {suit: Greedy(suit) for suit in rules.PRIZES}  # by scoring suit
