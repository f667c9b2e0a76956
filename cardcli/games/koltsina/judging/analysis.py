"""The one measure behind `hint`, the tutor and the review: each move's chance to win."""

from functools import lru_cache
from math import exp, log
from random import Random

from cardcli.games.koltsina.core.board import as_set, captures
from cardcli.games.koltsina.core.greedy import GREEDY
from cardcli.games.koltsina.expert.evaluation import layout
from cardcli.games.koltsina.expert.solver import Ending, solve
from cardcli.games.koltsina.judging.lookahead import Lookahead, Trial
from cardcli.games.koltsina.judging.outlook import Outlook
from cardcli.games.koltsina.moves import Move, shortlist
from cardcli.games.koltsina.state import View

# The search expects greedy replies, so it is too hopeful. By layout, and whether the round is the
# last, this slope and shift correct its log-odds. benchmarks/coach.py fits them.
CORRECTION = {
    ("two", False): (0.874, -0.08),
    ("four", False): (1.005, -0.062),
    ("four", True): (0.804, -0.372),
    ("teams", False): (0.942, -0.087),
    ("teams", True): (0.584, -0.164),
}

# A gap this large, in the chance to win or in points, is measured again before it counts.
_DOUBTED_CHANCE = 0.025
_DOUBTED_POINTS = 0.1
_CROWDED = 100  # captures for the cards still to be played; beyond that, there are fewer guesses


class Analysis:
    """The coach's measure of the moves of one view. `moves` has those weighed, the best first."""

    def __init__(self, view: View, effort: int) -> None:
        self.view = view
        self.guesses = _guesses(view, effort)
        self._lookaheads: dict[bool, Lookahead] = {}
        self._trials: dict[tuple[object, bool], Trial] = {}
        endings = solve(view)
        self.solved = {self._kind(move): ending for move, ending in endings.items()}
        if endings:
            self.moves = sorted(endings, key=endings.__getitem__, reverse=True)
        else:
            moves = shortlist(view.moves, view)
            self.moves = sorted(moves, key=lambda move: -self.outlook(move).worth())

    def _kind(self, move: Move) -> object:
        return GREEDY[self.view.rules.scoring_suit].kind(move._cards)

    def ending(self, move: Move) -> Ending:
        """Return how the game ends with best play after any legal move, in a solved round."""
        return self.solved[self._kind(move)]

    def lead(self, move: Move) -> int:
        """Return the final lead in points in a solved round, and otherwise 0."""
        return self.ending(move).lead if self.solved else 0

    def trial(self, move: Move, again: bool = False) -> Trial:
        """Search any legal move. `again` takes fresh guesses, and three times as many."""
        if again not in self._lookaheads:
            count = 3 * self.guesses if again else self.guesses
            self._lookaheads[again] = Lookahead(self.view, count, Random(again))
        key = self._kind(move), again
        if key not in self._trials:
            self._trials[key] = self._lookaheads[again].trial(move)
        return self._trials[key]

    def outlook(self, move: Move, again: bool = False) -> Outlook:
        if not self.solved:
            return self.trial(move, again).outlook
        lead, points = self.ending(move)
        return Outlook((lead > 0) + (lead == 0) / 2, points)

    def is_doubted(self, better: Move, worse: Move) -> bool:
        """The best of several noisy values is too high, so a gap that matters is measured again."""
        high, low = self.outlook(better), self.outlook(worse)
        return (
            high.chance - low.chance > _DOUBTED_CHANCE or high.points - low.points > _DOUBTED_POINTS
        )

    def compared(self, better: Move, worse: Move) -> tuple[Outlook, Outlook]:
        again = self.is_doubted(better, worse)
        return self.outlook(better, again), self.outlook(worse, again)

    def raw_chance(self, move: Move) -> float:
        first, this = self.compared(self.moves[0], move)
        gap = max(first.chance - this.chance, 0)
        return max(self.outlook(self.moves[0]).chance - gap, 0)

    def chance(self, move: Move) -> float:
        """Return the chance to win after a move, from 0 to 1. None has more than the first."""
        chance = self.raw_chance(move)
        slope, shift = CORRECTION.get((layout(self.view), not self.view.stock), (1, 0))
        if 0 < chance < 1:
            chance = 1 / (1 + exp(-slope * log(chance / (1 - chance)) - shift))
        return round(min(float(chance), 1.0), 3)


def _guesses(view: View, effort: int) -> int:
    """There are fewer guesses where each takes longer."""
    guesses = 3 * effort
    if len(view.piles) > 2 and len(view.hand) > 2:
        if view.stock:
            guesses //= 2
        elif not view.rules.teams:
            guesses = 2 * effort
    table = as_set(view.table)
    crowding = len(captures(as_set(view.hand + view.unseen), table))
    if crowding > _CROWDED:
        return max(guesses * _CROWDED // crowding, effort // 5, 1)
    return guesses


@lru_cache(maxsize=8)  # a hint, the tutor and a reason may each want it
def analyse(view: View, effort: int) -> Analysis:
    return Analysis(view, effort)
