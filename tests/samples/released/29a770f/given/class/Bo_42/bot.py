def choose(view, rng):
    return view.moves[-1]
