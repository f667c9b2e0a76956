"""Games on several workers at once, handed on in order."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any

from cardcli.entries.entry import Entry
from cardcli.errors import Fault, RunFailed
from cardcli.match import worker
from cardcli.match.playing import Backend, Batch, Note
from cardcli.match.schedule import Match
from cardcli.match.worker import WorkerSetup
from cardcli.process.child import Child, Launcher
from cardcli.process.commands import Module
from cardcli.process.messages import framed, has_message, take_message
from cardcli.system import signals

_LARGEST_BATCH = 500
_MOST_DEATHS = 5  # of workers, over one request

Submit = Callable[
    [list[int]], Callable[[], Batch]
]  # starts some games; returns the way to await them


def in_order(
    numbers: Iterable[int], count: int, submit: Submit, workers: Callable[[], int], seconds: float
) -> Generator[Batch, None, None]:
    """Batches of about these `seconds`. Only a few are in flight, so memory stays flat."""
    flying: deque[tuple[list[int], Callable[[], Batch]]] = deque()
    size, waiting = 1, iter(numbers)
    while True:
        while len(flying) < 4 * workers():
            share = count // (2 * workers()) + 1 if count > 0 else size  # to finish together
            if not (games := list(islice(waiting, min(size, share)))):
                break
            flying.append((games, submit(games)))
            count -= len(games)
        if not flying:
            return
        asked, result = flying.popleft()
        batch = result()
        played = len(batch.outcomes)
        fitting = int(played * seconds / max(batch.seconds, 1e-6))
        size = max(1, min(fitting, 8 * played, _LARGEST_BATCH))
        if rest := asked[played:]:
            step = -(-len(rest) // workers())
            parts = [rest[start : start + step] for start in range(0, len(rest), step)]
            flying.extendleft(reversed([(part, submit(part)) for part in parts]))
        yield batch


class _WorkerDied(Exception):
    """Says how it ended, and its last words."""


class WorkerPool(Backend):
    """Workers on this machine, started as they are needed. Threads may share them."""

    def __init__(self, setup: WorkerSetup, folder: str | None = None) -> None:
        self.setup, self.launcher = setup, Launcher(folder)
        self.idle: deque[tuple[Child, Match | None]] = deque()  # each with the match that it has
        self.tasks: SimpleQueue[tuple[list[int], Match, bool, Future[Batch]] | None] = SimpleQueue()
        self.threads: list[threading.Thread] = []
        self.closing = False

    def admit(self, entry: Entry) -> tuple[Fault | None, list[Note]]:
        verdict: tuple[Fault | None, list[Note]] = self._ask_any(None, "admit", entry)
        return verdict

    def play_batch(self, match: Match, numbers: Sequence[int], recorded: bool) -> Batch:
        """The first of these games, and as many more as a worker plays in one go."""
        batch: Batch = self._ask_any(match, "play", numbers, recorded)
        return batch

    def play(
        self, match: Match, numbers: Iterable[int], count: int, recorded: bool
    ) -> Generator[Batch, None, None]:
        def submit(games: list[int]) -> Callable[[], Batch]:
            future: Future[Batch] = Future()
            self.tasks.put((games, match, recorded, future))
            return partial(signals.result_of, future)

        # Daemons, unlike an executor's threads, let a script that stops reading end at once.
        while len(self.threads) < min(self.setup.jobs, count):
            self.threads.append(threading.Thread(target=self._do_tasks, daemon=True))
            self.threads[-1].start()
        try:
            yield from in_order(numbers, count, submit, lambda: len(self.threads), 0.15)
        finally:  # games that have not begun are no longer wanted
            with suppress(Empty):
                while not self.closing:
                    self.tasks.get_nowait()

    def _do_tasks(self) -> None:
        while (task := self.tasks.get()) and not self.closing:
            numbers, match, recorded, future = task
            try:
                future.set_result(self.play_batch(match, numbers, recorded))
            except Exception as error:
                future.set_exception(error)

    def _ask_any(self, match: Match | None, method: str, *arguments: object) -> Any:
        """A worker that is killed from outside is replaced, so that nobody loses a game."""
        for _ in range(_MOST_DEATHS):
            try:
                child, held = self.idle.pop()
            except IndexError:
                child, held = self._start(), None
            try:
                if match and match is not held:
                    self._ask(child, "take", held := match)
                reply = self._ask(child, method, *arguments)
            except _WorkerDied as error:
                child.end()
                death = str(error)
            except BaseException:  # also Ctrl-C: a worker in the middle of a game is of no use
                child.end()
                raise
            else:
                self.idle.append((child, held))
                return reply
        if self.setup.in_process:
            raise RunFailed(
                f"the process that the bots share {death}. Run again without --in-process: "
                "then only the bot that does this forfeits"
            )
        raise RunFailed(f"each new worker {death}; check that this machine has memory to spare")

    def _start(self) -> Child:
        try:
            child = Child(self.launcher, Module(worker.__name__, type(self.setup.game).__module__))
        except OSError as error:
            raise RunFailed(
                f"cardcli cannot start a worker: {error.strerror}; "
                "use fewer --jobs, or raise this system's limit (ulimit)"
            ) from None
        child.send(framed(self.setup))
        return child

    def _ask(self, child: Child, method: str, *arguments: object) -> Any:
        child.send(framed((method, arguments)))
        data = bytearray()
        while not has_message(data):
            data += (output := child.receive(0.05))
            if self.closing and method != "close":
                raise RunFailed("the run was stopped")
            if not output and (child.closed or child.process.poll() is not None):
                how, last_words = child.how_it_ended(), child.printed.take().splitlines()[-1:]
                raise _WorkerDied(": ".join([how, *last_words]))
        if isinstance(reply := take_message(data), Exception):
            raise reply
        if isinstance(reply, Batch) and child.printed.size:  # not through `print`
            reply.notes.append(Note(reply.outcomes[0].number, "in-process", child.printed.take()))
        return reply

    def close(self) -> list[Note]:
        """An idle worker lets its bots quit in their own way."""
        self.closing, notes = True, []
        try:
            for _ in self.threads:
                self.tasks.put(None)
            for thread in self.threads:
                thread.join()
            while self.idle:
                child, _ = self.idle.pop()
                with suppress(_WorkerDied):
                    notes += self._ask(child, "close")
                child.end(0.2 if self.setup.in_process else 0)  # for open files to be flushed
        finally:
            self.launcher.close()
        return notes
