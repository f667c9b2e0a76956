"""Koltsina, the Greek fishing game."""

from cardcli.games.koltsina.moves import Move
from cardcli.games.koltsina.positions import new_game, position
from cardcli.games.koltsina.state import State, View

__all__ = ["Move", "State", "View", "new_game", "position"]
