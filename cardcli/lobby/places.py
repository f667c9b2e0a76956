"""Telling those who wait for a seat where they stand (T4)."""

from cardcli.lobby.config import TableConfig
from cardcli.lobby.guest import Guest
from cardcli.lobby.seating import Seating


class Places:
    """Places in the queue count from 1, and 0 is a seat in the next game."""

    def __init__(self, seating: Seating[Guest], config: TableConfig) -> None:
        self.seating = seating
        self.config = config
        self.told: dict[Guest, int] = {}

    def tell(self, guest: Guest, place: int) -> None:
        self.told[guest] = place
        if not place:
            return guest.send(
                f"You have a seat in the next {'round' if self.seating.drop_in else 'game'}."
            )
        until = "lose a game" if self.config.loser_leaves else "leave"
        guest.send_unless_behind(
            f"The table is full. You are number {place} in the queue. "
            f"Players keep their seats until they {until}."
        )

    def tell_those_who_moved_up(self) -> None:
        for place, guest in enumerate(self.seating.sitters, start=1 - self.config.capacity):
            if self.told.get(guest, 0) > max(place, 0):
                self.tell(guest, max(place, 0))

    def forget(self, guest: Guest) -> None:
        self.told.pop(guest, None)
