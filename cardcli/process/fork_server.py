"""The process that starts and ends children for a Launcher, where the system has `fork`.

It has no threads, no bot and no seed, so a copy of it is a clean and quick start for a bot. When
its connection closes, which even `kill -9` of its owner does, it kills all that it has started.
"""

import ctypes
import gc
import json
import os
import resource
import select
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
_RLIMIT_LOCKS = 10
_COLLECT_EVERY = 200  # milliseconds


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
    if sys.platform == "linux":
        # A descendant whose parent ends becomes our child, and so cannot get away.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    running: set[int] = set()
    while request := _receive(connection, running):
        (action, *details) = json.loads(request[0])
        fds = request[1]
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


def _receive(connection: socket.socket, running: set[int]) -> tuple[bytes, list[int]] | None:
    waiting = select.poll()
    waiting.register(connection, select.POLLIN)
    _collect_orphans(running)
    while not waiting.poll(_COLLECT_EVERY):
        _collect_orphans(running)
    line = b""
    fds = list[int]()
    with suppress(OSError):
        while (part := socket.recv_fds(connection, 1 << 16, 5))[0]:
            line += part[0]
            fds += part[1]
            if line.endswith(b"\n"):
                return line, fds
    return None


def _run(words: list[str], folder: str, fds: list[int]) -> int:
    kill_pipe, stdin, stdout, stderr = fds
    process = subprocess.Popen(
        words,
        stdin=stdin,
        stdout=stdout,
        stderr=stderr,
        pass_fds=[kill_pipe],
        cwd=folder,
        process_group=0,
        preexec_fn=_mark,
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
    _mark()
    _kill_pipe, requests, replies, errors, *terminal = fds
    os.set_inheritable(requests, False)
    os.set_inheritable(replies, False)
    os.dup2(errors, 1)
    os.dup2(errors, 2)
    os.close(errors)
    if terminal:
        os.dup2(terminal[0], 0)
        os.close(terminal[0])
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


def _mark() -> None:
    """Put a child's id in a limit that Linux no longer uses. All its descendants inherit that."""
    if sys.platform == "linux":
        with suppress(OSError, ValueError):
            resource.setrlimit(_RLIMIT_LOCKS, (os.getpid(), resource.getrlimit(_RLIMIT_LOCKS)[1]))


def _comes_from(pid: int, running: set[int]) -> bool:
    with suppress(OSError):
        if os.getpgid(pid) in running:
            return True
        if sys.platform == "linux":
            return resource.prlimit(pid, _RLIMIT_LOCKS)[0] in running
    return False


def _orphans(running: set[int]) -> list[int]:
    return [pid for pid in _all_pids() - running if _parent_of(pid) == os.getpid()]


def _collect_orphans(running: set[int]) -> None:
    """Those that have ended would stay as zombies."""
    if sys.platform == "linux":
        with suppress(ChildProcessError):
            if os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOHANG | os.WNOWAIT):
                for pid in _orphans(running):
                    os.waitpid(pid, os.WNOHANG)


def _kill_orphans(running: set[int]) -> None:
    """A child that is still running keeps its own."""
    while orphans := [pid for pid in _orphans(running) if not _comes_from(pid, running)]:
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
