"""Koltsina and Schtoss, for people and bots. docs/python.md describes the public API."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.3.0"
__all__ = [
    "GameRecord",
    "compare",
    "compiled",
    "move_time",
    "read_record",
    "robot",
    "run_match",
    "standings",
]

if TYPE_CHECKING:
    from cardcli import pettingzoo as pettingzoo
    from cardcli.api import GameRecord, compare, read_record, robot, run_match, standings
    from cardcli.compiling import compiled
    from cardcli.players.clock import move_time
else:

    def __getattr__(name: str) -> object:
        """Imports wait until a name is used, so that `cardcli --help` stays quick."""
        if name == "move_time":  # a bot should not pay for loading the rest
            return import_module("cardcli.players.clock").move_time
        if name == "compiled":
            return import_module("cardcli.compiling").compiled
        if name in __all__:
            return getattr(import_module("cardcli.api"), name)
        if name == "pettingzoo":
            return import_module("cardcli.pettingzoo")
        raise AttributeError(f"module 'cardcli' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*globals(), *__all__]
