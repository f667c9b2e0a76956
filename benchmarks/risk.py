"""How honest `--show risk` is, and `--show gaps` in Schtoss. See docs/performance.md.

    python -m benchmarks.risk

Each system plays a pool of real games. Matches are drawn from that pool, so their true values are
known: those of the whole pool.
"""

from collections import defaultdict
from random import Random
from statistics import fmean

from cardcli.games import find
from cardcli.match.from_file import from_tree
from cardcli.match.run import Run
from cardcli.settings.node import Node
from cardcli.stats.gaps import Gaps
from cardcli.stats.risk import Risks
from cardcli.stats.standings import Tally
from tests.support import ROOT

SCHTOSS = find("schtoss")()
BOLD = str(ROOT / "strategies/bold.py")
MARTINGALE = str(ROOT / "strategies/martingale.py")
SYSTEMS = {
    "flat, purse 100": ("flat", 100),
    "martingale, purse 1,000": (MARTINGALE, 1000),
    "martingale, purse 100,000": (MARTINGALE, 100_000),
    "bold, purse 1,000": (BOLD, 1000),
}


def pool(players, deals, **rules):
    """Return the games of each deal."""
    match = {"game": "schtoss", "players": players, "games": deals, "rules": rules, "seed": "risk"}
    given = {"in_process": Node("yes", ""), "jobs": Node("1", "")}
    found = defaultdict(list)
    with Run(*from_tree(Node.of(match, ""), given)) as run:
        for block in run.outcomes():
            for game in block:
                found[game.deal].append(game)
    return list(found.values())


def as_a_match(deals):
    return [game._replace(deal=deal) for deal, games in enumerate(deals, 1) for game in games]


def risk_of(deals):
    risks = Risks(SCHTOSS, ())
    risks.add(as_a_match(deals))
    return risks.rows()[0]


def coverage(deals, count, matches):
    """Return the shares of intervals that hold the true edge, and the true chance of ruin."""
    truth = risk_of(deals)
    rng = Random(count)
    rows = [risk_of(rng.choices(deals, k=count)) for _ in range(matches)]
    edge = fmean(row.edge_low <= truth.edge <= row.edge_high for row in rows)
    ruined = fmean(row.ruined_low <= truth.ruined <= row.ruined_high for row in rows)
    return edge, ruined


def flat_is_ruled_out(deals, count, matches):
    """Flat stakes the least, so it is truly the best."""
    rng = Random(count)
    ruled_out = 0
    for _ in range(matches):
        games = as_a_match(rng.choices(deals, k=count))
        tally = Tally(SCHTOSS)
        gaps = Gaps(tally)
        tally.add(games)
        gaps.add(games)
        ruled_out += any(row.player == "flat" and row.gap_high < 0 for row in gaps.rows())
    return ruled_out / matches


def main():
    for name, (player, purse) in SYSTEMS.items():
        deals = pool([player], 5000, purse=purse, rounds=30)
        print(f"{name}: ruined in {risk_of(deals).ruined:.2%}")
        for count in 1, 5, 20, 500:
            edge, ruined = coverage(deals, count, 2000)
            print(f"  {count} games: edge {edge:.1%}, ruined {ruined:.1%}", flush=True)
    deals = pool([MARTINGALE, "flat"], 5000, purse=10_000)
    for count in 5, 20, 200:
        print(f"{count} games: flat is ruled out in {flat_is_ruled_out(deals, count, 1000):.1%}")


if __name__ == "__main__":
    main()
