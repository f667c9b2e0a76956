"""Games on several workers at once, handed on in order."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Future
from functools import partial
from itertools import islice
from weakref import WeakSet

from cardcli.entries.entry import Entry
from cardcli.errors import Fault, RunFailed
from cardcli.match import worker
from cardcli.match.playing import Backend, Batch, Note
from cardcli.match.schedule import Match
from cardcli.match.worker import WorkerSetup
from cardcli.process.commands import Module
from cardcli.process.pool import Pool, Reply, WorkerDied
from cardcli.system import signals

_LARGEST_BATCH = 500

# Starts some games, and returns the way to await them.
Submit = Callable[[list[int]], Callable[[], Batch]]


def in_order(
    numbers: Iterable[int], count: int, submit: Submit, workers: Callable[[], int], seconds: float
) -> Generator[Batch, None, None]:
    """Batches of about these `seconds`. Only a few are in flight, so memory stays flat."""
    flying: deque[tuple[list[int], Callable[[], Batch]]] = deque()
    size = 1
    waiting = iter(numbers)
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


class WorkerPool(Backend):
    """Workers on this machine. Threads may share them."""

    def __init__(self, setup: WorkerSetup, folder: str | None = None) -> None:
        self.setup = setup
        module = Module(worker.__name__, [type(setup.game).__module__])
        self.pool = Pool(module, setup, setup.jobs, folder)
        if (setup.restrictions.sandbox or setup.builds) and not setup.temporary:
            # A worker may be killed, so it cannot be the one that tidies up.
            self.setup = setup._replace(temporary=self.pool.launcher.temporary_folder())
            self.pool.setup = self.setup

    def admit(self, entry: Entry) -> tuple[Fault | None, list[Note]]:
        (fault, notes), printed = self._call("admit", entry)
        return fault, notes + _stray(0, printed)

    def play_batch(self, match: Match, numbers: Sequence[int], recorded: bool) -> Batch:
        """The first of these games, and as many more as a worker plays in one go."""
        reply = self._call("play", numbers, recorded, match=match)
        batch: Batch = reply.value
        batch.notes += _stray(numbers[0], reply.printed)
        return batch

    def play(
        self, match: Match, numbers: Iterable[int], count: int, recorded: bool
    ) -> Generator[Batch, None, None]:
        futures: WeakSet[Future[Batch]] = WeakSet()

        def submit(games: list[int]) -> Callable[[], Batch]:
            future = self.pool.submit(partial(self.play_batch, match, games, recorded))
            futures.add(future)
            return partial(signals.result_of, future)

        try:
            yield from in_order(numbers, count, submit, lambda: min(self.setup.jobs, count), 0.15)
        finally:
            for future in list(futures):  # games that have not begun are no longer wanted
                future.cancel()

    def _call(self, method: str, *arguments: object, match: Match | None = None) -> Reply:
        try:
            return self.pool.call(method, *arguments, holding=match)
        except WorkerDied as death:
            if not self.setup.in_process:
                raise
            raise RunFailed(
                f"the process that the bots share {death.how}. Run again without --in-process: "
                "then only the bot that does this forfeits"
            ) from None

    def close(self) -> list[Note]:
        """An idle worker lets its bots quit in their own way."""
        grace = 0.2 if self.setup.in_process else 0  # for their open files to be flushed
        return [note for notes in self.pool.close(grace) for note in notes]


def _stray(number: int, printed: str) -> list[Note]:
    """What a bot in a worker's own process wrote without `print`."""
    return [Note(number, "in-process", printed)] if printed else []
