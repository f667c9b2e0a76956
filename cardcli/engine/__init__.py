"""What every game shares: its interface, its referee and a person's turn. There is no I/O here.

The names below are public, for a game from another package. docs/games.md says which of their
members are public too. All the rest may change.
"""

from cardcli.cards import PACK, Card, parse_card, spell
from cardcli.engine.game import Display, Game, State, View
from cardcli.engine.house_rules import HouseRules, rule
from cardcli.errors import BadInput, IllegalMove

__all__ = [
    "PACK",
    "BadInput",
    "Card",
    "Display",
    "Game",
    "HouseRules",
    "IllegalMove",
    "State",
    "View",
    "parse_card",
    "rule",
    "spell",
]
