"""This runs `cardcli` in a fork of an interpreter that has already imported it.

Starting Python and importing the package costs far more than most commands do, and a match pays
twice: for the command, and for the fork server from which its workers come. So two interpreters
stay warm, one for each. Run as a script, this file is either of them.

A fork has its own folder, environment, streams and exit code. It shares what Python settles as it
starts: the hash seed, the locale and the `PYTHON...` variables. The fork server is also no child of
its command, and does not inherit its limits. A test of any of those must start Python afresh.
"""

import atexit
import gc
import json
import os
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module

from cardcli.process import commands, fork_server, posix


class WarmPython:
    """A WarmPython is an interpreter that makes one fork of itself for each request."""

    def __init__(self, role, env, options="-P"):
        self.lock = threading.Lock()
        self.connection, theirs = socket.socketpair()
        self.replies = self.connection.makefile("rb")
        with theirs:
            # Its streams are pipes, as those of each command will be.
            self.process = subprocess.Popen(
                [sys.executable, options, __file__, role, str(theirs.fileno())],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                pass_fds=[theirs.fileno()],
                cwd="/",
                env=env,
            )
        assert self.replies.readline(), self.process.stderr.read().decode()

    def fork(self, streams, cwd, env, words=()):
        """Start a fork with these three streams, and return its id."""
        request = {"words": words, "cwd": os.path.abspath(cwd), "env": env}
        with self.lock:
            socket.send_fds(self.connection, [b"!"], streams)
            self.connection.sendall(json.dumps(request).encode() + b"\n")
            return int(self.replies.readline())

    def run(self, words, typed, cwd, env, timeout):
        """Run a command to its end, and return what `subprocess.run` would."""
        their_stdin, stdin = os.pipe()
        stdout, their_stdout = os.pipe()
        stderr, their_stderr = os.pipe()
        theirs = [their_stdin, their_stdout, their_stderr]
        pid = self.fork(theirs, cwd, env, words)
        for fd in theirs:
            os.close(fd)
        with ThreadPoolExecutor(4) as threads:
            threads.submit(_write_all, stdin, typed)
            printed = threads.submit(_read_all, stdout)
            said = threads.submit(_read_all, stderr)
            ending = threads.submit(self.replies.readline)
            try:
                code = int(ending.result(timeout))
            finally:
                if not ending.done():
                    os.kill(pid, signal.SIGKILL)
        return subprocess.CompletedProcess(words, code, printed.result(), said.result())

    def close(self):
        self.replies.close()
        self.connection.close()
        self.process.communicate()


def _write_all(fd, data):
    with suppress(BrokenPipeError), open(fd, "wb") as pipe:  # a command need not read its input
        pipe.write(data)


def _read_all(fd):
    with open(fd, "rb") as pipe:
        return pipe.read()


def _serve(connection, work, after_fork):
    """Fork for each request. The fork calls `work`, and this process `after_fork` with its id."""
    gc.freeze()  # so that a fork's collector does not copy every page
    connection.sendall(b"ready\n")
    while True:
        mark, streams, _, _ = socket.recv_fds(connection, 1, 3)
        if not mark:
            return
        with connection.makefile("rb") as requests:
            request = json.loads(requests.readline())
        pid = os.fork()
        if pid == 0:
            connection.close()
            _settle(streams, **request)
            work()
            sys.exit()
        for fd in streams:
            os.close(fd)
        connection.sendall(b"%d\n" % pid)
        after_fork(pid)


def _settle(streams, words, cwd, env):
    for number, fd in enumerate(streams):
        os.dup2(fd, number)
        os.close(fd)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = ["cardcli", *words]


def _serve_commands(connection):
    from cardcli.cli import COMMANDS, main

    def run_command():
        sys.path.insert(0, os.getcwd())  # as `python -m` does
        try:
            main()
        except SystemExit as ending:
            if isinstance(ending.code, int):
                _exit_quickly(ending.code)
            raise

    def reply_with_exit_code(pid):
        _, status = os.waitpid(pid, 0)
        connection.sendall(b"%d\n" % os.waitstatus_to_exitcode(status))

    for name in COMMANDS:
        import_module(f"cardcli.cli.{name}")
    fork_servers = WarmPython("fork servers", os.environ | commands.ENVIRONMENT, "-Pu")
    _take_fork_servers_from(fork_servers)
    _serve(connection, run_command, reply_with_exit_code)
    fork_servers.close()


def _exit_quickly(code):
    """End as Python does, but without the cost of freeing every module."""
    threading._shutdown()
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code)


def _take_fork_servers_from(warm):
    start_afresh = posix.Launcher._new_server

    def new_server(launcher):
        if launcher.variables is not os.environ:  # the sandbox's must never have seen ours
            return start_afresh(launcher)
        ours, theirs = socket.socketpair()
        with theirs:
            env = os.environ | commands.ENVIRONMENT
            pid = warm.fork([theirs.fileno(), 2, 2], launcher.folder or ".", env)
        return posix._Server(ours, pid)

    posix.Launcher._new_server = new_server


def _serve_fork_servers(connection):
    def run_fork_server():
        os.setsid()
        commands.run(fork_server.__name__)

    def collect_those_that_ended(pid):
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass

    for name in "cardcli.match.worker", "cardcli.games.koltsina.game":
        import_module(name)
    _serve(connection, run_fork_server, collect_those_that_ended)


if __name__ == "__main__":
    role, fd = sys.argv[1:]
    roles = {"commands": _serve_commands, "fork servers": _serve_fork_servers}
    roles[role](socket.socket(fileno=int(fd)))
