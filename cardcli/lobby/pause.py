"""The pause after a game, for the guests who have asked for one."""

import asyncio
from collections.abc import Callable, Sequence

from cardcli.lobby.guest import Guest
from cardcli.wording import listed

SECONDS = 30.0  # or the time for a move, if that is less
_TIMES_FOR_A_REVIEW = 4
READY = ("", "deal", "ready", "y", "yes")


class Pause:
    """Lasts until its guests are ready, or its time is up."""

    def __init__(self, move_time: float, then: Callable[[], None]) -> None:
        self.seconds = min(SECONDS, move_time)
        self.then = then
        self.unready: list[Guest] = []
        self.began = 0.0
        self.timer: asyncio.TimerHandle | None = None

    def __bool__(self) -> bool:
        return bool(self.unready)

    def begin(self, guests: Sequence[Guest]) -> None:
        self.unready = list(guests)
        self.began = asyncio.get_running_loop().time()
        if guests:
            self._end_after(self.seconds)

    def lengthen(self, reader: Guest) -> None:
        """Time to read a review."""
        if reader in self.unready:
            self._end_after(_TIMES_FOR_A_REVIEW * self.seconds)

    def _end_after(self, seconds: float) -> None:
        def run_out() -> None:
            self.stop()
            self.then()

        if self.timer:
            self.timer.cancel()
        self.timer = asyncio.get_running_loop().call_at(self.began + seconds, run_out)

    def go_on_without(self, guest: Guest) -> None:
        if guest in self.unready:
            self.unready.remove(guest)
        if not self.unready:
            self.stop()

    def stop(self) -> None:
        self.unready = []
        if self.timer:
            self.timer.cancel()

    def words_for(self, guest: Guest) -> str:
        assert self.timer
        left = f"{max(self.timer.when() - asyncio.get_running_loop().time(), 1):.0f} s"
        if guest in self.unready:
            return (
                f"Press Enter when you are ready. The next game starts in {left} at the latest.\n"
                "`review` shows your costliest moves."
            )
        names = listed([each.name for each in self.unready])
        return f"Waiting for {names} to be ready, for {left} at most."
