"""The decisions of one recorded game, each with its judgement."""

from collections.abc import Collection
from typing import NamedTuple, cast

from cardcli.cards import Cards
from cardcli.engine.game import Game
from cardcli.games.koltsina.expert.review import Judgement, judge_move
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
    game: Game, recorded: RecordedGame, players: Collection[str], effort: int
) -> list[Decision]:
    """Of these players, without the moves that a stand-in made for them."""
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
            judgement = judge_move(view, parse_move(str(referee.state.log[made][1])), effort)
            found.append(Decision(made + 1, view.seat, view.hand, view.table, judgement))
    return found
