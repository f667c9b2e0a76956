"""A connection carries lines, within limits that keep it from troubling the others."""

import asyncio
import socket
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from time import monotonic

from cardcli.lobby.protocol import goodbye

LONGEST_LINE = 1024
MOST_UNREAD = 1 << 18  # bytes, besides what the system holds
_BEHIND = 1 << 12  # unread bytes, past which chat and notices are skipped
LINES = 200, 50.0  # at once, and then a second
MOST_OVER = 100  # lines in a row that had to wait


class Dropped(Exception):
    """The server ends the connection, for the reason given."""


class RateLimit:
    """A RateLimit allows a `burst` of lines at once, and after that `rate` a second."""

    def __init__(self, burst: int, rate: float) -> None:
        self.burst = burst
        self.rate = rate
        self.allowed = float(burst)
        self.then = monotonic()

    def wait(self) -> float:
        """Return the seconds until the next line is allowed."""
        now = monotonic()
        self.allowed = min(self.burst, self.allowed + (now - self.then) * self.rate)
        self.then = now
        return max(0.0, (1 - self.allowed) / self.rate)

    def take(self) -> bool:
        """Count a line if it is allowed now, and say whether it is."""
        if self.wait():
            return False
        self.allowed -= 1
        return True


class Connection:
    """A Connection is one client's socket. Reading from one that is lost raises OSError."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.reader = reader
        self.writer = writer
        self.address = str((writer.get_extra_info("peername") or ["?"])[0])
        self.lines = RateLimit(*LINES)
        self.over = 0  # lines in a row that had to wait
        self.most_silence: float | None = None  # seconds, for a client that pings
        self.whole_lines = False  # for one that may rejoin: `7 500`, cut short, is another move
        self.unsent: list[str] = []
        self.slow: deque[str] = deque()  # lines that go out one by one, before those `unsent`
        self.gap = 0.0  # seconds between them
        self.timer: asyncio.TimerHandle | None = None
        self.reason: str | None = None  # for which it is being dropped
        self.task = asyncio.current_task()
        with suppress(OSError):
            connection = writer.get_extra_info("socket")
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1 << 16)

    def send(self, text: str) -> None:
        """Send a line without waiting. All that one event says goes out together."""
        if self.reason is None:
            if not self.unsent:
                asyncio.get_running_loop().call_soon(self._flush)
            self.unsent.append(text)

    def send_unless_behind(self, text: str) -> None:
        """Send what others cause, which must never cost a slow reader their seat."""
        if self.writer.transport.get_write_buffer_size() < _BEHIND:
            self.send(text)

    def send_slowly(self, lines: Sequence[str], gap: float) -> None:
        """Send each line after a `gap`. Earlier ones go at once, so that nobody falls behind."""
        self._send_all()
        self.slow.extend(lines)
        self.gap = gap
        self._wait_or_flush()

    @property
    def delay(self) -> float:
        """A line that is sent now goes out after this many seconds."""
        return len(self.slow) * self.gap

    def _wait_or_flush(self) -> None:
        def send_one() -> None:
            self._write([self.slow.popleft()])
            self._wait_or_flush()

        if self.slow:
            self.timer = asyncio.get_running_loop().call_later(self.gap, send_one)
        else:
            self._flush()

    def _send_all(self) -> None:
        if self.timer:
            self.timer.cancel()
        self.unsent = [*self.slow, *self.unsent]
        self.slow.clear()
        self._flush()

    def _flush(self) -> None:
        if not self.slow:
            lines = self.unsent
            self.unsent = []
            self._write(lines)

    def _write(self, lines: list[str]) -> None:
        if lines and not self.writer.is_closing():
            self.writer.write("\n".join([*lines, ""]).encode(errors="replace"))
            if self.writer.transport.get_write_buffer_size() > MOST_UNREAD:
                self.drop("you are not reading what is sent to you")

    def drop(self, reason: str) -> None:
        if self.reason is None and self.task:
            self.reason = reason
            self.task.cancel()

    async def line(self) -> str:
        while True:
            wait = self.lines.wait()
            self.over = self.over + 1 if wait else 0
            if self.over > MOST_OVER:
                raise Dropped(f"too many lines; the limit is {LINES[1]:g} a second")
            await asyncio.sleep(wait)  # even when it is 0, to let the others have their turn
            try:
                async with asyncio.timeout(self.most_silence):
                    data = await self.reader.readline()
            except ValueError:
                raise Dropped("a line was longer than the limit of 1 KB") from None
            if not data or (self.whole_lines and not data.endswith(b"\n")):
                raise ConnectionResetError
            self.lines.allowed -= 1
            try:
                return data.decode("utf-8-sig").strip()
            except UnicodeDecodeError:
                self.send("That line was not UTF-8, so it was ignored.")

    async def hang_up(self, reason: str) -> None:
        self.reason = reason
        if reason:
            self.unsent.append(goodbye(reason))
        self._send_all()
        with suppress(OSError, TimeoutError, RuntimeError):
            # Closing with input unread would reset the connection, and the reason might be lost.
            self.writer.write_eof()
            async with asyncio.timeout(0.5):
                while await self.reader.read(1 << 16):
                    await asyncio.sleep(0.01)
        self.writer.transport.abort()
        with suppress(OSError):  # asyncio may print the error of a reset that nobody has awaited
            await self.writer.wait_closed()
