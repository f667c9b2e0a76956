"""On Linux and macOS, child processes are started through a fork server."""

import errno
import fcntl
import io
import json
import os
import select
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import IO

from cardcli.errors import RunFailed
from cardcli.process import fork_server
from cardcli.process.commands import ENVIRONMENT, Command, Confinement, Module, python_command
from cardcli.system import temporary

assert sys.platform != "win32"


class _Server:
    """This is our end of a fork server. Threads may share it."""

    def __init__(self, connection: socket.socket, pid: int) -> None:
        self.connection = connection
        self.pid = pid
        self.lock = threading.RLock()

    def ask(self, *request: object, fds: Sequence[int] = ()) -> int | None:
        """Send a request. Raise ConnectionError if the server has gone, or OSError if it failed."""
        with self.lock:
            line = json.dumps(request).encode() + b"\n"
            try:
                sent = socket.send_fds(self.connection, [line], fds)
                if sent < len(line):
                    self.connection.sendall(line[sent:])
                error, reply = json.loads(self.connection.recv(100))
            except (OSError, ValueError):
                self.close()
                raise ConnectionError from None
            except BaseException:  # after Ctrl-C, the next reply would answer this request
                self.close()
                raise
        if error:
            raise OSError(error, os.strerror(error))
        return None if reply is None else int(reply)

    def close(self) -> None:
        with self.lock, suppress(ChildProcessError):
            if self.connection.fileno() >= 0:
                with suppress(OSError):  # a fork of ours may hold a copy, so closing is not enough
                    self.connection.shutdown(socket.SHUT_RDWR)
                self.connection.close()
                os.waitpid(self.pid, 0)


class Process:
    """A Process is a running child, which leads a process group of its own."""

    def __init__(self, server: _Server, pid: int, kill_pipe: IO[bytes]) -> None:
        self.server = server
        self.pid = pid
        self.kill_pipe = kill_pipe
        self.code: int | None = None

    def poll(self) -> int | None:
        """Return its exit code, once it has ended."""
        if self.code is None:
            with suppress(ConnectionError):
                self.code = self.server.ask("poll", self.pid)
        return self.code

    def was_killed(self) -> bool:
        """Say whether SIGKILL has ended it, or has ended the fork server that started it."""
        return self.poll() == -signal.SIGKILL or self.server.connection.fileno() < 0

    def interrupt(self) -> None:
        self.send_signal(signal.SIGINT)

    def send_signal(self, number: int) -> None:
        if self.code is None:  # else its id may be another process's by now
            try:  # noqa: SIM105 - faster than `suppress`, at every move in the sandbox
                os.kill(self.pid, number)
            except OSError:
                pass

    def kill(self) -> None:
        if self.code is None:
            try:
                self.code = self.server.ask("kill", self.pid)
            except ConnectionError:
                fork_server.kill_group(self.pid)
        self.kill_pipe.close()


def _kill_when_closed(pipe: int, group: int) -> None:
    """Have Linux kill a process group when this pipe's other end closes.

    That needs no process of ours, so it holds even if they are all killed together.
    """
    if sys.platform == "linux":
        with suppress(OSError):  # the fork server still does its part
            fcntl.fcntl(pipe, fcntl.F_SETOWN, -group)
            fcntl.fcntl(pipe, fcntl.F_SETSIG, signal.SIGKILL)
            fcntl.fcntl(pipe, fcntl.F_SETFL, os.O_ASYNC)


class Launcher:
    """A Launcher starts children through a fork server, which it replaces if that is killed."""

    def __init__(
        self, folder: str | None = None, variables: Mapping[str, str] = os.environ
    ) -> None:
        self.folder = folder
        self.variables = variables
        self.temporary = ""
        self.closed = False
        self._lock = threading.Lock()
        self._server: _Server | None = None

    def start(
        self, what: Command | Module, fds: Sequence[int], confinement: Confinement | None
    ) -> Process:
        """`fds` are its input, output and errors; and for a Module, maybe its stdin."""
        theirs, ours = os.pipe()
        kill_pipe = io.FileIO(ours, "w")
        try:
            action = "run" if isinstance(what, Command) else "fork"
            server, pid = self._ask(action, *what, confinement, fds=[theirs, *fds])
            if not (confinement and confinement.is_alone):  # with the pipe it could kill itself
                _kill_when_closed(theirs, pid)
        except BaseException:
            kill_pipe.close()
            raise
        finally:
            os.close(theirs)
        return Process(server, pid, kill_pipe)

    def temporary_folder(self) -> str:
        """Return a folder that is removed after the last child has ended, even if we are killed."""
        if not self.temporary:
            self.temporary = temporary.make_root()
            self._ask("remove", self.temporary)
        return self.temporary

    def _ask(self, *request: object, fds: Sequence[int] = ()) -> tuple[_Server, int]:
        with self._lock:
            for _ in range(3):
                if self.closed:
                    raise RunFailed("the run was stopped")
                server = self._server or self._new_server()
                self._server = server
                with suppress(ConnectionError):
                    return server, server.ask(*request, fds=fds) or 0
                self._server = None
        raise OSError(errno.EAGAIN, "its helper process keeps ending")

    def _new_server(self) -> _Server:
        ours, theirs = socket.socketpair()
        with theirs:
            server = subprocess.Popen(
                python_command(fork_server.__name__),
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                cwd=self.folder,
                env={**self.variables, **ENVIRONMENT},
                start_new_session=True,  # away from Ctrl-C and Ctrl-Z
            )
        server.returncode = 0  # `_Server.close` waits for it
        return _Server(ours, server.pid)

    def fork_now(self, *private: IO[bytes]) -> None:
        """Fork the server from a Module's process, to save starting Python again.

        That process must have been told nothing yet.
        """
        ours, theirs = socket.socketpair()
        pid = os.fork()
        if pid == 0:
            os.setpgid(0, 0)
            ours.close()
            fork_server.serve(theirs, *private)
        theirs.close()
        self._server = _Server(ours, pid)

    def close(self) -> None:
        """Kill every child that is left."""
        with self._lock:
            self.closed = True
            if self._server:
                self._server.close()
            if os.path.isdir(self.temporary):  # that server was killed
                temporary.remove(self.temporary)


LARGEST_WRITE = 1 << 20
Poll = select.poll


def never_block(fd: int) -> None:
    os.set_blocking(fd, False)
