"""Reviews games on several processes, hands them on in order, and shows the progress."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing, contextmanager
from functools import partial
from typing import IO, NamedTuple

from cardcli.coach.decisions import Decision, decisions
from cardcli.engine.game import Game
from cardcli.errors import BadInput
from cardcli.process.commands import Module
from cardcli.process.pool import Pool, Reply, serve
from cardcli.records.format import RecordedGame
from cardcli.system import signals
from cardcli.system.progress import progress


class Task(NamedTuple):
    """A Task is one game to review. It holds the arguments of `decisions`."""

    game: Game
    recorded: RecordedGame
    players: tuple[str, ...]
    effort: int
    labels: tuple[str, ...] = ()


Reviewed = tuple[Task, list[Decision]]


@contextmanager
def reviewing(tasks: Iterable[Task], jobs: int, count: int = 0) -> Iterator[Iterator[Reviewed]]:
    """Give each task with its decisions, in order. The processes end with the block.

    A progress bar counts up to `count` games, unless that is 0.
    """
    with closing(_reviewed(tasks, jobs)) as reviews, progress(count, count > 0) as advance:

        def counted() -> Iterator[Reviewed]:
            for review in reviews:
                yield review
                advance(1)

        yield counted()


def _reviewed(tasks: Iterable[Task], jobs: int) -> Generator[Reviewed, None, None]:
    """Only a few games are sent ahead to the processes, so memory stays flat."""
    if jobs == 1:
        for task in tasks:
            yield task, decisions(*task)
        return
    sent: deque[tuple[Task, Future[Reply]]] = deque()

    def oldest() -> Reviewed:
        task, future = sent.popleft()
        return task, signals.result_of(future).value

    with closing(Pool(Module(__name__), None, jobs)) as pool:
        waiting = iter(tasks)
        unreadable = None
        while True:
            try:
                task = next(waiting)
            except StopIteration:
                break
            except BadInput as error:  # The games before it come first, as they do on one job.
                unreadable = error
                break
            sent.append((task, pool.submit(partial(pool.call, "review", task))))
            if len(sent) == 3 * jobs:
                yield oldest()
        while sent:
            yield oldest()
        if unreadable:
            raise unreadable


class _Worker:
    """A _Worker answers the pool's calls, in a process of its own."""

    def review(self, task: Task) -> list[Decision]:
        return decisions(*task)

    def close(self) -> None:
        """It has nothing to end."""


def main(requests: IO[bytes], replies: IO[bytes]) -> None:
    serve(requests, replies, lambda setup: _Worker())
