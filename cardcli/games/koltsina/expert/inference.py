"""Guesses at the hidden hands, from what the other seats did not do in this round."""

from collections.abc import Iterator
from itertools import islice
from random import Random

from cardcli.cards import Card, Cards
from cardcli.engine.seeds import shuffled
from cardcli.games.koltsina.moves import Move
from cardcli.games.koltsina.positions import position
from cardcli.games.koltsina.robots import WORTH, gain
from cardcli.games.koltsina.rules import HAND
from cardcli.games.koltsina.state import State, View

# The odds that a seat holds a card shrink by these, each time that it could have used the card for
MISSED_CAPTURE = 0.07  # a richer capture than the move that it made,
MISSED_DROP = 0.6  # or a cheaper drop.
LEAST_ODDS = 0.01  # nothing is ruled out: people bluff, and overlook things
CROWDED = 16  # a larger table is too slow to read, and its players are not trying to capture


def guesses(view: View, rng: Random) -> Iterator[State]:
    """Endless games that agree with the view, the likelier hands more often."""
    return (view.sample(rng, hands) for hands in guessed_hands(view, rng))


def guessed_hands(view: View, rng: Random) -> Iterator[dict[int, list[Card]]]:
    """By seat, for the other seats that hold cards."""
    streams = {seat: _stream(odds, rng) for seat, odds in hand_odds(view).items()}
    sizes = view.hand_sizes
    while True:
        dealt: set[Card] = set()
        hands: dict[int, list[Card]] = {}
        for seat, stream in streams.items():
            hand = hands[seat] = []
            for card in islice((card for card in stream if card not in dealt), sizes[seat]):
                hand.append(card)
                dealt.add(card)
        yield hands


def hand_odds(view: View) -> dict[int, dict[Card, float]]:
    """For each other seat, the relative odds that it holds each unseen card."""
    worth = WORTH[view.rules.suit]
    unseen = view.unseen
    sizes = view.hand_sizes
    others = [seat for seat, size in enumerate(sizes) if size and seat != view.seat]
    odds = {seat: dict.fromkeys(unseen, 1.0) for seat in others}
    table = set(view.table)
    for seat, move in islice(reversed(view.history), HAND * len(sizes) - sum(sizes)):
        table = table.union(move.take) - {move.card}  # as it lay before the move
        if seat not in odds or len(table) > CROWDED:
            continue
        made = gain(move, worth)
        richest: dict[int, int] = {}
        for capture in _captures(unseen, sorted(table)):
            taken = sum(map(worth.__getitem__, capture.take))
            rank = capture.card.rank
            richest[rank] = max(richest.get(rank, 0), taken)
        for card in unseen:
            if card.rank in richest and worth[card] + richest[card.rank] > made:
                odds[seat][card] *= MISSED_CAPTURE
            elif -worth[card] > made:
                odds[seat][card] *= MISSED_DROP
    return odds


def _captures(cards: Cards, table: list[Card]) -> Iterator[Move]:
    """What one card of each of these ranks could take from the table."""
    ranks = list({card.rank: card for card in cards}.values())
    for first in range(0, len(ranks), HAND):
        moves = position(ranks[first : first + HAND], table, piles=()).moves
        yield from (move for move in moves if move.take)


def _stream(odds: dict[Card, float], rng: Random) -> Iterator[Card]:
    """Cards in proportion to their odds. Dealing out whole packs is less noisy than drawing."""
    top = max(odds.values())
    shares = [(card, max(value / top, LEAST_ODDS)) for card, value in odds.items()]
    while True:
        yield from shuffled([card for card, share in shares if rng.random() < share], rng)
