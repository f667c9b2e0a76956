"""Telling a table who comes and goes, at a cost that a crowd cannot multiply."""

import asyncio
from collections.abc import Callable, Sequence

from cardcli.lobby.connection import RateLimit
from cardcli.lobby.guest import Guest
from cardcli.wording import counted

_AT_ONCE = 30, 4.0  # notices, and then a second
_PAUSE = 0.5  # seconds for which the others are gathered


class Notices:
    """Each notice goes to everyone, so past a limit they are gathered and told as one."""

    def __init__(self, everyone: Callable[[], Sequence[Guest]], catch_up: Callable[[], None]):
        """`catch_up` does what the notices make necessary: new places in the queue, a new deal."""
        self.everyone = everyone
        self.catch_up = catch_up
        self.limit = RateLimit(*_AT_ONCE)
        self.held: list[str] = []
        self.timer: asyncio.TimerHandle | None = None

    def tell(self, text: str, but: Guest | None = None) -> None:
        self.held.append(text)
        if not self.timer and self.limit.take():
            self._send(but)
        elif not self.timer:
            self.timer = asyncio.get_running_loop().call_later(_PAUSE, self._send)

    def _send(self, but: Guest | None = None) -> None:
        held = self.held
        self.held = []
        self.timer = None
        more = [f"And {counted(len(held) - 3, 'other')} came or went."] if len(held) > 3 else []
        text = "\n".join(held[:3] + more)
        for guest in self.everyone():
            if guest is not but:
                guest.send_unless_behind(text)
        self.catch_up()

    def close(self) -> None:
        if self.timer:
            self.timer.cancel()
