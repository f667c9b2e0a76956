"""The statistics at full size: python -m benchmarks.intervals"""

from collections import Counter
from statistics import median

from tests.support import simulation
from tests.support.simulation import COUNTER, real_deals

if __name__ == "__main__":
    pair = real_deals([COUNTER, "greedy"], 4000)
    for deals in 20, 500:
        found = simulation.coverage(pair, deals, matches=10_000)
        shares = ", ".join(f"{kind} {share:.1%}" for kind, share in found.items())
        print(f"coverage in 10,000 matches of {deals} deals: {shares}", flush=True)
    league = real_deals([COUNTER, "greedy", "random"], 1500)
    four = real_deals([COUNTER, "greedy", "greedy", "random"], 1500, seats=4)
    for what, population in ("three players", league), ("four seats", four):
        found = simulation.coverage(population, 500, matches=500)
        print(f"Elo coverage in 500 matches of 500 deals, {what}: {found['elo']:.1%}", flush=True)

    runs = simulation.verdicts(
        simulation.deal_margins(real_deals(["greedy"] * 2, 4000)), 1000, 10_000
    )
    games = 2 * median(deals for _, deals in runs)
    print(
        f"greedy against itself: {Counter(verdict for verdict, _ in runs)}, median {games:.0f} games"
    )
    print(
        f"martingale called a winner: {simulation.martingale_called_winner(2000):.2%} of 2,000 matches"
    )
    share = simulation.share_of_games_with_duplicates(10_000)
    print(f"duplicate deals need {share:.1%} of the games")
