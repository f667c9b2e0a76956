"""What strategies and programs have in common."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

from cardcli.errors import Fault
from cardcli.game import Game
from cardcli.house_rules import HouseRules
from cardcli.players.entry import Entry

START_TIME = 30.0  # seconds to load, or to say `ready`
MOST_PRINTED = 16_384  # bytes passed on for each move

Voice = Callable[[str, str], None]  # takes a bot's name and what it printed


class Bot(ABC):
    def __init__(self, entry: Entry, game: Game, move_time: float | None, voice: Voice) -> None:
        self.entry, self.game, self.voice = entry, game, voice
        self.move_time, self.limit = move_time, move_time or math.inf

    @abstractmethod
    def prepare(self) -> None:
        """Load it or launch it, unless that is done. Raises a Fault if it cannot be."""

    @abstractmethod
    def start(self, seat: int, seats: int, rules: HouseRules, seed: str) -> None:
        """Should it fail to start, that is the fault of its first move."""

    @abstractmethod
    def choose(self, view: Any) -> Any: ...

    def end(self, scores: Sequence[int]) -> None:  # noqa: B027
        pass

    @abstractmethod
    def close(self) -> None:
        """Its next game starts afresh."""

    def too_slow(self) -> Fault:
        return Fault("timeout", f"it took more than {self.limit:g} s over a move")


def heard(data: bytes, size: int) -> str:
    """The first bytes of `size` that a bot printed, as text."""
    text = data[:MOST_PRINTED].decode(errors="replace").replace("\r\n", "\n").rstrip("\n")
    return text + f"\n({size - MOST_PRINTED:,} more bytes left out)" * (size > MOST_PRINTED)
