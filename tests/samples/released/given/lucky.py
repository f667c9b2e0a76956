def choose(view, rng):
    # Of all that `rng` can do, Python keeps only `random()` the same between its versions.
    return view.moves[-1 - int(rng.random() ** 2 * len(view.moves))]
