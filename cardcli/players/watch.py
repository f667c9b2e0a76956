"""How a worker lets itself be watched: progress stamps, and a spool for what bots print.

Both are checked at every move, so both are in shared memory, where that takes no system call.
"""

import mmap
import os
import sys
from contextlib import suppress
from time import monotonic

from cardcli import system
from cardcli.players.bot import MOST_PRINTED, heard

THINKING, BUSY, GAME = range(3)  # when the strategy now choosing began, or 0; any progress; which
STAMPS_SIZE = 24
SILENT = 0xFF  # the spool's first byte until something is printed over it; never part of UTF-8


class Watch:
    """Outside a worker nobody is watching, and what a bot prints goes straight to stderr."""

    stamps = memoryview(bytearray(STAMPS_SIZE)).cast("d")
    spool: bytes | mmap.mmap = bytes([SILENT])
    resumed = 0.0  # when the process last went on after being suspended
    watched = False

    def printed(self) -> str:
        return ""

    def is_disturbed(self) -> bool:
        """Whether a bot has changed something that all in the process depend on."""
        return False


class WorkerWatch(Watch):
    """For a worker, whose stdout and stderr are a file, so that printing never blocks."""

    spool: mmap.mmap
    watched = True

    def __init__(self, stamps_path: str) -> None:
        with open(stamps_path, "r+b") as file:
            self.stamps = memoryview(mmap.mmap(file.fileno(), STAMPS_SIZE)).cast("d")
        with suppress(OSError):
            os.unlink(stamps_path)
        self._fd = os.dup(2)
        os.lseek(self._fd, 0, os.SEEK_SET)
        os.write(self._fd, bytes([SILENT]))
        os.lseek(self._fd, 0, os.SEEK_SET)
        self.spool = mmap.mmap(self._fd, 1)
        system.on_resume(lambda: setattr(self, "resumed", monotonic()))
        self._undisturbed = _commons()

    def is_disturbed(self) -> bool:
        return _commons() != self._undisturbed

    def printed(self) -> str:
        size = os.lseek(self._fd, 0, os.SEEK_CUR)
        os.lseek(self._fd, 0, os.SEEK_SET)
        data = os.read(self._fd, min(size, MOST_PRINTED))
        os.lseek(self._fd, 0, os.SEEK_SET)
        self.spool[0] = SILENT
        return heard(data, size)


def _commons() -> object:
    with suppress(OSError, ValueError, AttributeError):
        streams = [
            (each, each.fileno(), os.fstat(each.fileno()).st_ino)
            for each in (sys.stdout, sys.stderr)
        ]
        return os.getcwd(), min(sys.getrecursionlimit(), 1000), streams
    return None
