"""Each worker process of a pool holds one object, and calls its methods when it is asked to.

Both sides run cardcli's own code, so their messages are pickled.
"""

import pickle
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any, NamedTuple

from cardcli.errors import BadInput, RunFailed
from cardcli.process.child import Child, Launcher
from cardcli.process.commands import Module
from cardcli.system.limits import USE_LESS

_MOST_DEATHS = 5  # of workers, over one request


class Reply(NamedTuple):
    """A Reply holds what a method returned, and what its process has written on stderr."""

    value: Any
    printed: str


class WorkerDied(RunFailed):
    """A worker has died. `how` says how it ended, with its last words."""

    def __init__(self, how: str) -> None:
        fix = "check that this machine has memory and processes to spare"
        super().__init__(f"each new worker {how}; {fix}")
        self.how = how


class Pool:
    """A Pool starts workers as they are needed. Threads may share it."""

    def __init__(self, module: Module, setup: object, jobs: int, folder: str | None = None) -> None:
        """The `main` of the `module` calls `serve`, which makes its object from `setup`."""
        self.module = module
        self.setup = setup
        self.jobs = jobs
        self.launcher = Launcher(folder)
        self.idle: deque[tuple[Child, object]] = deque()  # each with what it was last given to hold
        self.tasks: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()
        self.threads: list[threading.Thread] = []
        self.closing = False

    def call(self, method: str, *arguments: object, holding: object = None) -> Reply:
        """Ask any worker. One that is killed from outside is replaced, so nothing is lost.

        `holding` is something large that many calls need. It goes to a worker's `hold` only once.
        """
        deaths = 0
        while True:
            try:
                child, held = self.idle.pop()
            except IndexError:
                child = self._start()
                held = None
            try:
                if holding is not None and holding is not held:
                    self._ask(child, "hold", holding)
                    held = holding
                reply = Reply(self._ask(child, method, *arguments), child.printed.take())
            except BaseException as error:  # also Ctrl-C: a worker that is still busy is of no use
                child.end()
                deaths += 1
                if not isinstance(error, WorkerDied) or deaths == _MOST_DEATHS:
                    raise
            else:
                self.idle.append((child, held))
                return reply

    def submit(self, task: Callable[[], Any]) -> "Future[Any]":
        """Run a task that uses `call`, on one of at most `jobs` threads."""
        # Daemons, unlike an executor's threads, let a script that stops reading end at once.
        if len(self.threads) < self.jobs:
            thread = threading.Thread(target=self._do_tasks, daemon=True)
            try:
                thread.start()
            except RuntimeError:
                raise RunFailed(f"cardcli cannot start a thread; {USE_LESS}") from None
            self.threads.append(thread)
        future: Future[Any] = Future()
        self.tasks.put((task, future))
        return future

    def _do_tasks(self) -> None:
        for task, future in iter(self.tasks.get, None):
            if self.closing:
                return
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(task())
                except Exception as error:
                    future.set_exception(error)

    def _start(self) -> Child:
        try:
            child = Child(self.launcher, self.module)
        except OSError as error:
            raise RunFailed(
                f"cardcli cannot start a worker: {error.strerror}; {USE_LESS}"
            ) from None
        child.send(_framed(self.setup))
        return child

    def _ask(self, child: Child, method: str, *arguments: object) -> Any:
        child.send(_framed((method, arguments)))
        data = bytearray()
        while len(data) < 8 + int.from_bytes(data[:8]):
            output = child.receive(0.05)
            data += output
            if self.closing and method != "close":
                raise RunFailed("the run was stopped")
            if not output and (child.closed or child.process.poll() is not None):
                how = child.how_it_ended()
                last_words = child.printed.take().splitlines()[-1:]
                raise WorkerDied(": ".join([how, *last_words]))
        reply = pickle.loads(data[8:])
        if isinstance(reply, Exception):
            raise reply
        return reply

    def close(self, grace: float = 0) -> list[Any]:
        """Return what each idle worker's `close` returns. It then has `grace` seconds to quit."""
        self.closing = True
        replies = []
        try:
            for _ in self.threads:
                self.tasks.put(None)
            for thread in self.threads:
                thread.join()
            while self.idle:
                child, _ = self.idle.pop()
                with suppress(WorkerDied):
                    replies.append(self._ask(child, "close"))
                child.end(grace)
        finally:
            self.launcher.close()
        return replies


def serve(requests: IO[bytes], replies: IO[bytes], make_worker: Callable[[Any], object]) -> None:
    """In a worker, make the object from the first message, and then answer calls of it."""
    worker = None
    while True:
        length = int.from_bytes(requests.read(8))
        data = requests.read(length)
        if not data:
            return
        if worker is None:
            worker = make_worker(pickle.loads(data))
            continue
        method, arguments = pickle.loads(data)
        try:
            reply = _framed(getattr(worker, method)(*arguments))
        except (BadInput, RunFailed) as error:
            reply = _framed(error)
        except OSError as error:
            reply = _framed(RunFailed(f"{error.filename or 'a worker failed'}: {error.strerror}"))
        while reply:
            reply = reply[replies.write(reply) :]


def _framed(message: object) -> bytes:
    """Pickle a message, and put its length before it in eight bytes."""
    data = pickle.dumps(message)
    return len(data).to_bytes(8) + data
