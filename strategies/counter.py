"""Koltsina: count the cards, and look one reply ahead.

A move is worth what it takes, less what the next player can expect to take from the table that
it leaves. Only a card that has not been seen yet can make that reply.
"""

from random import Random

from cardcli.games.koltsina import Move, View


def choose(view: View, rng: Random) -> Move:
    suit, unseen = view.rules.suit, view.unseen
    worth = {
        card: 17 + 20 * (card.suit == suit) + 100 * (str(card) in ("10D", "2" + suit))
        for card in view.hand + view.table + unseen
    }
    # When the next hand is empty, the reply comes from a fresh deal, if there is one.
    held = view.hand_sizes[(view.seat + 1) % len(view.piles)] or min(view.stock, 4)

    def value(move: Move) -> float:
        if move.take:
            gain = worth[move.card] + sum(worth[card] for card in move.take)
            left = [card for card in view.table if card not in move.take]
        else:
            gain, left = 0, [*view.table, move.card]
        prize = prizes([(card.rank, worth[card]) for card in left])
        replies = [worth[card] + prize[card.rank] if card.rank in prize else 0 for card in unseen]
        return gain - expected_best(replies, held)

    return max(view.moves, key=value)


def prizes(table: list[tuple[int, int]]) -> dict[int, int]:
    """The most that each rank could take from a table of (rank, worth) pairs."""
    best = {0: 0}
    for rank, worth in table:
        for total, prize in list(best.items()):
            if total == 0 or total + rank <= 10:
                best[total + rank] = max(best.get(total + rank, 0), prize + worth)
    return best


def expected_best(values: list[int], draws: int) -> float:
    """The mean of the highest value among `draws` of them, drawn at random."""
    mean, none_yet = 0.0, 1.0
    for place, value in enumerate(sorted(values, reverse=True)):
        drawn = min(draws / (len(values) - place), 1)
        mean += none_yet * drawn * value
        none_yet *= 1 - drawn
    return mean
