"""Koltsina, the Greek fishing game."""

from cardcli.games.koltsina.moves import Move
from cardcli.games.koltsina.positions import position
from cardcli.games.koltsina.state import View

__all__ = ["Move", "View", "position"]
