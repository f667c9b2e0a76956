"""The words in which the coach speaks of moves, prizes and chances."""

from collections.abc import Sequence

from cardcli.cards import spell
from cardcli.games.koltsina.moves import Move
from cardcli.games.koltsina.state import View
from cardcli.wording import counted


def prize_names(view: View) -> list[str]:
    return ["most cards", f"most {view.rules.scoring_suit}", f"2{view.rules.suit}", "10D"]


def doing(move: Move) -> str:
    return f"taking {spell(move.take)} with {move.card}" if move.take else f"dropping {move.card}"


def after(move: Move) -> str:
    if move.take:
        return f"after you take {spell(move.take)} with {move.card}"
    return f"after you drop {move.card}"


def how_often(chance: float) -> str:
    tenths = int(10 * chance + 0.5)
    extremes = {0: "hardly ever", 10: "nearly always"}
    return extremes.get(tenths, f"about {counted(tenths, 'time')} in 10")


def opponent(view: View, seats: Sequence[int], names: Sequence[str]) -> str:
    """Return a name for whichever of these seats it may be."""
    if len(seats) == 1 and names and names[seats[0]] != "You":
        return names[seats[0]]
    return "your opponent" if len(view.piles) == 2 else "an opponent"
