"""The columns, rows and widths of the tables that list games: `scores`, `games` and `faults`."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from cardcli.engine import plug_in
from cardcli.engine.game import BankingGame, Game
from cardcli.engine.referee import Outcome
from cardcli.errors import FAULTS
from cardcli.output.formats import Row, TableWriter
from cardcli.records.format import Header

_MOST_MOVES_A_SEAT = 9  # in a round against a bank
_USUAL_CAUSE = 60  # letters; a fault's cause has no limit, but it stands last in its row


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
    for column in game.columns:
        if columns.count(column) > 1:  # In JSON, one would replace the other.
            raise plug_in.failed(game, f"its `columns` have `{column}`, which is taken")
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


def make_room(
    writer: TableWriter, headers: Sequence[Header], games: int, guests: Collection[str]
) -> None:
    """Tell the writer of any of these tables how wide a cell can get, before the first game.

    `guests` are the players whom no header names.
    """
    listed = {player.name for header in headers for player in header.players}
    names = writer.widest_first({*listed, *guests})
    fault = max(FAULTS, key=len)
    for header in headers:
        cells: dict[str, object] = {
            "game": games,
            "deal": games,
            "player": "".join(names[:1]),
            "winner": ",".join(names[: _most_winners(header)]),
            "result": "forfeit",
            "fault": fault,
            "cause": "x" * _USUAL_CAUSE,
            **_widest_numbers(header),
        }
        if "winner" in writer.columns:
            # One cell has the faults of all the seats, and a player may have several seats.
            cells["fault"] = ",".join([f"{cells['player']}:{fault}"] * header.seats)
        for seat in range(header.seats):
            cells[f"player_{seat}"] = cells["player"]
            cells[f"score_{seat}"] = cells["score"]
        for column in cells.keys() & writer.columns:
            writer.make_room(column, cells[column])


def _most_winners(header: Header) -> int:
    if header.game.has_bank:
        return header.seats - 1  # Somebody has lost what they won.
    if 0 < header.entrants < header.seats:
        return 1  # In a match, one entry has all the seats of a team.
    return header.game.sides(header.seats).count(0)


def _widest_numbers(header: Header) -> dict[str, object]:
    game = header.game
    if not isinstance(game, BankingGame):
        return {"score": game.top_score}
    chips = game.chips()
    at_the_table = chips.bank + chips.purse * (header.seats - 1)
    staked = at_the_table * game.packs_per_game()
    return {
        **dict.fromkeys(game.columns, staked),
        "score": -at_the_table,
        "risk": f"{staked}.0000",
        "move": _MOST_MOVES_A_SEAT * header.seats * game.packs_per_game(),
    }
