"""Schtoss: double the stake after every loss. It wins small and often, and loses big."""

from random import Random

from cardcli.games.schtoss import Move, View


def choose(view: View, rng: Random) -> Move | str:
    if view.phase == "cut":
        return rng.choice(view.moves)
    mine = [bet for bet in view.history if bet.seat == view.seat]
    stake = 2 * mine[-1].stake if mine and mine[-1].net < 0 else view.min_stake
    card = rng.choice(view.moves[1:]).card  # the first move is `leave`
    return f"{card} {min(stake, view.max_stake)}"
