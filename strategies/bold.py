"""Schtoss, played boldly: stake all that it takes to reach the goal at once, and leave there."""

from random import Random

from cardcli.games.schtoss import Move, View


def choose(view: View, rng: Random, goal: float = 1.5) -> Move | str:
    """The `goal` is a multiple of the purse that the game starts with."""
    if view.phase == "cut":
        return rng.choice(view.moves)
    missing = round(goal * view.rules.purse) - view.purse
    if missing <= 0:
        return "leave"
    card = rng.choice(view.moves[1:]).card  # the first move is `leave`
    stake = max(missing, view.min_stake)
    return f"{card} {min(stake, view.max_stake)}"
