"""Koltsina as a PettingZoo environment. docs/python.md describes the encoding."""

from collections.abc import Mapping
from importlib.util import find_spec
from typing import TYPE_CHECKING

from cardcli import games
from cardcli.errors import BadInput, missing_extra

try:
    from cardcli.pettingzoo.encoding import move, observe
except ImportError:
    raise ImportError(missing_extra("cardcli.pettingzoo", "rl")) from None

if TYPE_CHECKING:
    from cardcli.pettingzoo.environment import KoltsinaEnv

__all__ = ["env", "move", "observe"]


def env(
    game: str,
    seats: int = 2,
    rules: Mapping[str, object] | None = None,
    render_mode: str | None = None,
) -> "KoltsinaEnv":
    """An AEC environment. With the house rule `teams`, it has four seats."""
    if games.find(game).name != "koltsina":
        raise BadInput("only Koltsina has an environment; in Schtoss no choice changes the odds")
    if not find_spec("pettingzoo"):
        raise ImportError(missing_extra("cardcli.pettingzoo.env", "rl"))
    from cardcli.pettingzoo.environment import KoltsinaEnv  # late: a trained policy needs no env

    return KoltsinaEnv(seats, rules, render_mode)
