def choose(view, rng, spade=0):
    return max(view.moves, key=lambda move: sum(1 + spade * (c.suit == "S") for c in move.take))
