"""A bot in the sandbox may make these system calls. Any other fails with EPERM."""

import errno
import fcntl
import mmap
import os
import resource
import signal
import socket
import sys
import termios
from collections.abc import Iterator
from typing import NamedTuple

assert sys.platform == "linux"

OWN_PID = 0x7A5B_3C1D  # no process has this id; each puts its own in its place
_INT = 0xFFFF_FFFF
_POINTER = 0xFFFF_FFFF_FFFF_FFFF

# Landlock decides which files the calls with a path can open, make or remove.
_FREE = """
    read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek close
    dup dup2 dup3 pipe pipe2 sendfile copy_file_range ftruncate fsync fdatasync fadvise64
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2
    readlink readlinkat getdents getdents64 getcwd chdir fchdir
    creat rename renameat renameat2 unlink unlinkat rmdir
    brk munmap mremap mprotect madvise msync membarrier
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait
    epoll_pwait2 eventfd eventfd2 timerfd_create timerfd_settime timerfd_gettime
    sendto recvfrom shutdown getsockname getpeername getsockopt
    futex set_robust_list set_tid_address rseq arch_prctl sched_yield sched_getaffinity getcpu
    sched_getparam sched_getscheduler sched_get_priority_min sched_get_priority_max
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait
    sigaltstack restart_syscall pause alarm getitimer setitimer
    nanosleep gettimeofday time times getrusage getrlimit getrandom uname sysinfo
    getpid gettid getppid getpgrp getuid geteuid getgid getegid getresuid getresgid getgroups
    execve wait4 waitid exit exit_group
"""

_SETS_ATTRIBUTES = """
    chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat utime utimes futimesat utimensat
"""

_CLONE_A_THREAD = 0x0001_0F00  # THREAD, VM, FS, FILES and SIGHAND
_CLONE_OPTIONS = 0x017C_0000  # SYSVSEM, SETTLS, DETACHED and the three for a thread's id
_CLONE_VFORK = 0x4100  # with VM
_MAP_GROWSDOWN = 0x100
_CLOSE_RANGE_UNSHARE = 2
_PR_SET_NAME, _PR_GET_NAME = 15, 16


class Argument(NamedTuple):
    """This condition holds if the bits of `mask` in the argument at `place` equal `value`."""

    place: int
    value: int
    mask: int = _INT


class Given(NamedTuple):
    """This condition holds if the pointer at `place` is not null."""

    place: int


class Rule(NamedTuple):
    """A call whose conditions all hold is made; or with an `error`, it only returns that."""

    call: str
    conditions: tuple[Argument | Given, ...] = ()
    error: int | None = None


def rules(building: bool) -> Iterator[Rule]:
    if building:
        yield from _for_a_build()
    yield from map(Rule, _FREE.split())
    yield from _files()
    yield from _memory()
    yield from _processes()
    yield from _limits()
    yield from _signals()
    # A filter cannot see the first two's flags. This error makes a library use the older call.
    for call in "clone3", "openat2", "io_uring_setup":
        yield Rule(call, error=errno.ENOSYS)
    yield Rule("socket", error=errno.ENETUNREACH)
    # asyncio needs a pair. A stream, unlike a datagram socket, can reach only its other end.
    yield _allow("socketpair", Argument(0, socket.AF_UNIX), Argument(1, socket.SOCK_STREAM, 0xF))


def _allow(call: str, *conditions: Argument) -> Rule:
    return Rule(call, conditions)


def _for_a_build() -> Iterator[Rule]:
    yield from map(Rule, ("fork", "vfork", "link", "linkat", "symlink", "symlinkat"))
    yield _allow("clone", Argument(0, signal.SIGCHLD, _INT & ~(_CLONE_OPTIONS | _CLONE_VFORK)))
    yield _allow("socketpair", Argument(0, socket.AF_UNIX), Argument(1, socket.SOCK_SEQPACKET, 0xF))
    # Landlock does not guard these, but compilers need them. So they succeed and do nothing.
    for call in _SETS_ATTRIBUTES.split():
        yield Rule(call, error=0)
    # `cp -p` and `install` do without extended attributes on a disk that has none.
    for verb in "get", "set", "list", "remove":
        for call in f"{verb}xattr", f"l{verb}xattr", f"f{verb}xattr":
            yield Rule(call, error=errno.EOPNOTSUPP)
    for call in "setresuid", "setresgid":  # `make` has each child take the ids that it has
        yield Rule(call, error=0)


