"""How well a side stands between two rounds: its chance to take each of the four prizes.

Every prize goes to whoever has most of some set of cards: the whole pack, the scoring suit, the
good two, the good ten. Its chance is a logistic function of a few terms, with fitted weights.
"""

import json
import math
from importlib.resources import files

from cardcli.games.koltsina.core import board as rules
from cardcli.games.koltsina.core import card_sets as sets
from cardcli.games.koltsina.core.board import Board
from cardcli.games.koltsina.rules import HAND
from cardcli.games.koltsina.state import View

# By layout, side, prize and term. benchmarks/fit_expert.py writes the file.
WEIGHTS_FILE = files(__package__) / "weights.json"
WEIGHTS = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
_HAND = float(HAND)


def layout(view: View) -> str:
    if view.rules.teams:
        return "teams"
    return "two" if len(view.piles) == 2 else "four"


class Evaluation:
    """The four prizes, with the weights for the table of one view."""

    def __init__(self, view: View) -> None:
        by_side = WEIGHTS[layout(view)]
        self.cards, self.suit, self.two, self.ten = [
            Prize(cards, [weights[prize] for weights in by_side])
            for prize, cards in enumerate(rules.PRIZES[view.rules.scoring_suit])
        ]


class Prize:
    """One prize. `look_at` a board, and then ask for the `chance` of any side."""

    def __init__(self, cards: int, weights: list[list[float]]) -> None:
        self.cards = cards
        self.weights = weights  # by side and term
        self.sides = len(weights)
        self.counts = [0, 0, 0, 0]  # of its cards that each side has won
        self.won = 0  # by all sides
        self.at_stake = 0  # still to be won
        self.lying = 0  # on the table
        self.matched = 0.0  # of those, how many the next leader can expect to hold a twin of
        self.terms = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0]

    def look_at(self, board: Board) -> None:
        to_come = rules.WHOLE_PACK ^ board.table
        self.won = 0
        for side in range(self.sides):
            to_come ^= board.won[side]
            self.counts[side] = sets.count(board.won[side] & self.cards)
            self.won += self.counts[side]
        self.at_stake = sets.count(self.cards) - self.won
        lying = board.table & self.cards
        self.lying = sets.count(lying)
        self.matched = 0.0
        while lying:
            card = lying & -lying
            lying ^= card
            twins = sets.count(to_come & rules.OF_RANK[sets.rank(card)])
            self.matched += 1 - (1 - twins / sets.count(to_come)) ** _HAND

    def chance(self, side: int) -> float:
        ours = self.counts[side]
        most = 0
        for rival in range(self.sides):
            if rival != side and self.counts[rival] > most:
                most = self.counts[rival]
        lead = ours - most
        if lead > self.at_stake:
            return 1.0
        if lead <= -self.at_stake:
            return 0.0
        over_mean = ours - (self.won - ours) / (self.sides - 1)
        self.terms = [lead, over_mean, self.lying, self.matched, self.at_stake, 1]
        spread = math.sqrt(self.at_stake)  # Luck grows as the root of what is still to be won.
        weights = self.weights[side]
        log_odds = 0.0
        for term in range(6):
            weight = weights[term]
            log_odds += weight * (self.terms[term] / spread)
        return 1 / (1 + math.exp(-log_odds))

    def chance_on(self, board: Board, side: int) -> float:
        self.look_at(board)
        return self.chance(side)
