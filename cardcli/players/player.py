"""What a person and a bot have in common."""

from collections.abc import Sequence
from typing import Protocol

from cardcli.errors import RETIRED, Fault
from cardcli.game import State


class Player(Protocol):
    """Whoever makes the moves of a seat."""

    def start(self, seat: int, seats: int, seed: str) -> None:
        """A game begins. If a bot fails to start, that is the fault of its first move."""

    def choose(self, state: State, seat: int) -> object:
        """Its answer to the view of `seat`, which is all that it may be shown. Raises a Fault."""

    def end(self, scores: Sequence[int]) -> None: ...

    def close(self) -> None:
        """Its next game starts afresh."""


class Retired:
    """Sits in for an entry that has reached `max_faults`, and forfeits at its first turn."""

    def start(self, seat: int, seats: int, seed: str) -> None:
        pass

    def choose(self, state: State, seat: int) -> object:
        raise Fault(RETIRED, "it had reached max_faults")

    def end(self, scores: Sequence[int]) -> None:
        pass

    def close(self) -> None:
        pass


class Delegate:
    """The base of a Player that changes only how another one chooses."""

    player: Player

    def start(self, seat: int, seats: int, seed: str) -> None:
        self.player.start(seat, seats, seed)

    def end(self, scores: Sequence[int]) -> None:
        self.player.end(scores)

    def close(self) -> None:
        self.player.close()
