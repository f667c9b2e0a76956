"""Koltsina with params: value each card, and keep the best ones off the table."""

from random import Random

from cardcli.games.koltsina import Move, View


def choose(view: View, rng: Random, suit_bonus: float = 1, good_bonus: float = 6) -> Move:
    suit = "C" if view.rules.scoring_suit == "clubs" else "S"

    def gain(move: Move) -> float:
        worth = sum(
            1 + suit_bonus * (card.suit == suit) + good_bonus * (str(card) in ("10D", f"2{suit}"))
            for card in (move.card, *move.take)
        )
        # A low card on the table fits into more sums, so drop the highest.
        return worth if move.take else move.card.rank / 100 - worth

    return max(view.moves, key=gain)
