"""This measures what a running bot or build has used, as Linux tells it.

The kernel has no limit on one process's threads or on a folder's size, and a bot can get past
RLIMIT_DATA by making its memory read-only. So these are measured while it runs.
"""

import errno
import os
import re
import signal
import stat
import sys
import time
from contextlib import suppress

from cardcli.entries.last_words import over_memory
from cardcli.errors import OverLimit
from cardcli.process.commands import Confinement
from cardcli.sandbox import causes
from cardcli.system import temporary
from cardcli.system.shortage import BOT, BUILD, Allowance
from cardcli.wording import size

assert sys.platform == "linux"

_MEMORY = re.compile(rb"\n(?:RssAnon|VmSwap|VmPTE):\s+(\d+) kB")
_THREADS = re.compile(rb"\nThreads:\s+(\d+)")
_PAGES_FIELD, _EXIT_CODE_FIELD = 21, 49  # of `stat`, after the name
# Any other error is the machine's, and must not pass for a measurement.
_HAS_ENDED = FileNotFoundError, ProcessLookupError, PermissionError


class Usage:
    """A Usage measures one process in the sandbox."""

    def __init__(self, pid: int, confinement: Confinement) -> None:
        self.pid = pid
        self.confinement = confinement
        self.clock = ~pid << 3 | 2  # as `clock_getcpuclockid` gives it
        self.seconds = 0.0
        self.has_killed_it = False

    def processor_time(self) -> float:
        """Return the seconds used by all its threads, also those that have ended."""
        try:  # noqa: SIM105 - twice as fast as `suppress`, at every move
            self.seconds = time.clock_gettime(self.clock)
        except OSError:  # the process has gone
            pass
        return self.seconds

    def wants_a_core(self) -> bool:
        """Say whether a thread is running, or is ready to."""
        return any(b"\nState:\tR" in _read(thread, "status") for thread in _threads(self.pid))

    def check(self) -> None:
        """Raise OverLimit if it is over a limit."""
        status = _read(self.pid, "status")
        memory = self.confinement.memory or 0
        if b"\nState:\tZ" in status and _field(self.pid, _EXIT_CODE_FIELD) != signal.SIGKILL:
            # Its first thread has ended. Any others could not be measured, so they end too.
            os.kill(self.pid, signal.SIGKILL)
            self.has_killed_it = True
        if sum(map(int, _MEMORY.findall(status))) * 1024 > memory:
            raise OverLimit("crash", over_memory(memory))
        if sum(map(int, _THREADS.findall(status))) > BOT.threads:
            raise OverLimit("crash", f"it started too many threads; {causes.THREADS}")
        self.check_scratch()

    def check_scratch(self) -> None:
        scratch = self.confinement.scratch
        if temporary.is_used(scratch):
            deleted = _deleted_sizes(scratch, self.pid, BOT.disk // 2)
            if holds_over(scratch, BOT, deleted):
                raise OverLimit("crash", f"it wrote too much; {causes.SCRATCH}")


def excess_of_build(group: int, folder: str) -> str:
    """Say which limit a build is over. Nothing in the sandbox can leave its process group."""
    threads = []
    pages = 0
    for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
        with suppress(*_HAS_ENDED):
            if os.getpgid(pid) == group:
                threads += _threads(pid)
                pages += _field(pid, _PAGES_FIELD)
    if len(threads) > BUILD.threads:
        return f"started more than {BUILD.threads} processes and threads"
    if pages * os.sysconf("SC_PAGESIZE") > BUILD.memory:
        return f"went over its memory limit of {size(BUILD.memory)}"
    deleted: dict[int, int] = {}
    for thread in threads:  # since a process whose first thread has ended shows no files
        deleted |= _deleted_sizes(folder, thread, BOT.disk)
    if holds_over(folder, BUILD, deleted):
        return f"filled more than {size(BUILD.disk)} or {BUILD.files:,} files"
    return ""


def holds_over(folder: str, allowed: Allowance, sizes: dict[int, int]) -> bool:
    """Say whether a folder holds too much. `sizes` are those of other files to count, by inode."""
    waiting = [folder]
    while waiting and len(sizes) <= allowed.files:
        try:
            for entry in list(os.scandir(waiting.pop())):
                with suppress(FileNotFoundError):
                    found = entry.stat(follow_symlinks=False)
                    sizes[found.st_ino] = found.st_size if stat.S_ISREG(found.st_mode) else 0
                    if stat.S_ISDIR(found.st_mode):
                        waiting.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):  # the bot is at work there
            continue
        except OSError as error:
            if error.errno in (errno.ENAMETOOLONG, errno.ELOOP, errno.EACCES):
                return True  # it has made the folder such that it cannot be measured
            raise
    return len(sizes) > allowed.files or sum(sizes.values()) > allowed.disk


def _deleted_sizes(folder: str, pid: int, if_mapped: int) -> dict[int, int]:
    """Return the sizes, by inode, of the deleted files that a process keeps.

    A file that is only mapped cannot be measured, so it counts as `if_mapped`.
    """
    mapped = rb"(\d+) +%s/.* \(deleted\)\n" % re.escape(os.fsencode(folder))
    sizes = {int(inode): if_mapped for inode in re.findall(mapped, _read(pid, "maps"))}
    with suppress(*_HAS_ENDED):
        for entry in list(os.scandir(f"/proc/{pid}/fd")):
            with suppress(*_HAS_ENDED):
                file = entry.stat()
                if not file.st_nlink:
                    sizes[file.st_ino] = file.st_size
    return sizes


def _threads(pid: int) -> list[int]:
    with suppress(*_HAS_ENDED):
        return list(map(int, os.listdir(f"/proc/{pid}/task")))
    return []


def _field(pid: int, place: int) -> int:
    fields = _read(pid, "stat").rpartition(b")")[2].split()
    return int(fields[place]) if fields else 0


def _read(pid: int, name: str) -> bytes:
    with suppress(*_HAS_ENDED), open(f"/proc/{pid}/{name}", "rb", 0) as file:
        return file.read()
    return b""
