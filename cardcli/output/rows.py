"""The `scores`, `games` and `faults` tables."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from cardcli.engine.game import Game
from cardcli.engine.referee import Outcome
from cardcli.output.formats import Row


def score_columns(seats: int) -> list[str]:
    by_seat = [f"{what}_{seat}" for seat in range(seats) for what in ("player", "score")]
    return ["game", "deal", *by_seat, "winner", "fault"]


def score_rows(outcomes: Sequence[Outcome], seats: int) -> list[Row]:
    rows: list[Row] = []
    for outcome in outcomes:
        cells: list[object] = [None] * (2 * seats)  # a shared table is not always full
        taken = 2 * len(outcome.players)
        cells[:taken:2] = outcome.players
        cells[1:taken:2] = outcome.scores
        fault = None
        if any(outcome.faults):
            faults = zip(outcome.players, outcome.faults, strict=True)
            fault = ",".join(f"{name}:{kind}" for name, kind in faults if kind)
        rows.append(
            (outcome.number, outcome.deal, *cells, ",".join(outcome.winners()) or None, fault)
        )
    return rows


def game_columns(game: Game) -> list[str]:
    first = ["game", "deal", "seat", "side", "player", "score", "result", "fault"]
    return [*first, *game.columns, "ranked", *(["risk"] if game.has_bank else [])]


def game_rows(outcomes: Sequence[Outcome], unranked: Collection[str]) -> list[Row]:
    rows: list[Row] = []
    for game in outcomes:
        for seat, name in enumerate(game.players):
            who = game.number, game.deal, seat, game.sides[seat], name
            result = game.scores[seat], game.results[seat], game.faults[seat]
            row = (*who, *result, *game.details[seat], name not in unranked)
            rows.append((*row, round(game.risks[seat], 4)) if game.risks else row)
    return rows


class FaultRow(NamedTuple):
    """A row of `faults`."""

    game: int
    deal: int
    seat: int
    player: str
    fault: str
    move: int
    cause: str | None


def fault_rows(outcomes: Sequence[Outcome]) -> list[FaultRow]:
    return [
        FaultRow(game.number, game.deal, seat, game.players[seat], kind, moves_before + 1, cause)
        for game in outcomes
        for seat, kind, moves_before, cause in game.forfeits
    ]