def _files() -> Iterator[Rule]:
    # Before ABI 3, O_TRUNC empties a file that is opened only to read, or for neither use.
    # A file made with O_TMPFILE would not show in the scratch folder.
    mask = os.O_ACCMODE | os.O_TRUNC | (os.O_TMPFILE & ~os.O_DIRECTORY)
    for flags in (
        os.O_RDONLY,
        os.O_WRONLY,
        os.O_RDWR,
        os.O_WRONLY | os.O_TRUNC,
        os.O_RDWR | os.O_TRUNC,
    ):
        yield _allow("open", Argument(1, flags, mask))
        yield _allow("openat", Argument(2, flags, mask))
    # Its folders must stay open to their owner, who measures and removes them.
    yield _allow("mkdir", Argument(1, 0o700, 0o700))
    yield _allow("mkdirat", Argument(2, 0o700, 0o700))
    yield _allow("umask", Argument(0, 0, 0o700))
    yield _allow("close_range", Argument(2, 0, _CLOSE_RANGE_UNSHARE))
    # F_SETOWN and its ioctl are left out: they would send signals to another process.
    for command in "DUPFD", "DUPFD_CLOEXEC", "GETFD", "SETFD", "GETFL", "SETFL", "GETLK":
        yield _allow("fcntl", Argument(1, getattr(fcntl, f"F_{command}")))
    for command in "TCGETS", "TIOCGWINSZ", "FIONREAD", "FIONBIO", "FIOCLEX", "FIONCLEX":
        yield _allow("ioctl", Argument(1, getattr(termios, command)))
    # It would fill a disk faster than that is measured. On this error the C library writes instead.
    yield Rule("fallocate", error=errno.EOPNOTSUPP)
    # Another bot could see a lock. SQLite needs locks, so they succeed without being taken.
    yield Rule("flock", error=0)
    for lock in fcntl.F_SETLK, fcntl.F_SETLKW:
        yield Rule("fcntl", (Argument(1, lock),), error=0)


def _memory() -> Iterator[Rule]:
    """RLIMIT_DATA counts neither shared anonymous memory nor a stack."""
    yield _allow("mmap", Argument(3, 0, mmap.MAP_SHARED | _MAP_GROWSDOWN))
    yield _allow("mmap", Argument(3, 0, mmap.MAP_ANONYMOUS | _MAP_GROWSDOWN))


def _processes() -> Iterator[Rule]:
    yield _allow("clone", Argument(0, _CLONE_A_THREAD, _INT & ~_CLONE_OPTIONS))
    for option in _PR_SET_NAME, _PR_GET_NAME:
        yield _allow("prctl", Argument(0, option))
    for call in "getpgid", "getsid":
        yield _allow(call, Argument(0, 0))
    # OpenMP aborts if this fails. It succeeds and does nothing, so no other process is moved.
    yield Rule("sched_setaffinity", error=0)
    # A clock's id is negative if it counts processor time, and then holds a pid or a thread's id.
    common = Argument(0, 0, 1 << 31)
    own_thread = Argument(0, 4, 4)
    own_process = Argument(0, _INT & ~7, _INT & ~7)
    for call in "clock_gettime", "clock_getres", "clock_nanosleep":
        for clock in common, own_thread, own_process:
            yield _allow(call, clock)


def _limits() -> Iterator[Rule]:
    """A bot may lower its own limits. That on processor time would send SIGKILL, so it stays."""
    own = Argument(0, 0)
    for bit in 1, 2, 4, 8:  # any limit but RLIMIT_CPU, which is 0
        yield _allow("setrlimit", Argument(0, bit, bit))
        yield _allow("prlimit64", own, Argument(1, bit, bit))
    on_time = Argument(1, resource.RLIMIT_CPU)
    yield _allow("prlimit64", own, on_time, Argument(2, 0, _POINTER))
    yield Rule("prlimit64", (own, on_time, Given(2)), error=0)
    yield Rule("setrlimit", (Argument(0, resource.RLIMIT_CPU),), error=0)


def _signals() -> Iterator[Rule]:
    """A bot may signal only itself, and with neither SIGCONT nor SIGKILL.

    With SIGCONT, from here or from `timer_create`, it could run out of turn. With SIGKILL it could
    pass its own end off as the machine's doing.
    """
    for value, mask in _patterns_without({signal.SIGCONT, signal.SIGKILL}):
        yield _allow("kill", Argument(0, OWN_PID), Argument(1, value, mask))
        yield _allow("tkill", Argument(0, OWN_PID), Argument(1, value, mask))
        yield _allow("tgkill", Argument(0, OWN_PID), Argument(2, value, mask))


def _patterns_without(blocked: set[int]) -> Iterator[tuple[int, int]]:
    """Yield values and masks that together fit every number below 128 but the blocked ones."""
    for bit in range(7):
        mask = (2 << bit) - 1
        endings = {number & mask for number in blocked}
        for ending in sorted(endings):
            if ending ^ 1 << bit not in endings:
                yield ending ^ 1 << bit, mask
