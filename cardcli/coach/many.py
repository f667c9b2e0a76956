"""Reviewing many games on several processes, and handing them on in order."""

from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import Future
from contextlib import closing
from functools import partial
from typing import IO, NamedTuple

from cardcli.coach.decisions import Decision, decisions
from cardcli.engine.game import Game
from cardcli.errors import BadInput
from cardcli.process.commands import Module
from cardcli.process.pool import Pool, Reply, serve
from cardcli.records.format import RecordedGame
from cardcli.system import signals


class Task(NamedTuple):
    """One game to review: the arguments of `decisions`."""

    game: Game
    recorded: RecordedGame
    players: tuple[str, ...]
    effort: int
    labels: tuple[str, ...] = ()


Reviewed = tuple[Task, list[Decision]]


def reviewed(tasks: Iterable[Task], jobs: int) -> Generator[Reviewed, None, None]:
    """Only a few games are in flight, so memory stays flat. Close it to end the processes."""
    if jobs == 1:
        yield from ((task, decisions(*task)) for task in tasks)
        return
    flying: deque[tuple[Task, Future[Reply]]] = deque()

    def oldest() -> Reviewed:
        task, future = flying.popleft()
        return task, signals.result_of(future).value

    with closing(Pool(Module(__name__), None, jobs)) as pool:
        waiting = iter(tasks)
        unreadable = None
        while True:
            try:
                task = next(waiting)
            except StopIteration:
                break
            except BadInput as error:  # the games before it come first, as on one job
                unreadable = error
                break
            flying.append((task, pool.submit(partial(pool.call, "review", task))))
            if len(flying) == 3 * jobs:
                yield oldest()
        while flying:
            yield oldest()
        if unreadable:
            raise unreadable


class _Worker:
    def review(self, task: Task) -> list[Decision]:
        return decisions(*task)

    def close(self) -> None:
        """It has nothing to end."""


def main(requests: IO[bytes], replies: IO[bytes]) -> None:
    serve(requests, replies, lambda setup: _Worker())
