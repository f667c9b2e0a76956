"""Prints what `expert` and `playout` do in many positions, with the public API alone."""

from itertools import product
from random import Random

import cardcli
from cardcli.games.koltsina import new_game, position

TABLES = product([(2, False), (4, False), (4, True)], ["spades", "clubs"], [False, True])
NUMBERS = [f"{rank}{suit}" for rank in "A23456789" for suit in "SHDC"]


def show(game, effort, seed):
    """The draw after each result proves that as many were taken as in the release."""
    rng = Random(seed)
    move = cardcli.robot("koltsina", "expert", effort=effort)(game.view(game.turn), rng)
    found = [move, int(1000 * rng.random())]
    for policy in "random", "greedy":
        found += ["".join(map(str, game.playout(rng, policy))), int(1000 * rng.random())]
    print(*found, sep=",")


for seed, ((seats, teams), suit, must) in enumerate(TABLES):
    rules = {"teams": teams, "scoring_suit": suit, "must_capture": must}
    for drops in 0, 26:  # Drops crowd the table.
        print("#", seats, teams, suit, must, drops)
        game, rng = new_game(f"{seed} {drops}", seats, rules), Random(seed)
        for turn in range(48):
            if not drops or turn % 4 == seed % 4:
                show(game, 20 if turn % 12 == seed else 2, turn)
            moves = game.moves()
            is_drop = 40 - drops <= turn < 40
            game.apply(moves[0] if is_drop else moves[int(rng.random() * len(moves))])

print("# the fullest tables")
last_round = ["JH JD QH QD", "KS KH KD KC"]
for view in (
    position("10S JH QH KH", NUMBERS),
    position("10S 10D JH QH", NUMBERS, seats=4),
    position("10S 10H JS QS", NUMBERS, piles=last_round),
    position("7H 2S", "3C 4D", piles=["AS 10D 9H", "KS KH"]),
    position("7H 2S", "3C 4D", piles=["AS", "AH AD"], seat=1),
):
    show(view.sample(Random(1)), 2, 1)
