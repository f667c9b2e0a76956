"""Finds out what the operating system allows: cores, open files and locks."""

import errno
import math
import os
import sys
from contextlib import suppress
from pathlib import Path

if sys.platform == "win32":
    import msvcrt
else:
    import fcntl
    import resource

EXHAUSTED = (errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EAGAIN)  # never a bot's doing
USE_LESS = "use fewer --jobs, or raise this system's limit (ulimit)"
OPEN_FILES_OF_A_BOT = 256


def usable_cores() -> int:
    if sys.platform == "linux":
        cores = len(os.sched_getaffinity(0))
        with suppress(OSError, ValueError):  # a container's quota, unless it is "max"
            quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
            cores = min(cores, math.ceil(quota / period))
        return cores
    return os.cpu_count() or 1


def lock(fd: int) -> bool:
    """Claim an open file until it is closed. Return False if another process has it."""
    try:
        if sys.platform == "win32":
            os.lseek(fd, 1 << 30, os.SEEK_SET)  # far from the start, since readers are shut out too
            msvcrt.locking(fd, msvcrt.LK_NBLCK, 1)
        else:
            fcntl.flock(fd, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return error.errno not in (errno.EAGAIN, errno.EACCES)  # Some disks have no locks.
    return True


def allow_open_files(wanted: int) -> int:
    """Raise this process's limit towards `wanted`, and return how many of those it may have."""
    if sys.platform != "win32":
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if hard != resource.RLIM_INFINITY:
            wanted = min(wanted, hard)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
    return wanted


def largest_file() -> float:
    if sys.platform != "win32":
        soft, _ = resource.getrlimit(resource.RLIMIT_FSIZE)
        if soft != resource.RLIM_INFINITY:
            return soft
    return math.inf


def has_limit_on_processor_time() -> bool:
    if sys.platform != "win32":
        soft, _ = resource.getrlimit(resource.RLIMIT_CPU)
        return soft != resource.RLIM_INFINITY
    return False


def lower(kind: int, most: int) -> None:
    """Set one of this process's limits for good, unless it is lower already."""
    if sys.platform != "win32":
        _, hard = resource.getrlimit(kind)
        if hard != resource.RLIM_INFINITY:
            most = min(most, hard)
        resource.setrlimit(kind, (most, most))


def open_standard_files() -> None:
    """Open stdin, stdout or stderr if it is closed, or the next file would take its number."""
    fd = os.open(os.devnull, os.O_RDWR)
    while fd <= 2:
        os.set_inheritable(fd, True)
        fd = os.open(os.devnull, os.O_RDWR)
    os.close(fd)
