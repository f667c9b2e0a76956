"""We talk to a child process through pipes, and never block on it."""

import errno
import io
import os
import sys
import time
from contextlib import ExitStack
from typing import TYPE_CHECKING

from cardcli.process.commands import Command, Confinement, Module

if sys.platform == "win32":
    from cardcli.process.windows import LARGEST_WRITE, Launcher, Poll, never_block
else:
    from cardcli.process.posix import LARGEST_WRITE, Launcher, Poll, never_block


if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

__all__ = ["Child", "Launcher", "Printed"]

MOST_PRINTED = 16_384  # bytes kept between two calls of `take`


class Printed(io.RawIOBase):
    """Printed holds what something printed. Only the start is kept, so a flood costs no memory."""

    name = "<stderr>"
    data = b""
    size = 0
    unwanted = ""  # a line to leave out

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 2

    def write(self, data: "ReadableBuffer") -> int:
        data = bytes(data)
        self.data += data[: MOST_PRINTED - len(self.data)]
        self.size += len(data)
        return len(data)

    def as_text(self) -> io.TextIOWrapper:
        """Return a stream that can stand in for `sys.stdout`."""
        return io.TextIOWrapper(self, "utf-8", "replace", write_through=True)

    def take(self) -> str:
        text = self.data.decode(errors="replace").replace("\r\n", "\n")
        text = text.replace(self.unwanted, "").rstrip("\n")
        if self.size > MOST_PRINTED:
            text += f"\n({self.size - MOST_PRINTED:,} more bytes left out)"
        self.data = b""
        self.size = 0
        return text


def _pipe(reader: ExitStack, writer: ExitStack) -> tuple[int, int]:
    """Make a pipe, each end of which is closed with its owner's stack."""
    read_end, write_end = os.pipe()
    reader.callback(os.close, read_end)
    writer.callback(os.close, write_end)
    return read_end, write_end


class Child:
    """A Child is a process with pipes for its input and output. Its errors go into `printed`."""

    def __init__(
        self,
        launcher: Launcher,
        what: Command | Module,
        confinement: Confinement | None = None,
        terminal: bool = False,
    ) -> None:
        """With `terminal`, a Module reads our stdin and prints on our stderr."""
        with ExitStack() as theirs, ExitStack() as ours:
            stdin, self._input = _pipe(theirs, ours)
            self._output, stdout = _pipe(ours, theirs)
            self._errors, stderr = _pipe(ours, theirs)
            fds = [stdin, stdout, 2, 0] if terminal else [stdin, stdout, stderr]
            self.process = launcher.start(what, fds, confinement)
            ours.pop_all()
        self.printed = Printed()
        self.unsent = b""
        self.closed = ""  # "input" or "output", once the child has closed it
        never_block(self._input)
        self._poll = Poll()
        self._poll.register(self._output)  # first, so that what it printed before is seen too
        self._poll.register(self._errors)

    def send(self, data: bytes) -> None:
        """Write to the child. What it has no room for yet waits in `unsent`."""
        data = self.unsent + data
        try:
            written = os.write(self._input, data[:LARGEST_WRITE])
            self.unsent = data[written:]
        except OSError as error:
            if error.errno in (errno.EAGAIN, errno.ENOSPC):  # the pipe is full
                self.unsent = data
            else:
                self.unsent = b""
                self.closed = "input"

    def exchange(self, data: bytes, timeout: float) -> bytes:
        """`send` and `receive` in fewer steps. Return nothing if it has printed or not answered."""
        self.send(data)
        if self.unsent:
            return b""
        ready = self._poll.poll(timeout * 1000)
        if len(ready) == 1 and ready[0][0] == self._output:
            return os.read(self._output, 400)
        return b""

    def receive(self, timeout: float) -> bytes:
        """Return what has come on its output. Wait at most `timeout` for that or for errors."""
        if self.unsent:
            self.send(b"")
            timeout = min(timeout, 0.001)
        output = b""
        for fd, _ in self._poll.poll(max(timeout, 0) * 1000):  # below 0 would mean for ever
            data = os.read(fd, 1 << 16)
            if not data:
                self._poll.unregister(fd)
                if fd == self._output:
                    self.closed = "output"
            elif fd == self._output:
                output = data
            else:
                self.printed.write(data)
        return output

    def how_it_ended(self) -> str:
        """Say why the child has stopped talking. Its last words are then in `printed`."""
        for _ in range(250):
            code = self.process.poll()
            self.receive(0.002 if code is None else 0)
            if code is not None:
                return f"was killed by signal {-code}" if code < 0 else f"exited with code {code}"
        return f"closed its {self.closed}"

    def close_input(self) -> None:
        if self._input >= 0:
            os.close(self._input)
        self._input = -1
        self.unsent = b""

    def end(self, grace: float = 0) -> None:
        """Close its input, give it `grace` seconds to quit, then kill what is left."""
        self.close_input()
        deadline = time.monotonic() + grace
        while time.monotonic() < deadline and self.process.poll() is None:
            self.receive(0.001)
        self.process.kill()
        self.receive(0)
        os.close(self._output)
        os.close(self._errors)
