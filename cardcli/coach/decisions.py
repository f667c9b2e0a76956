"""Finds the decisions in one recorded game, and has each of them judged."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from math import fsum
from typing import NamedTuple, cast

from cardcli.cards import Cards
from cardcli.engine.game import Game
from cardcli.games.koltsina.judging.judgement import Judgement, judge_move
from cardcli.games.koltsina.moves import parse_move
from cardcli.games.koltsina.state import View
from cardcli.records.format import RecordedGame
from cardcli.records.replay import Replay


class Decision(NamedTuple):
    """A Decision is a turn with more than one legal move."""

    move: int  # from 1, counting every seat's
    seat: int
    hand: Cards
    table: Cards
    judgement: Judgement


def decisions(
    game: Game,
    recorded: RecordedGame,
    players: Collection[str],
    effort: int,
    labels: Sequence[str] = (),
) -> list[Decision]:
    """Return these players' decisions, without a stand-in's moves. `labels` are by seat."""
    replay = Replay(game, recorded)
    referee = replay.referee
    # The whole game is replayed first, so that only legal moves are judged.
    views = []
    for seat in replay.turns():
        if recorded.players[seat] in players and seat not in referee.stand_ins:
            views.append(cast(View, referee.state.view(seat)))
    found = []
    for view in views:
        if len(view.moves) > 1:
            made = len(view.history)
            _, played = referee.state.log[made]
            judgement = judge_move(view, parse_move(str(played)), effort, labels or recorded.labels)
            found.append(Decision(made + 1, view.seat, view.hand, view.table, judgement))
    return found


def chance_lost(found: Iterable[Decision]) -> float:
    return round(fsum(each.judgement.chance_lost for each in found), 3)


class KindTotal(NamedTuple):
    """A KindTotal says how many mistakes of one kind there were, and what they cost."""

    kind: str
    moves: int
    chance_lost: float


def by_kind(losses: Iterable[tuple[str | None, float]]) -> list[KindTotal]:
    """Sum up pairs of a kind of mistake and the chance that it lost. The costliest is first."""
    counts = Counter[str]()
    costs: dict[str, float] = {}
    for kind, lost in losses:
        if kind:
            counts[kind] += 1
            costs[kind] = costs.get(kind, 0) + lost
    totals = [KindTotal(kind, counts[kind], costs[kind]) for kind in counts]
    return sorted(totals, key=lambda each: -each.chance_lost)
