"""Who plays, who waits and who watches at one table (T3 to T7, T9, T10). No I/O."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")
P = TypeVar("P", bound=Hashable)


class Seating(Generic[P]):
    """The people at one table. `sit` and `leave` say whether a new game must `begin` at once."""

    def __init__(
        self, capacity: int, seats_for: Callable[[int], int], teams: bool, drop_in: bool
    ) -> None:
        """`seats_for` sizes a game for some people. In a `drop_in` game nothing restarts."""
        self.capacity = capacity
        self.seats_for = seats_for
        self.teams = teams
        self.drop_in = drop_in
        self.sitters: list[P] = []  # first come, first served
        self.observers: list[P] = []
        self.playing: list[P | None] = []  # by seat; None is a robot
        self.group: list[P | None] = []  # the same, before the lead began to pass
        self.finished = 0  # games that this group has played

    @property
    def seated(self) -> list[P]:
        """Those who have a seat in the next game."""
        return self.sitters[: self.capacity]

    @property
    def queue(self) -> list[P]:
        return self.sitters[self.capacity :]

    @property
    def everyone(self) -> list[P]:
        return self.sitters + self.observers

    def sit(self, person: P) -> bool:
        if person in self.observers:
            self.observers.remove(person)
        self.sitters.append(person)
        robot_playing = None in self.playing and not self.drop_in
        return person in self.seated and (not self.playing or robot_playing)

    def watch(self, person: P) -> None:
        self.observers.append(person)

    def leave(self, person: P) -> bool:
        (self.sitters if person in self.sitters else self.observers).remove(person)
        if person not in self.playing:
            return False
        self.playing[self.playing.index(person)] = None
        return not self.drop_in

    def pass_seat(self, person: P) -> None:
        """The person goes to the end of the queue, and the first in it gets a seat."""
        self.sitters.remove(person)
        self.sitters.append(person)

    def finish(self) -> None:
        self.finished += 1

    def begin(self) -> list[P | None]:
        """Seat the next game, which is empty if nobody is left."""
        group: list[P | None] = list(self.seated)
        if self.teams and len(group) == 2:
            group.insert(1, None)  # two people are partners
        if group:
            group += [None] * (self.seats_for(len(self.seated)) - len(group))
        if group != self.group:
            self.group = group
            self.finished = 0
        self.playing = self.in_turn(group)
        return self.playing

    def in_turn(self, group: list[T]) -> list[T]:
        """By seat, with the lead passed on once for each finished game (K3)."""
        lead = self.finished % len(group) if group and not self.drop_in else 0
        return group[lead:] + group[:lead]
