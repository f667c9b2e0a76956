"""What `cardcli.run_match` does."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from cardcli import parse, terminal
from cardcli.errors import at
from cardcli.files.yaml_tree import Node
from cardcli.match import settings
from cardcli.match.run import Options, Run
from cardcli.output import rows

_OPTIONS = (
    "jobs",
    "isolate",
    "in_process",
    "record",
    "resume",
    "reuse",
    "logs",
    "strict",
    "skip_broken",
    "cluster",
)


def game_rows(
    source: str | os.PathLike[str] | Mapping[str, Any], overrides: Mapping[str, Any]
) -> Iterator[dict[str, Any]]:
    """The match is read at once, and played as the rows are asked for."""
    with at("run_match"):
        given = {
            parse.one_of(key, "override", settings.KEYS + _OPTIONS): value
            for key, value in overrides.items()
            if value is not None
        }
        if "jobs" in given:
            given["jobs"] = parse.whole(str(given["jobs"]), "`jobs`", 1, 1024)
    options = Options(**{key: given.pop(key) for key in _OPTIONS if key in given})
    keys = settings.Overrides(keys={key: Node.of(value, key) for key, value in given.items()})
    if isinstance(source, Mapping):
        return _played(settings.from_tree(Node.of(source, "run_match"), Path(), keys), options)
    return _played(settings.from_file(os.fspath(source), keys), options)


def _played(unchecked: settings.UncheckedMatch, options: Options) -> Iterator[dict[str, object]]:
    with Run(unchecked, options) as run:
        run.begin()
        if run.seed_was_made and not run.match.people:
            terminal.say(f"Seed: {run.match.seed}")
        columns = rows.game_columns(run.match.game)
        for outcomes in run.outcomes():
            for row in rows.game_rows(outcomes):
                yield dict(zip(columns, row, strict=True))
        run.log.sum_up()
