def choose(view, rng):
    return max(view.moves, key=lambda move: len(move.take) + rng.random())
