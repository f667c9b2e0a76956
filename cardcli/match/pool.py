"""Games on several workers at once, handed on in order."""

import threading
from collections import Counter, deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from queue import SimpleQueue

from cardcli.errors import Fault
from cardcli.game import Game
from cardcli.match.batch import Batch, Note, Venue
from cardcli.match.schedule import Match
from cardcli.match.supervisor import Supervisor
from cardcli.players.entry import Entry

_LARGEST_BATCH = 500
_HEAD_START = 0.1  # seconds for the first worker, which is all that a tiny match needs

Submit = Callable[[range], Callable[[], Batch]]  # starts some games; returns the way to await them


def in_order(
    numbers: range, submit: Submit, workers: Callable[[], int], batch_seconds: float = 0.15
) -> Iterator[Batch]:
    """A few batches a worker are in flight, never more, so memory is flat behind a slow reader."""
    flying: deque[tuple[range, Callable[[], Batch]]] = deque()
    size = 1
    while numbers or flying:
        while numbers and len(flying) < 4 * workers():
            count = min(size, len(numbers) // (2 * workers()) + 1)  # so that all finish together
            flying.append((numbers[:count], submit(numbers[:count])))
            numbers = numbers[count:]
        asked, result = flying.popleft()
        batch = result()
        played = len(batch.outcomes)
        fitting = int(played * batch_seconds / max(batch.seconds, 1e-6))
        size = max(1, min(fitting, 8 * played, _LARGEST_BATCH))
        if rest := asked[played:]:
            step = -(-len(rest) // workers())
            parts = [rest[start : start + step] for start in range(0, len(rest), step)]
            flying.extendleft(reversed([(part, submit(part)) for part in parts]))
        yield batch


class Pool(Venue):
    """A thread watches each worker, so that a blocked stdout never stalls the watching."""

    def __init__(self, game: Game, move_time: float | None, jobs: int) -> None:
        strikes: Counter[str] = Counter()
        self.supervisors = [Supervisor(game, move_time, strikes) for _ in range(jobs)]
        self.threads: list[threading.Thread] = []
        self.tasks: SimpleQueue[tuple[range, Future[Batch]] | None] = SimpleQueue()
        self.closing = threading.Event()

    def admit(self, entry: Entry) -> tuple[Fault | None, list[Note]]:
        return self.supervisors[0].admit(entry)

    def play(self, match: Match, numbers: range, recorded: bool) -> Iterator[Batch]:
        def serve(supervisor: Supervisor) -> None:
            if supervisor is not self.supervisors[0]:
                self.closing.wait(_HEAD_START)
            while (task := self.tasks.get()) and not self.closing.is_set():
                try:
                    task[1].set_result(supervisor.play(match, task[0], recorded))
                except Exception as error:
                    task[1].set_exception(error)

        def submit(games: range) -> Callable[[], Batch]:
            future: Future[Batch] = Future()
            self.tasks.put((games, future))
            return future.result

        for supervisor in self.supervisors[: len(numbers)]:
            self.threads.append(threading.Thread(target=serve, args=[supervisor], daemon=True))
            self.threads[-1].start()
        return in_order(numbers, submit, lambda: len(self.threads))

    def close(self) -> list[Note]:
        self.closing.set()
        for supervisor in self.supervisors:
            self.tasks.put(None)
            supervisor.stopping.set()
        for thread in self.threads:
            thread.join()
        return [note for supervisor in self.supervisors for note in supervisor.close()]
