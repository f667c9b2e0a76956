def worth(move, suit):
    return sum(1 + (card.suit == suit) for card in move.take)
