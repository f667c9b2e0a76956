"""A Tally from the rows of `games`, as `run_match` yields them or a CSV file holds them."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

from cardcli import games
from cardcli.engine.game import Game
from cardcli.engine.referee import Outcome
from cardcli.errors import BadInput
from cardcli.stats.standings import Field, Tally

NamedCells = Mapping[str, Any]  # one seat's row of `games`, by column
_WHOLE_ROWS = (
    "`standings` takes the whole rows of `run_match`; for a DataFrame, give it "
    '`frame.to_dict("records")`'
)


def tally_of_rows(rows: Iterable[NamedCells], name: str | None) -> Tally | None:
    """Return None if there are no rows. Without a game's `name`, the columns tell the game."""
    try:
        rest = iter(rows)
        first = next(rest)
    except TypeError:
        raise BadInput(_WHOLE_ROWS) from None
    except StopIteration:
        return None
    try:
        game = _game_with(set(first.keys())) if name is None else games.find(name)
        unranked: set[str] = set()
        tally = Tally(game(), Field(unranked))
        for seats in _by_game(chain([first], rest)):
            for row in seats:
                if str(row["ranked"]).lower() in ("false", "0"):
                    unranked.add(str(row["player"]))
            tally.add([_outcome(seats, tally.banking)])
    except (KeyError, AttributeError, TypeError, OverflowError):
        raise BadInput(_WHOLE_ROWS) from None
    return tally


def _game_with(columns: set[str]) -> type[Game]:
    """Return the game that has most of these columns as its own. Never guess between two."""
    fitting = _fitting(map(games.find, games.own_names()), columns)
    if not fitting:  # So a plug-in that copies one of ours changes nothing for that one.
        fitting = _fitting(games.usable(complain=lambda _: None), columns)
    if not fitting:
        raise BadInput(_WHOLE_ROWS)
    best = []
    for game in fitting:
        if not any(set(game.columns) < set(other.columns) for other in fitting):
            best.append(game)
    if len(best) > 1:
        names = " or ".join(game.name for game in best)
        raise BadInput(f'these rows may be of {names}; say which, as in game="{best[0].name}"')
    return best[0]


def _fitting(known: Iterable[type[Game]], columns: set[str]) -> list[type[Game]]:
    has_bank = "risk" in columns
    return [game for game in known if set(game.columns) <= columns and game.has_bank == has_bank]


def _by_game(rows: Iterable[NamedCells]) -> Iterator[list[NamedCells]]:
    """Yield the rows of each game together."""
    seats: list[NamedCells] = []
    for row in rows:
        if seats and (int(row["seat"]) == 0 or row["game"] != seats[0]["game"]):
            yield _whole(seats)
            seats = []
        seats.append(row)
    yield _whole(seats)


def _whole(seats: list[NamedCells]) -> list[NamedCells]:
    if len(seats) < 2 or [int(row["seat"]) for row in seats] != list(range(len(seats))):
        raise BadInput(f"game {seats[0]['game']} lacks a seat's row; keep all the rows, in order")
    return seats


def _outcome(seats: list[NamedCells], banking: bool) -> Outcome:
    return Outcome(
        number=int(seats[0]["game"]),
        deal=int(seats[0]["deal"]),
        players=tuple(str(row["player"]) for row in seats),
        sides=tuple(int(row["side"]) for row in seats),
        scores=tuple(int(row["score"]) for row in seats),
        results=tuple(row["result"] for row in seats),
        faults=(None,) * len(seats),
        risks=tuple(float(row["risk"]) for row in seats) if banking else None,
    )
