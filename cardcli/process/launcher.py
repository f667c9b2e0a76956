"""Starting child processes so that they, and all they start, end when this process does."""

import errno
import json
import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import IO, NamedTuple

from cardcli.errors import RunFailed

_ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONIOENCODING": "utf-8"}


class Command(NamedTuple):
    """A program to run in a folder."""

    words: Sequence[str]
    folder: str


class Module(NamedTuple):
    """A module of cardcli's whose `main(requests, replies)` is to run, and one that it needs."""

    name: str
    needs: str


def _python(module: str) -> list[str]:
    """A command that runs a Module of this very cardcli, whatever folder it starts in."""
    home = str(Path(__file__).parents[2])
    code = f"import sys; sys.path.insert(0, {home!r}); import cardcli; del sys.path[0]"
    return [sys.executable, "-Puc", f"{code}; import {__name__} as it; it.run({module!r})"]


def run(module: str) -> None:
    """Take stdin and stdout for the module, so that a bot here can neither read nor write them."""
    requests, replies = open(os.dup(0), "rb"), open(os.dup(1), "wb", 0)  # noqa: SIM115
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    import_module(module).main(requests, replies)


if sys.platform == "win32":

    class Process:
        """A running child."""

        def __init__(self, popen: "subprocess.Popen[bytes]") -> None:
            self.popen, self.poll = popen, popen.poll

        def interrupt(self) -> None:
            """It shares our console, so it has had the Ctrl-C."""

        def kill(self) -> None:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(self.popen.pid)], stdout=-3)

    class Launcher:
        """Starts each child as a new process, since there is no `fork`."""

        def __init__(self, folder: str | None = None) -> None:
            self.folder = folder

        def start(self, what: Command | Module, fds: Sequence[int]) -> Process:
            words, folder = what if isinstance(what, Command) else (_python(what.name), self.folder)
            environment = os.environ | _ENVIRONMENT
            return Process(subprocess.Popen(words, 0, None, *fds[:3], cwd=folder, env=environment))

        def fork_now(self, *private: IO[bytes]) -> None:
            pass

        def close(self) -> None:
            pass

else:
    from cardcli.process import fork_server

    class _Server:
        """Our end of a fork server. Threads may share it."""

        def __init__(self, connection: socket.socket, pid: int) -> None:
            self.connection, self.pid, self.lock = connection, pid, threading.RLock()

        def ask(self, *request: object, fds: Sequence[int] = ()) -> int | None:
            """Raises ConnectionError if the server has gone, and OSError if it failed."""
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
                    self.connection.close()
                    os.waitpid(self.pid, 0)

    class Process:
        """A running child, which leads a process group of its own."""

        def __init__(self, server: _Server, pid: int) -> None:
            self.server, self.pid = server, pid
            self.code: int | None = None

        def poll(self) -> int | None:
            """Its exit code, once it has ended."""
            if self.code is None:
                with suppress(ConnectionError):
                    self.code = self.server.ask("poll", self.pid)
            return self.code

        def interrupt(self) -> None:
            with suppress(OSError):
                os.kill(self.pid, signal.SIGINT)

        def kill(self) -> None:
            if self.code is None:
                try:
                    self.code = self.server.ask("kill", self.pid)
                except ConnectionError:
                    fork_server.kill_group(self.pid)

    class Launcher:
        """Starts children through a fork server, which it starts again if that is killed."""

        def __init__(self, folder: str | None = None) -> None:
            self.folder, self.closed, self._lock = folder, False, threading.Lock()
            self._server: _Server | None = None

        def start(self, what: Command | Module, fds: Sequence[int]) -> Process:
            """`fds` are its input, output and errors; and for a Module, maybe its stdin."""
            action = "run" if isinstance(what, Command) else "fork"
            with self._lock:
                for _ in range(3):
                    if self.closed:
                        raise RunFailed("the run was stopped")
                    server = self._server = self._server or self._new_server()
                    with suppress(ConnectionError):
                        return Process(server, server.ask(action, *what, fds=fds) or 0)
                    self._server = None
            raise OSError(errno.EAGAIN, "its helper process keeps ending")

        def _new_server(self) -> _Server:
            ours, theirs = socket.socketpair()
            with theirs:
                server = subprocess.Popen(
                    _python(fork_server.__name__),
                    stdin=theirs.fileno(),
                    stdout=subprocess.DEVNULL,
                    cwd=self.folder,
                    env=os.environ | _ENVIRONMENT,
                    start_new_session=True,  # away from Ctrl-C and Ctrl-Z
                )
            server.returncode = 0  # `_Server.close` waits for it
            return _Server(ours, server.pid)

        def fork_now(self, *private: IO[bytes]) -> None:
            """Save starting Python again: for a Module's process that has been told nothing yet."""
            ours, theirs = socket.socketpair()
            if not (pid := os.fork()):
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
