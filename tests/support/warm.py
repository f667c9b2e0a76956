"""Runs `cardcli` in a fork of an interpreter that has already imported it.

Starting Python and importing the package costs far more than most commands do. A fork has its own
folder, environment, streams and exit code. It shares what Python settles as it starts: the hash
seed, the locale and the `PYTHON...` variables. A test of those must start Python afresh.

`WarmPython` is the tests' end. Run as a script, this file is the interpreter at the other end.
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


class WarmPython:
    """A WarmPython runs one command at a time, each in a new fork."""

    def __init__(self, env):
        self.connection, theirs = socket.socketpair()
        self.replies = self.connection.makefile("rb")
        with theirs:
            # Its streams are pipes, as those of each fork will be.
            self.process = subprocess.Popen(
                [sys.executable, "-P", __file__, str(theirs.fileno())],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                pass_fds=[theirs.fileno()],
                cwd="/",
                env=env,
            )
        assert self.replies.readline(), self.process.stderr.read().decode()

    def run(self, words, typed, cwd, env, timeout):
        """Run the command to its end, and return what `subprocess.run` would."""
        their_stdin, stdin = os.pipe()
        stdout, their_stdout = os.pipe()
        stderr, their_stderr = os.pipe()
        theirs = [their_stdin, their_stdout, their_stderr]
        request = {"words": words, "cwd": os.path.abspath(cwd), "env": env}
        socket.send_fds(self.connection, [b"!"], theirs)
        self.connection.sendall(json.dumps(request).encode() + b"\n")
        for fd in theirs:
            os.close(fd)
        pid = int(self.replies.readline())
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


def _serve(connection):
    """Fork for each request, and reply with the fork's id and then with its exit code."""
    from cardcli.cli import COMMANDS

    for name in COMMANDS:
        import_module(f"cardcli.cli.{name}")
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
            _be_the_command(streams, **request)
        for fd in streams:
            os.close(fd)
        connection.sendall(b"%d\n" % pid)
        _, status = os.waitpid(pid, 0)
        connection.sendall(b"%d\n" % os.waitstatus_to_exitcode(status))


def _be_the_command(streams, words, cwd, env):
    from cardcli.cli import main

    for number, fd in enumerate(streams):
        os.dup2(fd, number)
        os.close(fd)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    sys.path.insert(0, cwd)  # as `python -m` does
    sys.argv = ["cardcli", *words]
    try:
        main()
    except SystemExit as ending:
        if not isinstance(ending.code, int):
            raise
        # End as Python does, but without the cost of freeing every module.
        threading._shutdown()
        atexit._run_exitfuncs()
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(ending.code)
    sys.exit()


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])))
