"""Reviewing many games on several processes, and handing them on in order."""

from collections import deque
from collections.abc import Generator, Iterable
from contextlib import ExitStack, suppress
from typing import IO, NamedTuple

from cardcli.engine.game import Game
from cardcli.errors import BadInput
from cardcli.process.child import Child, Launcher
from cardcli.process.commands import Module
from cardcli.process.messages import framed, has_message, read_messages, take_message, write_message
from cardcli.records.format import RecordedGame
from cardcli.review.decisions import Decision, decisions


class Task(NamedTuple):
    """One game to review: the arguments of `decisions`."""

    game: Game
    recorded: RecordedGame
    players: tuple[str, ...]
    effort: int


Reviewed = tuple[Task, list[Decision]]


def reviewed(tasks: Iterable[Task], jobs: int) -> Generator[Reviewed, None, None]:
    """Only a few games are in flight, so memory stays flat. Close it to end the processes."""
    if jobs == 1:
        yield from ((task, decisions(*task)) for task in tasks)
        return
    with ExitStack() as stack:
        stack.callback((launcher := Launcher()).close)
        workers: list[_Worker] = []
        flying: deque[tuple[_Worker, Task]] = deque()
        unreadable = None
        waiting = enumerate(tasks)
        while True:
            try:
                place, task = next(waiting)
            except StopIteration:
                break
            except BadInput as error:  # the games before it come first, as on one job
                unreadable = error
                break
            if place < jobs:
                workers.append(_Worker(launcher))
                stack.callback(workers[-1].end)
            (worker := workers[place % jobs]).send(task)
            flying.append((worker, task))
            if len(flying) == 3 * jobs:
                worker, task = flying.popleft()
                yield task, worker.result(task)
        for worker, task in flying:
            yield task, worker.result(task)
        if unreadable:
            raise unreadable


class _Worker:
    """A process that answers tasks in order. If it dies or cannot start, they are done here."""

    def __init__(self, launcher: Launcher) -> None:
        self.child: Child | None = None
        self.received = bytearray()
        with suppress(OSError):
            self.child = Child(launcher, Module(__name__, __name__))

    def send(self, task: Task) -> None:
        if self.child:
            self.child.send(framed(task))

    def result(self, task: Task) -> list[Decision]:
        while self.child:
            if has_message(self.received):
                reply: list[Decision] | BadInput = take_message(self.received)
                if isinstance(reply, BadInput):
                    raise reply
                return reply
            self.received += (output := self.child.receive(0.05))
            if not output and self.child.closed:
                self.end()
        return decisions(*task)

    def end(self) -> None:
        child, self.child = self.child, None
        if child:
            child.end()


def main(requests: IO[bytes], replies: IO[bytes]) -> None:
    """The worker's side."""
    for task in read_messages(requests):
        try:
            write_message(replies, decisions(*task))
        except BadInput as error:
            write_message(replies, error)
