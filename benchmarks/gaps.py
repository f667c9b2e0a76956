"""How honest and how sharp `--show gaps` is. docs/performance.md has the figures.

    python -m benchmarks.gaps

Nine settings of one bot play a pool of deals against `greedy`. Matches are drawn from that pool, so
their true means are known.
"""

from collections import defaultdict
from random import Random
from statistics import fmean, median

import cardcli
from cardcli.engine.referee import Outcome
from cardcli.games import find
from cardcli.stats.gaps import Gaps
from cardcli.stats.standings import Field, Tally


def careful(view, rng, spade, good):
    def worth(card):
        return 1 + spade * (card.suit == "S") + good * (str(card) in ("2S", "10D"))

    return max(
        view.moves, key=lambda m: sum(map(worth, (m.card, *m.take))) if m.take else -worth(m.card)
    )


def pool(grid, deals):
    """For each deal, its games as a name and a score."""
    match = {"game": "koltsina", "players": [{"strategy": careful, "grid": grid}], "rng": "deal"}
    found = defaultdict(list)
    for row in cardcli.run_match(match, against=["greedy"], games=2 * deals, seed="gaps"):
        if row["ranked"]:
            found[row["deal"]].append((row["player"], row["score"]))
    return list(found.values())


def tables(deals):
    tally = Tally(find("koltsina")(), Field({"greedy"}, is_rated=False))
    outcomes = [
        Outcome(0, number, (name, "greedy"), (0, 1), (score, 0), ("win", "loss"), (None, None))
        for number, games in enumerate(deals, start=1)
        for name, score in games
    ]
    gaps = Gaps(tally)
    tally.add(outcomes)
    gaps.add(outcomes)
    return gaps.rows(), tally.standings()


def ruled_out(draw, best, count, runs):
    rows = (tables([draw() for _ in range(count)])[0] for _ in range(runs))
    return fmean(next(row.gap_high for row in each if row.player == best) < 0 for each in rows)


def with_names_shuffled(games, rng):
    """This makes every setting as good as the others, which is the hardest case."""
    names = sorted(dict(games))
    other = dict(zip(names, rng.sample(names, len(names)), strict=True))
    return [(other[name], score) for name, score in games]


def main():
    deals, rng = pool({"spade": [0, 1, 2], "good": [0, 4, 8]}, 2000), Random(1)
    gaps, standings = tables(deals)
    best = gaps[0].player
    for count in 20, 200:
        real = ruled_out(lambda: rng.choice(deals), best, count, 1000)
        equal = ruled_out(lambda: with_names_shuffled(rng.choice(deals), rng), best, count, 1000)
        print(f"{count} deals: the best is ruled out in {real:.1%}; among equals in {equal:.1%}")
    # Separate intervals tell two players apart once they do not overlap.
    halves = {row.player: row.mean_high - row.mean for row in standings}
    shares = [
        ((row.gap_high - row.gap) / (halves[best] + halves[row.player])) ** 2 for row in gaps[1:]
    ]
    print(f"games needed: {min(shares):.0%} to {max(shares):.0%}, a median of {median(shares):.0%}")


if __name__ == "__main__":
    main()
