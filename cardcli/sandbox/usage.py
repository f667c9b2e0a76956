"""This measures what a running process has used, as Linux tells it.

The kernel has no limit on one process's threads or on a folder's size, and a bot can get past
RLIMIT_DATA by making its memory read-only. So these are measured while it runs.
"""

import os
import re
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

from cardcli.errors import Fault
from cardcli.sandbox import causes, scratch
from cardcli.sandbox.restrictions import MOST_THREADS, Confinement

assert sys.platform == "linux"

_MEMORY = re.compile(rb"\n(?:RssAnon|VmSwap|VmPTE):\s+(\d+) kB")
_THREADS = re.compile(rb"\nThreads:\s+(\d+)")


class Usage:
    """A Usage measures one process in the sandbox."""

    def __init__(self, pid: int, confinement: Confinement) -> None:
        self.pid = pid
        self.confinement = confinement
        self.clock = ~pid << 3 | 2  # as `clock_getcpuclockid` gives it
        self.seconds = 0.0

    def processor_time(self) -> float:
        """Return the seconds used by all its threads, also those that have ended."""
        try:  # noqa: SIM105 - twice as fast as `suppress`, at every move
            self.seconds = time.clock_gettime(self.clock)
        except OSError:  # the process has gone
            pass
        return self.seconds

    def wants_a_core(self) -> bool:
        """Say whether a thread is running, or is ready to."""
        with suppress(OSError):
            for thread in os.listdir(f"/proc/{self.pid}/task"):
                if b"\nState:\tR" in self._status(f"task/{thread}"):
                    return True
        return False

    def check(self) -> None:
        """Raise a Fault if it is over a limit."""
        status = self._status()
        memory = self.confinement.memory or 0
        if b"\nState:\tZ" in status:
            # Its first thread has ended. Any others could not be measured, so they end too.
            os.kill(self.pid, signal.SIGKILL)
        if sum(map(int, _MEMORY.findall(status))) * 1024 > memory:
            raise Fault("crash", causes.over_memory(memory))
        if sum(map(int, _THREADS.findall(status))) > MOST_THREADS:
            raise Fault("crash", f"it started too many threads; {causes.THREADS}")
        if scratch.is_overfull(self.confinement.scratch, self.pid):
            raise Fault("crash", f"it wrote too much; {causes.SCRATCH}")

    def _status(self, thread: str = "") -> bytes:
        with suppress(OSError), open(f"/proc/{self.pid}/{thread}/status", "rb", 0) as status:
            return status.read(1 << 16)  # one read gives it all
        return b""


def threads_and_memory(group: int) -> tuple[int, int]:
    """Count the threads and bytes of a process group, which nothing in the sandbox can leave."""
    threads = pages = 0
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with suppress(OSError):
            if os.getpgid(int(pid)) == group:
                fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
                threads += int(fields[17])
                pages += int(fields[21])
    return threads, pages * os.sysconf("SC_PAGESIZE")
