"""Schtoss, the banking game of Pushkin's Queen of Spades."""

from cardcli.games.schtoss.moves import Move
from cardcli.games.schtoss.view import View

__all__ = ["Move", "View"]
