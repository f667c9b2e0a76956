"""What a move cost, judged by what its player could see."""

from collections.abc import Sequence
from typing import NamedTuple

from cardcli.games.koltsina.expert.robot import EFFORT
from cardcli.games.koltsina.judging.analysis import analyse
from cardcli.games.koltsina.judging.reasons import explain
from cardcli.games.koltsina.moves import Move
from cardcli.games.koltsina.state import View

# In the chance to win. A smaller loss is within the noise of the search.
INACCURACY = 0.03
MISTAKE = 0.07
BLUNDER = 0.15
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

    @property
    def chance_after(self) -> float:
        """The chance to win after the move that was played."""
        return round(self.chance - self.chance_lost, 3)

    @property
    def grade(self) -> str | None:
        grades = (BLUNDER, "blunder"), (MISTAKE, "mistake"), (INACCURACY, "inaccuracy")
        return next((name for least, name in grades if self.chance_lost >= least), None)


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
    kind = None
    if lost >= INACCURACY:
        kind, reason = explain(analysis, advice, move, names)
    elif best != move:
        reason = explain(analysis, best, move, names).text
    else:
        reason = "no better move was found"
    return Judgement(move, best, loss, reason, advice, chance, lost, kind)


def percent(chance: float) -> str:
    """Round down, so that a loss never looks like the next grade, nor a game like a sure one."""
    return f"{int(100 * chance + 1e-6)}%"
