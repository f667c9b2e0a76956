"""The columns and rows of the tables that list games: `scores`, `games` and `faults`."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from cardcli.engine.game import Game
from cardcli.engine.referee import Outcome
from cardcli.output.formats import Row


def score_columns(seats: int) -> list[str]:
    """Return the columns of `scores`, which has a row for each game."""
    columns = ["game", "deal"]
    for seat in range(seats):
        columns += [f"player_{seat}", f"score_{seat}"]
    return [*columns, "winner", "fault"]


def score_rows(outcomes: Sequence[Outcome], seats: int) -> list[Row]:
    rows: list[Row] = []
    for game in outcomes:
        row: list[object] = [game.number, game.deal]
        for player_and_score in zip(game.players, game.scores, strict=True):
            row += player_and_score
        empty_seats = seats - len(game.players)  # A table in the lobby is not always full.
        row += [None, None] * empty_seats
        row += [",".join(game.winners()) or None, _faults_in_words(game)]
        rows.append(row)
    return rows


def _faults_in_words(game: Outcome) -> str | None:
    if not any(game.faults):
        return None
    faults = zip(game.players, game.faults, strict=True)
    return ",".join(f"{name}:{kind}" for name, kind in faults if kind)


def seat_columns(game: Game) -> list[str]:
    """Return the columns of `games`, which has a row for each seat of each game."""
    columns = ["game", "deal", "seat", "side", "player", "score", "result", "fault"]
    columns += [*game.columns, "ranked"]
    if game.has_bank:
        columns.append("risk")
    return columns


def seat_rows(outcomes: Sequence[Outcome], unranked: Collection[str]) -> list[Row]:
    rows: list[Row] = []
    for game in outcomes:
        for seat, name in enumerate(game.players):
            row: list[object] = [
                game.number,
                game.deal,
                seat,
                game.sides[seat],
                name,
                game.scores[seat],
                game.results[seat],
                game.faults[seat],
                *game.details[seat],
                name not in unranked,
            ]
            if game.risks:
                row.append(round(game.risks[seat], 4))
            rows.append(row)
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
