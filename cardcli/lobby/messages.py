"""Notices, chat and places in the queue are passed on at a cost no crowd can multiply."""

import asyncio
from collections.abc import Callable, Iterable

from cardcli.lobby.config import TableConfig
from cardcli.lobby.connection import RateLimit
from cardcli.lobby.guest import Guest
from cardcli.lobby.seating import Seating
from cardcli.wording import counted, printable

_NOTICES = 30, 4.0  # at once, and then a second
_GATHER_SECONDS = 0.5  # for the notices past that limit
_MOST_TOGETHER = 3  # gathered notices that are told in full


class Messages:
    """These are the notices and the chat of one place: a table, or the entrance.

    The limits are the place's, so that a new connection brings no new allowance.
    """

    def __init__(
        self, listeners: Callable[[], Iterable[Guest]], catch_up: Callable[[], None] = lambda: None
    ) -> None:
        """`catch_up` does what the notices make necessary: new places in the queue, a new deal."""
        self.listeners = listeners
        self.catch_up = catch_up
        self.notice_limit = RateLimit(*_NOTICES)
        self.gathered: list[str] = []
        self.timer: asyncio.TimerHandle | None = None
        self.players_chat_limit = RateLimit(40, 4.0)
        self.others_chat_limit = RateLimit(25, 2.0)

    def notify(self, text: str, but: Guest | None = None) -> None:
        """Tell everyone who comes and goes. Past a limit, notices are gathered and told as one."""
        self.gathered.append(text)
        if self.timer:
            return
        if self.notice_limit.take():
            self._send_notices(but)
        else:
            self.timer = asyncio.get_running_loop().call_later(_GATHER_SECONDS, self._send_notices)

    def _send_notices(self, but: Guest | None = None) -> None:
        lines = self.gathered[:_MOST_TOGETHER]
        left_out = len(self.gathered) - len(lines)
        if left_out:
            lines.append(f"And {counted(left_out, 'other')} came or went.")
        self.gathered = []
        self.timer = None
        text = "\n".join(lines)
        for guest in self.listeners():
            if guest is not but:
                guest.send_unless_behind(text)
        self.catch_up()

    def chat(self, guest: Guest, text: str, is_playing: bool = False) -> None:
        """Pass on what a guest says (T6)."""
        limit = self.players_chat_limit if is_playing else self.others_chat_limit
        if not limit.take():
            return guest.send("That line was ignored, as the chat is too busy.")
        line = f"<{guest.name}> {printable(text)}"  # no other line starts so
        for each in self.listeners():
            each.send_unless_behind(line)

    def close(self) -> None:
        if self.timer:
            self.timer.cancel()


class TableMessages(Messages):
    """A table also tells those who wait for a seat where they are in the queue."""

    def __init__(
        self, seating: Seating[Guest], config: TableConfig, catch_up: Callable[[], None]
    ) -> None:
        super().__init__(lambda: seating.everyone, catch_up)
        self.seating = seating
        self.config = config
        self.places_told: dict[Guest, int] = {}

    def tell_place(self, guest: Guest, place: int) -> None:
        """Tell a guest their place in the queue (T4). Place 0 is a seat in the next game."""
        self.places_told[guest] = place
        if not place:
            game = "round" if self.seating.drop_in else "game"
            return guest.send(f"You have a seat in the next {game}.")
        until = "lose a game" if self.config.loser_leaves else "leave"
        guest.send_unless_behind(
            f"The table is full. You are number {place} in the queue. "
            f"Players keep their seats until they {until}."
        )

    def tell_those_who_moved_up(self) -> None:
        for place, guest in enumerate(self.seating.sitters, start=1 - self.config.capacity):
            if self.places_told.get(guest, 0) > max(place, 0):
                self.tell_place(guest, max(place, 0))

    def forget_place(self, guest: Guest) -> None:
        self.places_told.pop(guest, None)
