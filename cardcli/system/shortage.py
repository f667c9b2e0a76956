"""When a bot fails, this finds out whether the machine was short of what the bot is allowed.

A bot can fake any error. So its last words only choose what to look at, and the evidence comes from
the machine itself. If that is short, the run stops, and nobody forfeits.
"""

import errno
import mmap
import os
import re
import shutil
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from cardcli.errors import RunFailed
from cardcli.system import limits
from cardcli.wording import size


class Allowance(NamedTuple):
    """A bot can count on this much of the machine. In the sandbox it can have no more."""

    memory: int
    disk: int
    files: int
    threads: int  # with processes
    open_files: int = limits.OPEN_FILES_OF_A_BOT


BOT = Allowance(memory=1 << 30, disk=64 << 20, files=1000, threads=100)
BUILD = Allowance(memory=2 << 30, disk=1 << 30, files=20_000, threads=200)

NO_MEMORY = (
    r"MemoryError|Cannot allocate memory|ENOMEM|bad_alloc|out of memory|insufficient memory"
    r"|allocation (of \d+ bytes )?failed|failed to map segment|memory exhausted|not reserve"
)
_NO_ROOM = (
    r"No space|ENOSPC|quota exceeded|EDQUOT|File too large|EFBIG|File size limit|disk is full"
    r"|disk I/O|requested and \d+ written|not enough space"
)
# Java starts the report of any bug with "Exception in thread".
_NO_THREADS = r"(?<!Exception in )thread|fork|temporarily unavailable|EAGAIN"
_NO_FILES = r"open files|E[MN]FILE|Error 2[34]"
_KILLED = r"signal 9\b|Killed|code (137|-9)"
_OUT_OF_TIME = rf"{_KILLED}|signal 24\b|code (152|-24)|CPU time limit"
_MORE_ROOM = "make room there, or set TMPDIR to another folder"


def stop(name: str, lack: str) -> RunFailed:
    return RunFailed(
        f"the run stops, as this machine may have made {name} fail: {lack}\n"
        "    That counts against nobody. If the run has a record, go on with --resume."
    )


def temporary_folder() -> str:
    """Return the folder in which a bot writes, if it has no scratch folder."""
    import tempfile  # late: its libraries would slow each fork of a fork server

    return os.environ.get("TMPDIR") or tempfile.gettempdir()


def check_not_full(name: str, folder: str) -> None:
    """Raise RunFailed if a small file cannot be written. Call it before the bot's files go."""
    import tempfile  # late, as above

    try:
        with tempfile.TemporaryFile(dir=folder) as file:
            file.write(bytes(1 << 14))
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            lack = f"nothing can be written in {folder} ({error.strerror}); {_MORE_ROOM}"
            raise stop(name, lack) from None


def check_allowance(name: str, said: str, allowed: Allowance, folders: Sequence[str]) -> None:
    """Raise RunFailed if the machine lacks something that a failed bot may have asked for.

    Call it once the bot has ended, so that what it took itself is free again. A bot that has `said`
    nothing may have asked for anything.
    """

    def may_lack(pattern: str) -> bool:
        return not said or bool(re.search(pattern, said, re.IGNORECASE))

    lacks = []
    if may_lack(_NO_ROOM):
        lacks += [_lack_of_room(folder, allowed) for folder in folders]
    if may_lack(_NO_FILES):
        lacks.append(_lack_of_open_files(allowed.open_files))
    if may_lack(NO_MEMORY):
        lacks.append(_lack_of_memory(allowed.memory))
    if may_lack(_NO_THREADS):
        lacks.append(_lack_of_threads(allowed.threads))
    for lack in filter(None, lacks):
        raise stop(name, lack)


def kills_for_memory() -> int:
    """Count the processes that Linux has killed for want of memory, since it started."""
    with suppress(FileNotFoundError, PermissionError):
        for count in re.findall(rb"\noom_kill (\d+)", Path("/proc/vmstat").read_bytes()):
            return int(count)
    return 0


def check_not_killed(name: str, said: str, kills_before: int) -> None:
    """Raise RunFailed if a bot was killed, and Linux has killed for memory since it started."""
    if re.search(_KILLED, said) and kills_for_memory() > kills_before:
        fix = "use fewer --jobs, or start a new record with a `memory` that there is to spare"
        raise stop(name, f"Linux ran out of memory, and killed a process; {fix}")


def check_processor_time(name: str, said: str) -> None:
    """Raise RunFailed if a bot was ended as by a limit on processor time that cardcli passed on."""
    if re.search(_OUT_OF_TIME, said) and limits.has_limit_on_processor_time():
        raise stop(name, "a process has a limit on its processor time; lift that (ulimit -t)")


def _lack_of_room(folder: str, allowed: Allowance) -> str:
    if not os.access(folder, os.W_OK):
        return ""
    total, _, free = shutil.disk_usage(folder)
    if total and free < allowed.disk:  # some disks do not tell their size
        wanted = size(allowed.disk)
        return f"{folder} has only {free >> 20} MB free, and it may write {wanted}; {_MORE_ROOM}"
    if sys.platform != "win32":
        disk = os.statvfs(folder)
        if disk.f_files and disk.f_favail < allowed.files:
            return f"{folder} has room for only {disk.f_favail:,} more files; {_MORE_ROOM}"
    if limits.largest_file() < BOT.disk:
        return f"a file cannot grow to {size(BOT.disk)}; raise that limit (ulimit -f)"
    return ""


def _lack_of_open_files(wanted: int) -> str:
    if limits.allow_open_files(wanted) < wanted:
        return f"a process cannot have {wanted} open files; raise that limit (ulimit -n)"
    try:
        os.close(os.open(os.devnull, os.O_RDONLY))
    except OSError as error:
        return f"no file can be opened ({error.strerror}); close some programs"
    return ""


def _lack_of_memory(wanted: int) -> str:
    try:
        mmap.mmap(-1, wanted, access=mmap.ACCESS_COPY).close()  # untouched, so it costs nothing
    except OSError:
        fix = "raise the limit (ulimit -v or -d), or start a new record with a lower `memory`"
        return f"a process cannot have {size(wanted)} of memory; {fix}"
    return ""


def _lack_of_threads(wanted: int) -> str:
    done = threading.Event()
    started = []
    try:
        for _ in range(wanted):
            thread = threading.Thread(target=done.wait)
            thread.start()
            started.append(thread)
    except RuntimeError:
        fix = "use fewer --jobs, or raise the limit (ulimit -u or -v, or a container's)"
        return f"only {len(started)} more processes or threads can start, not {wanted}; {fix}"
    finally:
        done.set()
        for thread in started:
            thread.join()
    return ""
