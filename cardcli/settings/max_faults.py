"""`max_faults`: reading it, and telling when an entry has reached it."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from fractions import Fraction

from cardcli import parse
from cardcli.engine.referee import FaultCounts
from cardcli.errors import BadInput
from cardcli.wording import brief

MaxFaults = int | str  # a count, or a share such as "25%"
_FEWEST_GAMES = 20  # that a share is taken of


def read_max_faults(text: str, what: str) -> MaxFaults:
    if "%" not in text:
        return parse.whole(text, what, 1, 10**9)
    found = re.fullmatch(r"([0-9]{1,3}(\.[0-9]{1,3})?) *%", text.strip())
    if not found or float(found[1]) > 100:
        raise BadInput(f"{what} must be a count, or a share up to 100%, not `{brief(text)}`")
    return f"{float(found[1]):g}%"


def games_until_retired(limit: MaxFaults | None, share: float) -> float:
    """Return about how many games an entry plays if it forfeits this `share` of them."""
    if not limit or not share:
        return math.inf
    if isinstance(limit, int):
        return limit / share
    allowed = float(limit.removesuffix("%")) / 100
    if share <= allowed:
        return math.inf
    return (allowed * _FEWEST_GAMES + 1) / share


class Retirements:
    """This counts each player's games and faults, in game order, and retires it at the limit."""

    def __init__(self, limit: MaxFaults | None, can_retire: Collection[str]) -> None:
        self.limit = limit
        self.can_retire = can_retire
        self.games: Counter[str] = Counter()
        self.faults = FaultCounts()
        self.retired: set[str] = set()

    def add(self, players: Sequence[str], faults: Sequence[str | None]) -> list[str]:
        """Count one game, given by seat. Return the players that it retires."""
        if not self.limit:
            return []
        self.games.update(set(players))
        faulty = [name for name, kind in zip(players, faults, strict=True) if kind]
        self.faults.add(players, faults)
        retiring = [name for name in dict.fromkeys(faulty) if self._is_due(name, self.limit)]
        self.retired.update(retiring)
        return retiring

    def _is_due(self, name: str, limit: MaxFaults) -> bool:
        if name in self.retired or name not in self.can_retire:
            return False
        faults = self.faults.of(name).total()
        if isinstance(limit, int):
            return faults >= limit
        percent = Fraction(limit.removesuffix("%"))
        return 100 * faults > percent * max(self.games[name], _FEWEST_GAMES)
