"""The public functions. Bad input raises ValueError, and a run that fails raises RuntimeError."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from cardcli import games, parse
from cardcli.engine.game import Game, names_a_croupier
from cardcli.entries.entry import BUILT_IN
from cardcli.entries.spec import parse_player
from cardcli.errors import BadInput, Fault, at
from cardcli.match import from_file
from cardcli.match.comparison import Comparison, Verdict
from cardcli.match.run import Options, Run
from cardcli.output import rows as tables
from cardcli.output.formats import rounded
from cardcli.players.strategy import load
from cardcli.records.file import Reader
from cardcli.records.format import RecordedGame
from cardcli.records.replay import Replay
from cardcli.settings.node import Node
from cardcli.stats.from_rows import tally_of_rows
from cardcli.system import terminal

Choose = Callable[..., Any]  # `choose(view, rng)`
_RUN_OPTIONS = ("jobs", "isolate", "in_process", "record", "resume", "cluster")
_MATCH_OPTIONS = (*_RUN_OPTIONS, "reuse", "logs", "strict", "skip_broken")
_COMPARE_KEYS = (
    "seats", "players", "seed", "rules", "deck", "move_time",
    "tolerance", "alpha", "max_games",  # never passed on, but offered for a misspelt option
)  # fmt: skip


def run_match(
    path_or_mapping: str | os.PathLike[str] | Mapping[str, Any], /, **overrides: Any
) -> Iterator[dict[str, Any]]:
    """Yield the rows of a match's `games` table. It is read at once, and played as they are read.

    `overrides` are keys of a match file, or `jobs`, `in_process`, `record`, `resume`, `reuse`,
    `logs`, `strict`, `skip_broken` and `cluster`.
    """
    options, keys = _split("run_match", overrides, _MATCH_OPTIONS, from_file.KEYS)
    given = from_file.Overrides(keys=keys)
    if isinstance(path_or_mapping, Mapping):
        root = Node.of(path_or_mapping, "run_match")
        return _played(from_file.from_tree(root, Path(), given), options)
    return _played(from_file.from_file(os.fspath(path_or_mapping), given), options)


def _split(
    function: str, given: Mapping[str, Any], options: Collection[str], keys: Collection[str]
) -> tuple[Options, dict[str, Node]]:
    with at(function):
        named = {
            parse.one_of(key, "option", [*keys, *options]): value
            for key, value in given.items()
            if value is not None
        }
        if "jobs" in named:
            named["jobs"] = parse.whole(str(named["jobs"]), "`jobs`", 1, 1024)
    chosen = Options(**{key: named.pop(key) for key in options if key in named})
    return chosen, {key: Node.of(value, key) for key, value in named.items()}


def _begin(run: Run) -> None:
    run.begin()
    if run.seed_was_made and not run.match.people:
        terminal.say(f"Seed: {run.match.seed}")


def _played(unchecked: from_file.UncheckedMatch, options: Options) -> Iterator[dict[str, object]]:
    with Run(unchecked, options) as run:
        _begin(run)
        columns = tables.game_columns(run.match.game)
        unranked = {entry.name for entry in run.match.everyone if entry.filler}
        for outcomes in run.outcomes():
            for row in tables.game_rows(outcomes, unranked):
                yield dict(zip(columns, row, strict=True))
        run.log.sum_up()


def standings(rows: Iterable[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """The rows of `standings`, from the rows that `run_match` yields."""
    if (tally := tally_of_rows(rows)) is None:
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
    `in_process`, `record`, `resume` and `cluster`.
    """
    chosen, keys = _split("compare", options, _RUN_OPTIONS, _COMPARE_KEYS)
    given = from_file.Overrides(keys={"seats" if k == "players" else k: v for k, v in keys.items()})
    comparison = Comparison(game, (a, b), given, tolerance, alpha, max_games)
    with Run(comparison.unchecked, chosen) as run:
        _begin(run)
        for _ in run.outcomes(details=False, enough=comparison.settled_by):
            pass
        run.log.sum_up()
    return dict(zip(Verdict._fields, rounded([comparison.verdict()])[0], strict=True))


def robot(game: str, name: str, **params: Any) -> Choose:
    """A built-in, as a function `choose(view, rng)`."""
    found = games.find(game)()
    entry = parse_player(name, found, croupier=names_a_croupier(found, name))
    if entry.kind != BUILT_IN:
        raise BadInput(f"`{name}` is not a built-in; `cardcli list {found.name}` shows them")
    try:
        function = load(replace(entry, params=entry.params | params), found)
    except Fault as fault:
        raise BadInput(f"{entry.stem}: {fault.cause}") from None

    def choose(view: object, rng: object) -> object:
        return function(view, rng)

    pairs = [f"{key}={value}" for key, value in (entry.params | params).items()]
    choose.__name__ = f"{entry.stem}:{','.join(pairs)}" if pairs else entry.stem
    return choose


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
        """Each `(view, move)`, with the view of the seat that moved. A stand-in's are included."""
        replay = Replay(*self._source)
        state = replay.referee.state
        views = [state.view(seat) for seat in replay.turns()]
        yield from zip(views, (move for _, move in state.log), strict=True)


def read_record(path: str | os.PathLike[str]) -> Iterator[GameRecord]:
    """Yield the games of a record, one at a time."""
    reader = Reader(os.fspath(path))
    game = reader.header.game
    return (
        GameRecord(each.number, each.deal, each.players, each.scores, each.faults, (game, each))
        for each in reader
    )
