"""Koltsina and Schtoss, for people and bots.

Public: `run_match` here, `View` and `Move` in each game's package, and `koltsina.position`.
"""

import os
from collections.abc import Iterator, Mapping
from typing import Any

__version__ = "0.1.0"
__all__ = ["run_match"]


def run_match(
    path_or_mapping: str | os.PathLike[str] | Mapping[str, Any], /, **overrides: Any
) -> Iterator[dict[str, Any]]:
    """Play a match and yield the rows of its `games` table as they finish.

    `overrides` are keys of a match file, or `jobs`, `in_process`, `record`, `resume`, `reuse`,
    `logs`, `strict`, `skip_broken` and `cluster`. Bad input raises ValueError, and a run that
    fails raises RuntimeError.
    """
    from cardcli.api import game_rows  # late, so that `cardcli --help` stays quick

    return game_rows(path_or_mapping, overrides)
