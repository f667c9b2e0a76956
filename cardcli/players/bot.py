"""What every kind of bot has in common."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

from cardcli.errors import Fault
from cardcli.game import Game
from cardcli.house_rules import HouseRules
from cardcli.players.entry import Entry
from cardcli.process.child import Printed

_MOST_PRINTED_IN_A_GAME = 1 << 20

OnPrint = Callable[[str, str], None]  # takes a bot's name and what it printed


class Bot(ABC):
    """One copy of an entry, which plays one seat at a time."""

    def __init__(self, entry: Entry, game: Game, move_time: float | None, on_print: OnPrint):
        self.entry, self.game, self.on_print = entry, game, on_print
        self.move_time, self.limit = move_time, move_time or math.inf
        self.printed_in_game = 0

    @abstractmethod
    def prepare(self) -> None:
        """Load it or launch it, unless that is done. Raises a Fault if it cannot be."""

    @abstractmethod
    def start(self, seat: int, seats: int, rules: HouseRules, seed: str) -> None:
        """If it fails to start, that is the fault of its first move."""

    @abstractmethod
    def choose(self, view: Any) -> Any: ...

    def end(self, scores: Sequence[int]) -> None:
        self.printed_in_game = 0

    @abstractmethod
    def close(self) -> None:
        """Its next game starts afresh."""

    def too_slow(self) -> Fault:
        return Fault("timeout", f"it took more than {self.limit:g} s over a move")

    def pass_on(self, printed: Printed) -> None:
        if not printed.size:
            return
        text = printed.take()
        if self.printed_in_game <= _MOST_PRINTED_IN_A_GAME:
            self.printed_in_game += len(text) + 1
            if self.printed_in_game > _MOST_PRINTED_IN_A_GAME:
                text += "\n(over 1 MB in this game; the rest is left out)"
            self.on_print(self.entry.name, text)
