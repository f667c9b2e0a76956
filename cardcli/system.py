"""All that differs between operating systems: child processes, locks and signals."""

import errno
import os
import select
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import IO, Any

EXHAUSTED = (errno.EMFILE, errno.ENFILE, errno.ENOMEM, errno.EAGAIN)  # never a bot's doing


def usable_cores() -> int:
    if sys.platform == "linux":
        cores = len(os.sched_getaffinity(0))
        with suppress(OSError, ValueError):  # a container's quota, unless it is "max"
            quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
            cores = min(cores, -(-quota // period))
        return cores
    return os.cpu_count() or 1


def python_running(module: str, *arguments: str) -> list[str]:
    """A command that calls `module.main()` from this very cardcli, whatever folder it runs in."""
    home = str(Path(__file__).parent.parent)
    code = f"import sys; sys.path.insert(0, {home!r}); import cardcli; del sys.path[0]"
    return [sys.executable, "-Puc", f"{code}; from {module} import main; main()", *arguments]


def private_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Take over stdin and stdout, so that a bot in this process can neither read nor write them."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return pipes


class Child:
    """A process and all that it starts. They end together, at the latest when this process does."""

    def __init__(self, words: Sequence[str], cwd: str | None, stderr: Any = subprocess.PIPE):
        self._mark = f"CARDCLI_{os.urandom(6).hex()}"
        env = os.environ | {self._mark: "1", "PYTHONHASHSEED": "0", "PYTHONIOENCODING": "utf-8"}
        pipe, self._guard = subprocess.PIPE, None
        if sys.platform != "win32":
            # Its own group keeps it from Ctrl-C. The guard ends the group even after `kill -9`.
            self._guard = subprocess.Popen(
                ["/bin/sh", "-c", "trap '' HUP INT TERM; read line; kill -s KILL 0"],
                stdin=_lifeline(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.STDOUT,
                process_group=0,
            )
        apart: dict[str, Any] = (
            {"process_group": self._guard.pid} if self._guard else {"creationflags": 0x200}
        )
        try:
            self.process = subprocess.Popen(
                words, 0, None, pipe, pipe, stderr, cwd=cwd, env=env, **apart
            )
        except BaseException:
            if self._guard:
                self._guard.kill()
                self._guard.wait()
            raise
        pipes = self.process.stdin, self.process.stdout, self.process.stderr
        self._pipes = [each for each in pipes if each]
        self.input, self.output, *self._errors = (each.fileno() for each in self._pipes)
        self.unsent = b""
        self.closed = ""  # "input" or "output", once the child has closed it
        self._open = [self.output, *self._errors]
        if sys.platform == "win32":
            _winapi.SetNamedPipeHandleState(msvcrt.get_osfhandle(self.input), 1, None, None)
        else:
            os.set_blocking(self.input, False)
            self._poll = select.poll()
            for fd in self._open:
                self._poll.register(fd, select.POLLIN)

    def send(self, data: bytes) -> None:
        """Never blocks. What the child has no room for yet waits in `unsent`."""
        self.unsent += data
        try:
            self.unsent = self.unsent[os.write(self.input, self.unsent) :]
        except OSError as error:
            if error.errno not in (errno.EAGAIN, errno.ENOSPC):
                self.unsent, self.closed = b"", "input"

    def receive(self, timeout: float) -> tuple[bytes, bytes]:
        """What has come on its stdout and its stderr, waiting at most `timeout` for any."""
        if self.unsent:
            self.send(b"")
            timeout = min(timeout, 0.001)
        output = errors = b""
        for fd in self._readable(timeout):
            data = os.read(fd, 1 << 16)
            if fd == self.output:
                output = data
            else:
                errors = data
            if not data:
                self._open.remove(fd)
                if sys.platform != "win32":
                    self._poll.unregister(fd)
                if fd == self.output:
                    self.closed = "output"
        return output, errors

    def _readable(self, timeout: float) -> list[int]:
        if sys.platform == "win32":
            ready = [fd for fd in self._open if _would_not_block(fd)]
            time.sleep(0 if ready else min(timeout, 0.001))
        else:
            ready = [fd for fd, _ in self._poll.poll(timeout * 1000)]
        return ready

    def hang_up(self) -> None:
        self.unsent = b""
        self._pipes[0].close()

    def end(self, grace: float = 0) -> None:
        """Close its input, give it `grace` seconds to quit, then kill what is left."""
        self.hang_up()
        try:
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(grace)
        finally:
            self.kill()
            self.process.wait()
            if self._guard:
                self._guard.wait()
            for pipe in self._pipes:
                pipe.close()

    def kill(self) -> None:
        if sys.platform == "win32":
            tree = ["taskkill", "/F", "/T", "/PID", str(self.process.pid)]
            subprocess.run(tree, capture_output=True)
        elif self._guard and self._guard.returncode is None:
            with suppress(OSError):
                os.killpg(self._guard.pid, signal.SIGKILL)
            _kill_marked(self._mark)
        self.process.kill()


@cache
def _lifeline() -> int:
    """A pipe that nobody writes to, and that closes when this process ends, however it does."""
    return os.pipe()[0]


def _kill_marked(mark: str) -> None:
    """On Linux, descendants that left their process group still carry the mark that we set."""
    with suppress(OSError):
        for pid in filter(str.isdigit, os.listdir("/proc")):
            with suppress(OSError), open(f"/proc/{pid}/environ", "rb") as environment:
                if mark.encode() in environment.read():
                    os.kill(int(pid), signal.SIGKILL)


def lock(fd: int) -> bool:
    """Claim an open file until it is closed. False if another process has it."""
    try:
        if sys.platform == "win32":
            os.lseek(fd, 1 << 30, os.SEEK_SET)  # far from the start, since readers are barred too
            msvcrt.locking(fd, msvcrt.LK_NBLCK, 1)
        else:
            fcntl.flock(fd, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        return error.errno not in (errno.EAGAIN, errno.EACCES)  # some disks have no locks
    return True


def allow_open_files(wanted: int) -> int:
    """Raise this process's limit towards `wanted`, and return how many of those it may have."""
    if sys.platform == "win32":
        return wanted
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if 0 <= soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
    return wanted


def interrupt_typing() -> None:
    """From another thread, make the main one leave `input` as Ctrl-C would."""
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGINT)
    else:
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)


def on_resume(action: Callable[[], None]) -> None:
    """Call `action` whenever this process goes on after being suspended."""
    if sys.platform != "win32":
        signal.signal(signal.SIGCONT, lambda *_: action())


@contextmanager
def surviving_ctrl_z(redraw: Callable[[], None]) -> Iterator[None]:
    """Python's readline does not set the terminal up again after `fg`, so this does."""
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        yield
        return

    def suspend(*_: object) -> None:
        editing = termios.tcgetattr(0)
        signal.signal(signal.SIGTSTP, signal.SIG_DFL)
        signal.raise_signal(signal.SIGTSTP)
        signal.signal(signal.SIGTSTP, suspend)
        termios.tcsetattr(0, termios.TCSANOW, editing)
        redraw()

    before = signal.signal(signal.SIGTSTP, suspend)
    try:
        yield
    finally:
        signal.signal(signal.SIGTSTP, before)


class TimeUp(BaseException):
    """Not a TimeoutError, which any handler of OSError in the block would swallow."""


@contextmanager
def alarm(seconds: float | None) -> Iterator[None]:
    """Raise TimeUp in a block that takes too long: on Windows, only when it is over."""
    if seconds is None:
        yield
    elif sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        started = time.monotonic()
        yield
        if time.monotonic() - started > seconds:
            raise TimeUp
    else:
        ticks = iter(range(round(seconds / 0.05)))

        def tick(*_: object) -> None:  # counting ticks leaves out time spent suspended
            if next(ticks, None) is None:
                signal.setitimer(signal.ITIMER_REAL, 0)
                raise TimeUp

        before = signal.signal(signal.SIGALRM, tick)
        signal.setitimer(signal.ITIMER_REAL, 0.05, 0.05)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, before)


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Put off a first Ctrl-C until the block is over, so that it leaves no half-written row."""
    pressed = []

    def note(*_: object) -> None:
        pressed.append(signal.signal(signal.SIGINT, before))

    before = signal.signal(signal.SIGINT, note)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
        if pressed and before != signal.SIG_IGN:
            raise KeyboardInterrupt


if sys.platform == "win32":
    import _winapi
    import msvcrt

    def _would_not_block(fd: int) -> bool:
        try:
            return bool(_winapi.PeekNamedPipe(msvcrt.get_osfhandle(fd))[0])
        except OSError:  # closed, which a read will tell
            return True

else:
    import fcntl
    import resource
    import termios
