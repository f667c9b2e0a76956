"""On Linux a fork server adopts orphans: its descendants whose parents have ended."""

import ctypes
import os
import resource
import signal
import sys
from contextlib import suppress

assert sys.platform != "win32"

_PR_SET_CHILD_SUBREAPER = 36
_RLIMIT_LOCKS = 10


def adopt() -> None:
    """Make orphans our children from now on, so that they cannot get away."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def mark() -> None:
    """Put a child's id in a limit that Linux no longer uses. All its descendants inherit that."""
    if sys.platform == "linux":
        with suppress(OSError, ValueError):
            _, hard = resource.getrlimit(_RLIMIT_LOCKS)
            resource.setrlimit(_RLIMIT_LOCKS, (os.getpid(), hard))


def _comes_from(pid: int, running: set[int]) -> bool:
    with suppress(OSError):
        if os.getpgid(pid) in running:
            return True
        if sys.platform == "linux":
            return resource.prlimit(pid, _RLIMIT_LOCKS)[0] in running
    return False


def _orphans(running: set[int]) -> list[int]:
    return [pid for pid in _all_pids() - running if _parent_of(pid) == os.getpid()]


def collect(running: set[int]) -> None:
    """Collect the orphans that have ended, which would otherwise stay as zombies."""
    if sys.platform == "linux":
        with suppress(ChildProcessError):
            if os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT):
                for pid in _orphans(running):
                    os.waitpid(pid, os.WNOHANG)


def kill(running: set[int]) -> None:
    """Kill the orphans, except those that come from a child that is still running."""
    while True:
        orphans = [pid for pid in _orphans(running) if not _comes_from(pid, running)]
        if not orphans:
            return
        for pid in orphans:
            try:
                os.kill(pid, signal.SIGKILL)
                os.waitpid(pid, 0)
            except OSError:  # it belongs to another user now
                running = running | {pid}


def _all_pids() -> set[int]:
    with suppress(OSError):
        return {int(name) for name in os.listdir("/proc") if name.isdigit()}
    return set()


def _parent_of(pid: int) -> int | None:
    with suppress(OSError, IndexError), open(f"/proc/{pid}/stat", "rb", 0) as stat:
        return int(stat.read(512).rpartition(b")")[2].split()[1])
    return None
