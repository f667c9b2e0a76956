"""A Tally from the rows of `games`, as `run_match` yields them or a CSV file holds them."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

from cardcli import games
from cardcli.engine.game import Game
from cardcli.engine.referee import Outcome
from cardcli.errors import BadInput
from cardcli.stats.standings import Field, Tally

Row = Mapping[str, Any]
_WHOLE_ROWS = (
    "`standings` takes the whole rows of `run_match`; for a DataFrame, give it "
    '`frame.to_dict("records")`'
)


def tally_of_rows(rows: Iterable[Row], name: str | None) -> Tally | None:
    try:
        first = next(rest := iter(rows))
    except TypeError:
        raise BadInput(_WHOLE_ROWS) from None
    except StopIteration:
        return None
    try:
        game = _game_with(set(first.keys())) if name is None else games.find(name)
        unranked: set[str] = set()
        tally = Tally(game(), Field(unranked))
        for seats in _by_game(chain([first], rest)):
            unranked.update(
                str(r["player"]) for r in seats if str(r["ranked"]).lower() in ("false", "0")
            )
            tally.add([_outcome(seats, tally.banking)])
    except (KeyError, AttributeError, TypeError, OverflowError):
        raise BadInput(_WHOLE_ROWS) from None
    return tally


def _game_with(columns: set[str]) -> type[Game]:
    """The game that has most of these columns as its own. It never guesses between two."""
    kinds = [games.find(name) for name in games.names()]
    fitting = [
        kind
        for kind in kinds
        if set(kind.columns) <= columns and kind.has_bank == ("risk" in columns)
    ]
    if not fitting:
        raise BadInput(_WHOLE_ROWS)
    best = [
        kind
        for kind in fitting
        if not any(set(kind.columns) < set(other.columns) for other in fitting)
    ]
    if len(best) > 1:
        names = " or ".join(kind.name for kind in best)
        raise BadInput(f'these rows may be of {names}; say which, as in game="{best[0].name}"')
    return best[0]


def _by_game(rows: Iterable[Row]) -> Iterator[list[Row]]:
    seats: list[Row] = []
    for row in rows:
        if seats and (int(row["seat"]) == 0 or row["game"] != seats[0]["game"]):
            yield _whole(seats)
            seats = []
        seats.append(row)
    yield _whole(seats)


def _whole(seats: list[Row]) -> list[Row]:
    if len(seats) < 2 or [int(row["seat"]) for row in seats] != list(range(len(seats))):
        raise BadInput(f"game {seats[0]['game']} lacks a seat's row; keep all the rows, in order")
    return seats


def _outcome(seats: list[Row], banking: bool) -> Outcome:
    return Outcome(
        int(seats[0]["game"]),
        int(seats[0]["deal"]),
        tuple(str(row["player"]) for row in seats),
        tuple(int(row["side"]) for row in seats),
        tuple(int(row["score"]) for row in seats),
        tuple(row["result"] for row in seats),
        (None,) * len(seats),
        risks=tuple(float(row["risk"]) for row in seats) if banking else None,
    )
