"""The one measure behind `hint`, the tutor and the review: each move's chance to win."""

from functools import lru_cache
from math import exp, log
from random import Random

from cardcli.games.koltsina.expert.evaluation import layout
from cardcli.games.koltsina.expert.search import CANDIDATES, Kind, kind, shortlist, solve
from cardcli.games.koltsina.judging.lookahead import Lookahead, Trial
from cardcli.games.koltsina.judging.outlook import Outlook
from cardcli.games.koltsina.moves import Move
from cardcli.games.koltsina.robots import WORTH
from cardcli.games.koltsina.state import View

# The search expects greedy replies, so it is too hopeful. By layout, and whether the round is the
# last, this slope and shift correct its log-odds. benchmarks/coach.py fits them.
CORRECTION = {
    ("two", False): (0.957, -0.093),
    ("four", False): (1.008, -0.062),
    ("four", True): (0.846, -0.496),
    ("teams", False): (0.98, -0.047),
    ("teams", True): (0.583, -0.278),
}


# A gap this large, in the chance to win or in points, is measured again before it counts.
_DOUBTED_CHANCE = 0.025
_DOUBTED_POINTS = 0.1


class Analysis:
    """Of one view. `moves` has those that were weighed, the best first."""

    def __init__(self, view: View, effort: int) -> None:
        self.view = view
        self.worth = WORTH[view.rules.suit]
        endings = solve(view, Random(0))
        self.solved = {kind(move, self.worth): ending for move, ending in endings.items()}
        self.guesses = _guesses(view, effort)
        self._lookaheads: dict[bool, Lookahead] = {}
        self._trials: dict[tuple[Kind, bool], Trial] = {}
        if endings:
            self.moves = sorted(endings, key=endings.__getitem__, reverse=True)
        else:
            moves = shortlist(view.moves, self.worth, CANDIDATES)
            self.moves = sorted(moves, key=lambda move: -self.trial(move).outlook.worth)

    def trial(self, move: Move, again: bool = False) -> Trial:
        """Of any legal move. With `again`, against fresh guesses, and more of them."""
        key = kind(move, self.worth)
        if self.solved:
            lead, points = self.solved[key]
            return Trial(Outlook((lead > 0) + (lead == 0) / 2, points, 0, 0, 0, 0))
        if again not in self._lookaheads:
            count = self.guesses * (3 if again else 1)
            self._lookaheads[again] = Lookahead(self.view, count, Random(again))
        if (key, again) not in self._trials:
            self._trials[key, again] = self._lookaheads[again].trial(move)
        return self._trials[key, again]

    def compared(self, better: Move, worse: Move) -> tuple[Trial, Trial]:
        """The best of several noisy values is too high, so a gap that matters is measured again."""
        high, low = self.trial(better).outlook, self.trial(worse).outlook
        again = (
            high.chance - low.chance > _DOUBTED_CHANCE or high.points - low.points > _DOUBTED_POINTS
        )
        return self.trial(better, again), self.trial(worse, again)

    def lead(self, move: Move) -> int:
        """The final lead in points, in a solved round. Otherwise 0."""
        return self.solved[kind(move, self.worth)][0] if self.solved else 0

    def raw_chance(self, move: Move) -> float:
        first, this = self.compared(self.moves[0], move)
        gap = max(first.outlook.chance - this.outlook.chance, 0)
        return max(self.trial(self.moves[0]).outlook.chance - gap, 0)

    def chance(self, move: Move) -> float:
        """To win after it, from 0 to 1. No move has more than the first."""
        chance = self.raw_chance(move)
        slope, shift = CORRECTION.get((layout(self.view), not self.view.stock), (1, 0))
        if 0 < chance < 1:
            chance = 1 / (1 + exp(-slope * log(chance / (1 - chance)) - shift))
        return round(min(float(chance), 1.0), 3)


def _guesses(view: View, effort: int) -> int:
    """Fewer where each takes longer, so that a whole game takes about a second."""
    if len(view.piles) == 2 or len(view.hand) < 3:
        return 3 * effort
    return 3 * effort // 2 if view.stock else effort


@lru_cache(maxsize=8)  # a hint, the tutor and a reason may each want it
def analyse(view: View, effort: int) -> Analysis:
    return Analysis(view, effort)
