"""Guesses at the hidden hands, from what the other seats did not do in this round."""

from random import Random

from cardcli.cards import Card
from cardcli.games.koltsina.core import board as rules
from cardcli.games.koltsina.core import card_sets as sets
from cardcli.games.koltsina.core.board import Board
from cardcli.games.koltsina.core.greedy import GREEDY
from cardcli.games.koltsina.core.playout import Draw, shuffled
from cardcli.games.koltsina.rules import HAND
from cardcli.games.koltsina.state import View

# The odds that a seat holds a card shrink by these, each time that it could have used the card for
MISSED_CAPTURE = 0.07  # a richer capture than the move that it made,
MISSED_DROP = 0.6  # or a cheaper drop.
LEAST_ODDS = 0.01  # Nothing is ruled out: people bluff, and overlook things.
CROWDED = 16  # A larger table is too slow to read, and its players are not trying to capture.


def hand_odds(view: View) -> dict[int, dict[Card, float]]:
    """Return, for each other seat that holds cards, its relative odds of each unseen card."""
    greedy = GREEDY[view.rules.scoring_suit]
    unseen = view.unseen
    sizes = view.hand_sizes
    odds = {}
    for seat, size in enumerate(sizes):
        if size and seat != view.seat:
            odds[seat] = dict.fromkeys(unseen, 1.0)
    table = rules.as_set(view.table)
    played = HAND * len(sizes) - sum(sizes)  # in this round
    for seat, move in view.history[::-1][:played]:
        made = move._cards
        table = (table | made) & ~sets.only(move.card)  # as it lay before the move
        if seat not in odds or sets.count(table) > CROWDED:
            continue
        gain = greedy.gain(made)
        for card in unseen:
            better = greedy.richest(sets.only(card), table)
            if greedy.gain(better) > gain:
                odds[seat][card] *= MISSED_CAPTURE if better & table else MISSED_DROP
    return odds


class Guesser:
    """Deals hands that agree with a view, the likelier ones more often."""

    def __init__(self, view: View, rng: Random) -> None:
        self.draw = rng.random
        self.stock = view.stock
        self.known = Board(view.rules, view.seat, view.table, view.piles, view.last_capturer)
        self.known.deal(view.seat, view.hand)
        sizes = view.hand_sizes
        hidden = sum(sizes) - len(view.hand) + view.stock
        if len(sizes) != len(view.piles) or hidden != len(view.unseen):
            raise ValueError("no game has this view: its cards do not add up to a pack")
        self.dealers = [_Dealer(seat, sizes[seat], odds) for seat, odds in hand_odds(view).items()]

    def guess(self) -> Board:
        board = self.known.copy()
        dealt = 0
        for dealer in self.dealers:
            hand = dealer.deal(dealt, self.draw)
            board.hands[dealer.seat] = hand
            dealt |= hand
        for _ in range(self.stock):
            self.draw()  # A seed keeps its moves, so these draws stay, though nothing uses them.
        return board


class _Dealer:
    """Deals one seat's hands from packs in which each card is found in proportion to its odds.

    Dealing out whole packs is less noisy than drawing each card anew.
    """

    def __init__(self, seat: int, size: int, odds: dict[Card, float]) -> None:
        self.seat = seat
        self.size = size
        top = max(odds.values())
        self.shares = [(card, max(value / top, LEAST_ODDS)) for card, value in odds.items()]
        self.pack: list[Card] = []  # with its top card last

    def deal(self, dealt: int, draw: Draw) -> int:
        """Return a hand that has none of the cards that other seats were `dealt`."""
        hand = 0
        while sets.count(hand) < self.size:
            if self.pack:
                hand |= sets.only(self.pack.pop()) & ~dealt
            else:
                self._new_pack(draw)
        return hand

    def _new_pack(self, draw: Draw) -> None:
        cards = 0
        for card, share in self.shares:
            luck = draw()
            if luck < share:
                cards |= sets.only(card)
        self.pack = shuffled(cards, draw)
        self.pack.reverse()
