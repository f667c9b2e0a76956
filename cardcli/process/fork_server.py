"""A fork server starts and ends children for a Launcher, where the system has `fork`.

It has no threads, no bot and no seed, so a copy of it is a clean and quick start for a bot. When
its connection closes, which even `kill -9` of its owner does, it kills all that it has started.
"""

import errno
import gc
import json
import os
import resource
import select
import signal
import socket
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import IO, Any

from cardcli.process import orphans
from cardcli.process.commands import Confinement
from cardcli.system import limits, temporary

assert sys.platform != "win32"

_STOP_SIGNALS = signal.SIGHUP, signal.SIGINT, signal.SIGTERM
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
    orphans.adopt()
    limits.allow_open_files(limits.OPEN_FILES_OF_A_BOT)
    server = _Server(connection)
    for line, fds in iter(server.receive, None):
        try:
            answer = [0, server.act(json.loads(line), fds)]
        except OSError as error:
            answer = [error.errno or -1, None]
        except subprocess.SubprocessError:  # it could not be confined, so it was not run
            answer = [errno.ENOMEM, None]
        for fd in fds:
            os.close(fd)
        with suppress(OSError):
            connection.sendall(json.dumps(answer).encode())
    server.clean_up()
    os._exit(0)


class _Server:
    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection
        self.waiting = select.poll()
        self.waiting.register(connection, select.POLLIN)
        self.running: set[int] = set()
        self.may_have_orphans = False  # looking for them is slow, and a sandboxed bot makes none
        self.temporary = ""

    def receive(self) -> tuple[bytes, list[int]] | None:
        """Wait for a request and its files. Return None when the connection has closed."""
        while True:
            if self.may_have_orphans:
                orphans.collect(self.running)
            if self.waiting.poll(_COLLECT_EVERY):
                break
        line = b""
        fds: list[int] = []
        while not line.endswith(b"\n"):
            try:
                data, more_fds, _, _ = socket.recv_fds(self.connection, 1 << 16, 5)
            except OSError:
                return None
            if not data:
                return None
            line += data
            fds += more_fds
        return line, fds

    def act(self, request: list[Any], fds: list[int]) -> int | None:
        match request:
            case ("run" | "fork", *_) if len(fds) < 4:  # we had no room to receive them
                raise OSError(errno.EMFILE, os.strerror(errno.EMFILE))
            case "run", words, folder, confinement:
                pid = _run(words, folder, self._first_step(confinement), fds)
                self.running.add(pid)
                return pid
            case "fork", name, needs, folders, confinement:
                sys.path[:0] = [folder for folder in folders if folder not in sys.path]
                first_step = self._first_step(confinement)
                pid = _fork([name, *needs], first_step, fds, self.connection)
                self.running.add(pid)
                return pid
            case ("poll" | "kill" as action, pid) if pid in self.running:
                return self._end(pid, only_if_over=action == "poll")
            case "remove", folder:
                self.temporary = folder
        return None

    def _first_step(self, fields: list[Any] | None) -> Callable[[], None]:
        """Return what a child does before anything else. `fields` are those of a Confinement."""
        confinement = Confinement(*fields or ())
        if not confinement.is_alone:
            self.may_have_orphans = True
        if confinement.module:
            sandbox = import_module(confinement.module)
            sandbox.prepare(confinement)
            return partial(sandbox.enter, confinement)

        def mark_and_limit() -> None:
            orphans.mark()
            if confinement.memory:
                limits.lower(resource.RLIMIT_DATA, confinement.memory)

        return mark_and_limit

    def _end(self, pid: int, only_if_over: bool) -> int | None:
        """Kill a child and all that it started. Return its exit code."""
        if not only_if_over:
            kill_group(pid)
        over, status = os.waitpid(pid, os.WNOHANG if only_if_over else 0)
        if not over:
            return None
        kill_group(pid)
        self.running.remove(pid)
        if self.may_have_orphans:
            orphans.kill(self.running)
        return os.waitstatus_to_exitcode(status)

    def clean_up(self) -> None:
        for pid in self.running:
            kill_group(pid)
        for pid in self.running:
            os.waitpid(pid, 0)
        orphans.kill(set())
        if self.temporary:
            temporary.remove(self.temporary)


def _run(words: list[str], folder: str, first_step: Callable[[], None], fds: list[int]) -> int:
    kill_pipe, stdin, stdout, stderr = fds
    process = subprocess.Popen(
        words,
        stdin=stdin,
        stdout=stdout,
        stderr=stderr,
        pass_fds=[kill_pipe],
        cwd=folder,
        process_group=0,
        preexec_fn=first_step,
    )
    process.returncode = 0  # or `subprocess` would collect the exit code before we do
    return process.pid


def _fork(
    modules: list[str], first_step: Callable[[], None], fds: list[int], connection: socket.socket
) -> int:
    """The child calls `main` of the first module. The others are imported here, once for all."""
    with suppress(Exception):  # The child tries again, and has somewhere to report an error.
        for name in modules:
            import_module(name)
    gc.freeze()  # so that the child's collector does not copy every page
    pid = os.fork()
    if pid:
        with suppress(OSError):
            os.setpgid(pid, pid)
        return pid
    connection.close()
    for number in _STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.default_int_handler)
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
        first_step()
        imported = [import_module(name) for name in modules]
        imported[0].main(open(requests, "rb"), open(replies, "wb", 0))  # noqa: SIM115
    except OSError as error:  # it must not reach the server's loop
        sys.exit(str(error))
    sys.exit()


def kill_group(pid: int) -> None:
    with suppress(OSError):
        os.killpg(pid, signal.SIGKILL)
    with suppress(OSError):  # in case it has left its group
        os.kill(pid, signal.SIGKILL)
