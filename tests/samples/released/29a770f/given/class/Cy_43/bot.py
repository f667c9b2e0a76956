def choose(view, rng):
    return view.moves[-1] if view.stock or view.seat else "pass"
