"""The decisions of one recorded game, each with its judgement."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple, cast

from cardcli.cards import Cards
from cardcli.engine.game import Game
from cardcli.games.koltsina.expert.evaluation import total
from cardcli.games.koltsina.judging.judgement import Judgement, judge_move
from cardcli.games.koltsina.moves import parse_move
from cardcli.games.koltsina.state import View
from cardcli.records.format import RecordedGame
from cardcli.records.replay import Replay


class Decision(NamedTuple):
    """A turn with more than one legal move."""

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
    """Of these players, without the moves that a stand-in made for them. `labels` are by seat."""
    replay = Replay(game, recorded)
    referee = replay.referee
    # The whole game is replayed first, so that only legal moves are judged.
    views = [
        cast(View, referee.state.view(seat))
        for seat in replay.turns()
        if recorded.players[seat] in players and seat not in referee.stand_ins
    ]
    found = []
    for view in views:
        if len(view.moves) > 1:
            made = len(view.history)
            move = parse_move(str(referee.state.log[made][1]))
            judgement = judge_move(view, move, effort, labels or recorded.players)
            found.append(Decision(made + 1, view.seat, view.hand, view.table, judgement))
    return found


def chance_lost(found: Iterable[Decision]) -> float:
    return round(total(each.judgement.chance_lost for each in found), 3)


def by_kind(losses: Iterable[tuple[str | None, float]]) -> list[tuple[str, int, float]]:
    """For each kind of mistake, how many there were and what they cost. The costliest is first."""
    counts = Counter[str]()
    costs: dict[str, float] = {}
    for kind, lost in losses:
        if kind:
            counts[kind] += 1
            costs[kind] = costs.get(kind, 0) + lost
    return sorted(((kind, counts[kind], costs[kind]) for kind in counts), key=lambda row: -row[2])
