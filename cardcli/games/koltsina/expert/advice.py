"""Advice: `expert`'s best few moves, each with one plain reason."""

from random import Random
from typing import NamedTuple

from cardcli.games.koltsina.expert.reasons import ranked_reasons
from cardcli.games.koltsina.expert.search import EFFORT, assess
from cardcli.games.koltsina.moves import Move
from cardcli.games.koltsina.state import View

FEW = 3


class Advice(NamedTuple):
    """A move, the points that it can expect at the end, and why."""

    move: Move
    points: float
    reason: str


def advice(view: View, rng: Random, effort: int = EFFORT) -> list[Advice]:
    best = assess(view, rng, effort)[:FEW]
    reasons = ranked_reasons(view, [move for move, _ in best])
    return [Advice(move, points, why) for (move, points), why in zip(best, reasons, strict=True)]


def in_lines(rows: list[Advice]) -> list[str]:
    width = max(len(str(row.move)) for row in rows)
    return [f"{move!s:{width}}  {points:.1f} points  {why}" for move, points, why in rows]


def hint(view: View, rng: Random) -> str:
    heading = "The best move is first. The points are the score that you can expect:"
    return "\n  ".join([heading, *in_lines(advice(view, rng))])
