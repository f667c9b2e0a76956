"""What a move cost, judged by what its player could see."""

from collections.abc import Sequence
from typing import NamedTuple

from cardcli.games.koltsina.expert.robot import EFFORT
from cardcli.games.koltsina.judging.analysis import analyse
from cardcli.games.koltsina.judging.reasons import explain
from cardcli.games.koltsina.moves import Move
from cardcli.games.koltsina.state import View

# These are in the chance to win, between two sides. Among four, an even share of the win is half as
# large, and so is each of these.
INACCURACY = 0.03
MISTAKE = 0.07
BLUNDER = 0.15
DECIDED = 0.1  # A game is as good as decided this close to a sure loss or a sure win.

# In a decided game the chance hardly moves, so points count too. They never make a blunder.
INACCURACY_IN_POINTS = 0.15
MISTAKE_IN_POINTS = 0.3


class Judgement(NamedTuple):
    """A move beside the `best` for points, and beside the `advice`, which is best for winning."""

    played: Move
    best: Move
    loss: float
    reason: str
    advice: Move
    chance: float  # after the advice
    chance_lost: float
    kind: str | None  # of an inaccuracy or worse
    sides: int = 2
    points_lost: float = 0.0  # beside the advice

    @property
    def chance_after(self) -> float:
        """The chance to win after the move that was played."""
        return round(self.chance - self.chance_lost, 3)

    @property
    def is_decided(self) -> bool:
        """Whether the game is as good as lost after the advice, or won after the move."""
        return scaled(self.chance, self.sides) <= DECIDED or self.chance_after >= 1 - DECIDED

    @property
    def grade(self) -> str | None:
        """The one grade that every part of the coach gives the move, or None if it is good."""
        lost = scaled(self.chance_lost, self.sides)
        points = self.points_lost if self.is_decided else 0
        if lost >= BLUNDER:
            return "blunder"
        if lost >= MISTAKE or points >= MISTAKE_IN_POINTS:
            return "mistake"
        if lost >= INACCURACY or points >= INACCURACY_IN_POINTS:
            return "inaccuracy"
        return None

    @property
    def is_by_points(self) -> bool:
        """Whether the move owes its grade to the points that it lost."""
        return self.grade != self._replace(points_lost=0).grade

    @property
    def cost(self) -> str:
        """What the move cost, in the measure that gave it its grade."""
        if not self.is_by_points:
            before, after = percent(self.chance), percent(self.chance_after)
            return f"cuts your chance to win from {before} to {after}"
        result = "won" if self.chance > 0.5 else "lost"
        unit = "point" if round(self.points_lost, 1) == 1 else "points"
        return f"costs {round(self.points_lost, 1):g} {unit} in a game as good as {result}"


def scaled(chance: float, sides: int) -> float:
    """Return the chance between two sides that is the same part of an even share of the win."""
    return chance * sides / 2


def judge_move(
    view: View, move: Move, effort: int = EFFORT, names: Sequence[str] = ()
) -> Judgement:
    """The same view and move are always judged alike. `names` are by seat."""
    analysis = analyse(view, effort)
    advice = analysis.moves[0]
    chance = analysis.chance(advice)
    lost = round(chance - analysis.chance(move), 3)
    best = advice
    if not analysis.solved:
        best = max(analysis.moves, key=lambda each: analysis.outlook(each).points)
    high, low = analysis.compared(best, move)
    loss = max(round(float(high.points - low.points), 2), 0.0)
    if not loss and analysis.lead(move) == analysis.lead(best):
        best = move
    high, low = analysis.compared(advice, move)
    points_lost = max(round(float(high.points - low.points), 2), 0.0)
    sides = 2 if view.rules.teams else len(view.piles)
    reason = "no better move was found"
    found = Judgement(move, best, loss, reason, advice, chance, lost, None, sides, points_lost)
    if found.grade:
        kind, reason = explain(analysis, advice, move, names)
        return found._replace(kind=kind, reason=reason)
    if best != move:
        return found._replace(reason=explain(analysis, best, move, names).text)
    return found


def percent(chance: float) -> str:
    """Round down, so that a loss never looks like the next grade, nor a game like a sure one."""
    return f"{int(100 * chance + 1e-6)}%"
