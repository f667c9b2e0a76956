"""The process that starts and ends children for a Launcher, where the system has `fork`.

It has no threads, no bot and no seed, so a copy of it is a clean and quick start for a bot. When
its connection closes, which even `kill -9` of its owner does, it kills all that it has started.
"""

import ctypes
import gc
import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from importlib import import_module
from typing import IO

assert sys.platform != "win32"

_STOP_SIGNALS = signal.SIGHUP, signal.SIGINT, signal.SIGTERM
_PR_SET_CHILD_SUBREAPER = 36
_libc = ctypes.CDLL(None)


def main(requests: IO[bytes], replies: IO[bytes]) -> None:
    replies.close()
    serve(socket.socket(fileno=os.dup(requests.fileno())), requests)


def serve(connection: socket.socket, *unwanted: IO[bytes]) -> None:
    """Answer requests until the connection closes. No child may inherit the `unwanted` files."""
    for file in unwanted:
        file.close()
    for number in _STOP_SIGNALS:
        signal.signal(number, lambda *_: None)  # it must live to clean up
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    _adopt_orphans()
    running: set[int] = set()
    while request := _receive(connection):
        (action, *details), fds = json.loads(request[0]), request[1]
        reply = None
        try:
            if action == "run":
                running.add(reply := _run(details[0], details[1], fds))
            elif action == "fork":
                running.add(reply := _fork(details, fds, connection))
            elif details[0] in running:
                reply = _end(details[0], running, only_if_over=action == "poll")
            answer = [0, reply]
        except OSError as error:
            answer = [error.errno or -1, None]
        for fd in fds:
            os.close(fd)
        with suppress(OSError):
            connection.sendall(json.dumps(answer).encode())
    for pid in running:
        kill_group(pid)
    for pid in running:
        os.waitpid(pid, 0)
    _kill_orphans(set())
    os._exit(0)


def _receive(connection: socket.socket) -> tuple[bytes, list[int]] | None:
    line, fds = b"", list[int]()
    with suppress(OSError):
        while (part := socket.recv_fds(connection, 1 << 16, 4))[0]:
            line, fds = line + part[0], fds + part[1]
            if line.endswith(b"\n"):
                return line, fds
    return None


def _run(words: list[str], folder: str, fds: list[int]) -> int:
    process = subprocess.Popen(
        words, 0, None, fds[0], fds[1], fds[2], _adopt_orphans, cwd=folder, process_group=0
    )
    process.returncode = 0  # or `subprocess` would collect the exit code before we do
    return process.pid


def _fork(modules: list[str], fds: list[int], connection: socket.socket) -> int:
    """The child calls `main` of the first module. The others are imported here, once for all."""
    main, *_ = map(import_module, modules)
    gc.freeze()  # so that the child's collector does not copy every page
    if pid := os.fork():
        with suppress(OSError):
            os.setpgid(pid, pid)
        return pid
    connection.close()
    for number in _STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    _adopt_orphans()
    requests, replies, errors, *terminal = fds
    os.set_inheritable(requests, False)
    os.set_inheritable(replies, False)
    for fd, targets in (errors, [1, 2]), *((each, [0]) for each in terminal):
        for target in targets:
            os.dup2(fd, target)
        os.close(fd)
    try:
        main.main(open(requests, "rb"), open(replies, "wb", 0))  # noqa: SIM115
    except OSError as error:  # it must not reach the server's loop
        sys.exit(str(error))
    sys.exit()


def _end(pid: int, running: set[int], only_if_over: bool) -> int | None:
    """Kill a child and all that it started. Returns its exit code."""
    if not only_if_over:
        kill_group(pid)
    over, status = os.waitpid(pid, os.WNOHANG if only_if_over else 0)
    if not over:
        return None
    kill_group(pid)
    running.remove(pid)
    _kill_orphans(running)
    return os.waitstatus_to_exitcode(status)


def kill_group(pid: int) -> None:
    with suppress(OSError):
        os.killpg(pid, signal.SIGKILL)
    with suppress(OSError):  # in case it has left its group
        os.kill(pid, signal.SIGKILL)


def _adopt_orphans() -> None:
    """On Linux, a descendant whose parent ends becomes our child, and so cannot get away.

    Each child does this too, so an orphan reaches the server only when that child has ended.
    """
    if sys.platform == "linux":
        _libc.prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def _kill_orphans(running: set[int]) -> None:
    while orphans := [pid for pid in _all_pids() - running if _parent_of(pid) == os.getpid()]:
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
