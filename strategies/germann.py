"""Schtoss as Germann plays it: all on the three, the seven, and what he takes for the ace."""

from random import Random

from cardcli.games.schtoss import View

SECRET = ("3S", "7S", "QS")


def choose(view: View, rng: Random) -> str:
    if view.phase == "cut":
        return "cut 26"
    return f"{SECRET[view.round - 1]} {view.max_stake}" if view.round <= len(SECRET) else "leave"
