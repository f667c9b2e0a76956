"""Offers Koltsina as an environment of PettingZoo and of Gymnasium. See docs/python.md."""

import os
from collections.abc import Mapping
from importlib.util import find_spec
from typing import TYPE_CHECKING

from cardcli import games
from cardcli.engine.game import Robot
from cardcli.errors import BadInput, missing_extra

try:
    from cardcli.pettingzoo.encoding import action, move, observe
except ImportError:
    raise ImportError(missing_extra("cardcli.pettingzoo", "rl")) from None

if TYPE_CHECKING:
    from cardcli.pettingzoo.environment import KoltsinaEnv
    from cardcli.pettingzoo.one_learner import SoloEnv

__all__ = ["action", "env", "move", "observe", "solo"]


def env(
    game: str,
    seats: int = 2,
    rules: Mapping[str, object] | None = None,
    render_mode: str | None = None,
) -> "KoltsinaEnv":
    """Return an AEC environment. With the house rule `teams`, it has four seats."""
    _require(game, "env")
    from cardcli.pettingzoo.environment import KoltsinaEnv  # A trained policy needs none.

    return KoltsinaEnv(seats, rules, render_mode)


def solo(
    game: str,
    opponent: str | os.PathLike[str] | Robot = "greedy",
    seats: int = 2,
    rules: Mapping[str, object] | None = None,
    render_mode: str | None = None,
) -> "SoloEnv":
    """Return a Gymnasium environment for one learner.

    `opponent` is a built-in's name, the path of a strategy file, or a function.
    """
    _require(game, "solo")
    from cardcli.pettingzoo.one_learner import SoloEnv

    return SoloEnv(opponent, seats, rules, render_mode)


def _require(game: str, function: str) -> None:
    if games.find(game).name != "koltsina":
        raise BadInput("only Koltsina has an environment; use `cardcli.run_match` for other games")
    if not find_spec("pettingzoo"):
        raise ImportError(missing_extra(f"cardcli.pettingzoo.{function}", "rl"))
