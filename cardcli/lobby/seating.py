"""These rules say who plays, who waits, who watches and who holds the bank at one table.

They are T3 to T7, T9 and T10, and they do no I/O.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Generic, TypeVar

from cardcli.engine.game import BankingGame

T = TypeVar("T")
P = TypeVar("P", bound=Hashable)


class Seating(Generic[P]):
    """A Seating holds the people at one table."""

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
        """These people have a seat in the next game."""
        return self.sitters[: self.capacity]

    @property
    def queue(self) -> list[P]:
        return self.sitters[self.capacity :]

    @property
    def everyone(self) -> list[P]:
        return self.sitters + self.observers

    @property
    def has_robots(self) -> bool:
        return None in self.playing

    def sit(self, person: P) -> bool:
        """Add a sitter, and say whether a new game must `begin` at once."""
        if person in self.observers:
            self.observers.remove(person)
        self.sitters.append(person)
        replaces_robot = self.has_robots and not self.drop_in
        return person in self.seated and (not self.playing or replaces_robot)

    def watch(self, person: P) -> None:
        self.observers.append(person)

    def leave(self, person: P) -> bool:
        """Take a person away, and say whether a new game must `begin` at once."""
        if person in self.sitters:
            self.sitters.remove(person)
        else:
            self.observers.remove(person)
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
        """Order a group by seat, with the lead passed on once for each finished game (K3)."""
        if self.drop_in or not group:
            return list(group)
        lead = self.finished % len(group)
        return group[lead:] + group[:lead]


class Bank(Generic[P]):
    """A Bank holds the chips of a table, which carry on from round to round (T10).

    It belongs to the table. A person who holds it keeps their own purse apart.
    """

    def __init__(self, game: BankingGame) -> None:
        self.game = game
        self.holder: P | None = None  # from the next round; None is the house
        self.chips = game.chips().bank
        self.purses: dict[P, int] = {}  # of those who have played a round

    def next_round(self, punters: Iterable[P]) -> BankingGame:
        new_purse = self.game.chips().purse
        purses = [self.purses.get(punter, new_purse) for punter in punters]
        return self.game.with_purses([self.chips, *purses])

    def settle(self, chips: Sequence[int], seats: Mapping[P, int]) -> list[P]:
        """Keep each seat's `chips`, and return the punters who cannot pay the least stake (S5)."""
        self.chips = chips[0]
        punters = {person: chips[seat] for person, seat in seats.items() if seat}
        self.purses |= punters
        return [person for person, purse in punters.items() if purse < self.game.chips().least]

    @property
    def is_broken(self) -> bool:
        return self.chips < self.game.chips().least  # S11

    def refill(self) -> None:
        self.chips = self.game.chips().bank

    def forget(self, person: P) -> None:
        self.purses.pop(person, None)
        if self.holder is person:
            self.holder = None
