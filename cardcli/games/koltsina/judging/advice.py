"""Advice before a move: `hint`, the tutor's warning, and `expert`'s answer to `ask`."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from cardcli.cards import spell
from cardcli.games.koltsina.expert.robot import EFFORT, assess
from cardcli.games.koltsina.judging.analysis import Analysis, analyse
from cardcli.games.koltsina.judging.judgement import judge_move, percent
from cardcli.games.koltsina.judging.phrases import doing, prize_names
from cardcli.games.koltsina.judging.reasons import explain
from cardcli.games.koltsina.moves import Move
from cardcli.games.koltsina.robots import takers
from cardcli.games.koltsina.state import View
from cardcli.wording import counted

FEW = 3


class Advice(NamedTuple):
    """A move, the points that it can expect at the end, and why."""

    move: Move
    points: float
    reason: str


def advice(view: View, rng: Random, effort: int = EFFORT) -> list[Advice]:
    """Return `expert`'s own move, and where the next best fall short of it."""
    (first, points), *others = assess(view, rng, effort)[:FEW]
    analysis = analyse(view, effort)
    rows = [Advice(move, own, explain(analysis, first, move).text) for move, own in others]
    return [Advice(first, points, _merit(analysis, first)), *rows]


def in_lines(rows: list[Advice]) -> list[str]:
    width = max(len(str(row.move)) for row in rows)
    return [f"{move!s:{width}}  {points:.1f} points  {why}" for move, points, why in rows]


def _merit(analysis: Analysis, move: Move) -> str:
    view = analysis.view
    won = (move.card, *move.take) if move.take else ()
    prizes = [card for card in won if str(card) in prize_names(view)]
    if prizes:
        return f"takes {spell(prizes)}, worth {'a point' if len(prizes) == 1 else 'a point each'}"
    if len(view.moves) == 1:
        return "is your only move"
    if analysis.solved:
        lead, points = analysis.ending(move)
        held = f", against {spell(view.unseen)} in the other hand" if view.unseen else ""
        return f"ends {points}-{points - lead} with best play{held}"
    if won:
        return f"takes {counted(len(won), 'card')}"
    others = [takers(view, each, view.unseen) for each in analysis.moves[:FEW] if each != move]
    own = takers(view, move, view.unseen)
    if own < min(others, default=0):
        few = f"only {own}" if own else "none"
        return f"lets {few} of the {len(view.unseen)} unseen cards capture"
    return "does best over the rest of the round"


def hint(view: View, names: Sequence[str]) -> str:
    analysis = analyse(view, EFFORT)
    first, *others = moves = sorted(analysis.moves[:FEW], key=lambda move: -analysis.chance(move))
    whys = [_merit(analysis, first)]
    for move in others:
        found = judge_move(view, move, EFFORT, names)
        whys.append(found.reason if found.grade else "is about as good")
    width = max(len(str(move)) for move in moves)
    lines = [
        f"{move!s:{width}}  {percent(analysis.chance(move)):>4}  {why}"
        for move, why in zip(moves, whys, strict=True)
    ]
    return "\n  ".join(["Your chance to win after each move. The best move is first:", *lines])


def warning(view: View, move: Move, names: Sequence[str]) -> str:
    """Return the tutor's warning for a mistake or a blunder, and otherwise nothing."""
    found = judge_move(view, move, EFFORT, names)
    if found.grade not in ("mistake", "blunder"):
        return ""
    return f"{found.advice} is better: {doing(move)} {found.cost}. {found.reason}"
