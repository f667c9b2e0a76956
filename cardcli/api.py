"""The public functions. Bad input raises ValueError, and a run that fails raises RuntimeError."""

import os
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from inspect import GEN_SUSPENDED, getgeneratorstate
from typing import Any
from weakref import WeakValueDictionary

from cardcli import games, parse
from cardcli.engine.game import Game
from cardcli.errors import BadInput, RunFailed, at
from cardcli.match.comparison import Comparison
from cardcli.match.from_file import from_file, from_tree
from cardcli.match.run import Run, check_options
from cardcli.match.schedule import Match
from cardcli.output import game_rows
from cardcli.output.formats import rounded
from cardcli.players.as_function import as_function, find_robot
from cardcli.records.file import Reader
from cardcli.records.format import RecordedGame
from cardcli.records.replay import Replay
from cardcli.settings.keys import SETTINGS, Settings, keys_of
from cardcli.settings.node import Node
from cardcli.stats.from_rows import tally_of_rows
from cardcli.stats.sequential import Verdict
from cardcli.system import terminal

Choose = Callable[..., Any]  # `choose(view, rng)`
_FOR_A_TERMINAL = ("only", "debug", "quiet")  # options that Python does not take
_Rows = Generator[dict[str, Any], None, None]
# By thread and record: the runs that may be waiting for their caller to read on.
_recording: WeakValueDictionary[tuple[int, str], _Rows] = WeakValueDictionary()


def run_match(
    path_or_mapping: str | os.PathLike[str] | Mapping[str, Any], /, **overrides: Any
) -> Iterator[dict[str, Any]]:
    """Yield the rows of a match's `games` table. It is read at once, and played as they are read.

    `overrides` are keys of a match file, or `jobs`, `in_process`, `record`, `resume`, `reuse`,
    `logs`, `strict`, `skip_broken` and `cluster`.
    """
    given = _given("run_match", overrides, [*keys_of("file"), *keys_of("match")])
    if isinstance(path_or_mapping, Mapping):
        match, settings = from_tree(Node.of(path_or_mapping, "run_match"), given)
    else:
        match, settings = from_file(_path(path_or_mapping, "a match file, or a mapping"), given)
    check_options(match, settings)
    rows = _played(match, settings)
    if settings.record:
        if settings.resume:
            _end_earlier_run(settings.record)
        _recording[threading.get_ident(), os.path.realpath(settings.record)] = rows
    return rows


def _given(function: str, keywords: Mapping[str, Any], keys: Iterable[str]) -> dict[str, Node]:
    known = [key for key in dict.fromkeys(keys) if key not in _FOR_A_TERMINAL]
    given = {}
    for typed, value in keywords.items():
        if value is not None:
            with at(function):
                key = parse.one_of(typed, "option", known)
            is_path = isinstance(value, bytes) and SETTINGS[key].metavar in ("FILE", "DIR")
            given[key] = Node.of(os.fsdecode(value) if is_path else value, key)
    return given


def _path(value: object, what: str) -> str:
    if not isinstance(value, str | os.PathLike):
        raise BadInput(f"give the path of {what}, not a {type(value).__name__}")
    return os.fsdecode(value)


def _end_earlier_run(record: str) -> None:
    """A notebook keeps an interrupted loop alive, and with it the record's lock."""
    earlier = _recording.pop((threading.get_ident(), os.path.realpath(record)), None)
    if earlier and getgeneratorstate(earlier) == GEN_SUSPENDED:
        earlier.throw(_Replaced)


def _begin(run: Run) -> None:
    run.begin()
    if run.seed_was_made and not run.match.people:
        terminal.say(f"Seed: {run.match.seed}")


class _Replaced(Exception):
    """A later run has taken this one's record."""


def _played(match: Match, settings: Settings) -> _Rows:
    try:
        with Run(match, settings) as run:
            _begin(run)
            columns = game_rows.seat_columns(run.match.game)
            unranked = {entry.name for entry in run.match.everyone if entry.unranked}
            for outcomes in run.outcomes():
                for row in game_rows.seat_rows(outcomes, unranked):
                    yield dict(zip(columns, row, strict=True))
            run.log.sum_up()
    except _Replaced:
        yield {}  # to `_end_earlier_run`; whoever reads on must not take this for the end
        raise RunFailed(f"this run was closed when a later one took {settings.record}") from None


def standings(rows: Iterable[Mapping[str, Any]], game: str | None = None) -> list[dict[str, Any]]:
    """Return the rows of `standings`, from the rows that `run_match` yields.

    Name the `game` if its columns do not tell it from another.
    """
    tally = tally_of_rows(rows, game)
    if tally is None:
        return []
    for warning in tally.warnings():
        terminal.warn(warning)
    return [dict(zip(tally.columns, row, strict=True)) for row in rounded(tally.table())]


def compare(
    game: str,
    a: str | os.PathLike[str] | Choose | Mapping[str, Any],
    b: str | os.PathLike[str] | Choose | Mapping[str, Any],
    /,
    *,
    tolerance: float = 0.2,
    alpha: float = 0.05,
    max_games: int = 20_000,
    **options: Any,
) -> dict[str, Any]:
    """Play until it is clear whether `a` is stronger than `b`. Returns the row of `compare`.

    The other `options` are `seats` (or `players`), `seed`, `rules`, `deck`, `move_time`, `jobs`,
    `in_process`, `sandbox`, `memory`, `record`, `resume` and `cluster`.
    """
    keywords = options | {"tolerance": tolerance, "alpha": alpha, "max_games": max_games}
    given = _given("compare", keywords, [*keys_of("compare"), "players"])
    if "players" in given:
        given["seats"] = given.pop("players")
    comparison = Comparison(game, (a, b), given)
    check_options(comparison.match, comparison.settings)
    if comparison.settings.resume:
        _end_earlier_run(comparison.settings.record)
    with Run(comparison.match, comparison.settings) as run:
        _begin(run)
        for _ in run.outcomes(details=False, enough=comparison.settled_by):
            pass
        run.log.sum_up()
    return dict(zip(Verdict._fields, rounded([comparison.verdict()])[0], strict=True))


def robot(game: str, name: str | os.PathLike[str], **params: Any) -> Choose:
    """Return a built-in, or the strategy file at a path, as a function `choose(view, rng)`.

    A file runs in this process. Each call loads it anew, with its own copy of its neighbours.
    """
    found = games.find(game)()
    entry = find_robot(name, found)
    return as_function(replace(entry, params=entry.params | params), found)


@dataclass(frozen=True)
class GameRecord:
    """One game of a record. `players`, `scores` and `faults` are by seat."""

    number: int
    deal: int
    players: tuple[str, ...]
    scores: tuple[int, ...]
    faults: tuple[str | None, ...]
    _source: tuple[Game, RecordedGame] = field(repr=False, compare=False)

    def turns(self) -> Iterator[tuple[Any, Any]]:
        """Yield each `(view, move)`, with the view of the seat that moved, a stand-in's too."""
        replay = Replay(*self._source)
        state = replay.referee.state
        views = [state.view(seat) for seat in replay.turns()]
        yield from zip(views, (move for _, move in state.log), strict=True)


def read_record(path: str | os.PathLike[str]) -> Iterator[GameRecord]:
    """Yield the games of a record, one at a time."""
    reader = Reader(_path(path, "a record"))
    game = reader.header.game
    return (
        GameRecord(each.number, each.deal, each.players, each.scores, each.faults, (game, each))
        for each in reader
    )
