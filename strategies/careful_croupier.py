"""Schtoss, as croupier: refuse a stake if the round could then cost too much of the bank."""

from random import Random

from cardcli.games.schtoss import View


def choose(view: View, rng: Random, share: float = 0.005) -> str:
    if view.phase != "accept":  # seated as a punter: too careful to gamble
        return "leave"
    return "accept" if sum(view.stakes) <= share * view.bank else "refuse"
