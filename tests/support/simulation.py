"""Seeded simulations of the statistics, run small by the tests and at full size by a benchmark."""

from collections import defaultdict
from random import Random

from cardcli import games
from cardcli.api import run_match
from cardcli.engine.referee import Outcome, judge
from cardcli.match import from_file
from cardcli.match.run import Run
from cardcli.settings.node import Node
from cardcli.stats.sequential import SequentialTest
from cardcli.stats.standings import Field, Tally
from tests.support import ROOT

KOLTSINA, SCHTOSS = games.find("koltsina")(), games.find("schtoss")()
COUNTER = str(ROOT / "strategies/counter.py")


def outcome(deal, players, scores, faults=None, number=0):
    sides, faults = tuple(range(len(players))), faults or (None,) * len(players)
    results = judge(KOLTSINA, tuple(scores), faults)
    return Outcome(number, deal, tuple(players), sides, tuple(scores), results, faults)


def real_deals(players, deals, seed="simulation", **keys):
    """Deals that were really played, each with all its games. Resampling them gives matches whose
    true values are known: those of the whole lot."""
    rotations = keys.get("seats", 2) if keys.get("duplicate", True) else 1
    match = {"game": "koltsina", "players": players, "games": deals * rotations, "seed": seed}
    by_game = defaultdict(list)
    for row in run_match(match | keys, in_process=True):
        by_game[row["deal"], row["game"]].append((row["player"], row["score"]))
    by_deal = defaultdict(list)
    for (deal, _), seats in by_game.items():
        by_deal[deal].append(outcome(deal, *zip(*seats, strict=True)))
    return list(by_deal.values())


def tally_of(deals):
    tally = Tally(KOLTSINA)
    for number, games_of_deal in enumerate(deals, start=1):
        tally.add([game._replace(number=0, deal=number) for game in games_of_deal])
    return tally


def estimates(tally):
    standings = tally.standings()
    return {
        "mean": {row[1]: row[8:11] for row in standings},
        "elo": {row[1]: row[11:14] for row in standings},
        "margin": {row[:2]: row[3:6] for row in tally.head_to_head()},
    }


def coverage(population, deals, matches):
    """For means, ratings and margins, the share of intervals that hold the true value."""
    truth, rng = estimates(tally_of(population)), Random(deals)
    hits = defaultdict(list)
    for _ in range(matches):
        for kind, found in estimates(tally_of(rng.choices(population, k=deals))).items():
            for key, (_, low, high) in found.items():
                hits[kind].append(low is not None and low <= truth[kind][key][0] <= high)
    return {kind: sum(each) / len(each) for kind, each in hits.items()}


def deal_margins(population):
    first = population[0][0].players[0]
    return [
        sum((g.scores[0] - g.scores[1]) * (1 if g.players[0] == first else -1) for g in deal)
        / len(deal)
        for deal in population
    ]


def verdicts(margins, runs, most_deals, alpha=0.05, tolerance=0.2, shift=0.0):
    """Each run's verdict and deals. A coin picks who is A, so the true margin is `shift` exactly."""
    rng, found = Random(1), []
    for _ in range(runs):
        test = SequentialTest(5, alpha, tolerance)
        while test.verdict == "undecided" and test.deals < most_deals:
            margin = rng.choice(margins) * rng.choice((1, -1))
            test.add(5 if rng.random() < shift / 5 else margin)
        found.append((test.verdict, test.deals))
    return found


def martingale_called_winner(matches, games_each=20):
    """The share of short matches in which its interval lies wholly above 0."""
    match = {"game": "schtoss", "players": [str(ROOT / "strategies/martingale.py")], "seed": 1}
    root = Node.of(match | {"games": matches * games_each}, "")
    with Run(*from_file.from_tree(root, {"in_process": Node("yes", "")})) as run:
        played = [game for block in run.outcomes() for game in block]
    winners = 0
    for start in range(0, len(played), games_each):
        tally = Tally(SCHTOSS, Field({"house"}))
        tally.add(played[start : start + games_each])
        winners += tally.standings()[0][9] > 0
    return winners / matches


def share_of_games_with_duplicates(deals):
    """For the same width of interval, against independent deals."""
    widths = []
    for duplicate, count in (True, deals), (False, 2 * deals):
        population = real_deals([COUNTER, "greedy"], count, duplicate=duplicate)
        *_, low, high = tally_of(population).head_to_head()[0]
        widths.append(high - low)
    return (widths[0] / widths[1]) ** 2
