def choose(view, rng):
    return "junk" if view.seat == 2 and len(view.history) > 9 else view.moves[-1]
