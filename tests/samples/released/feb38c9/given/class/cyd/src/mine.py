def choose(view, rng):
    return view.moves[-1] if len(view.history) < 9 else view.moves[999]
