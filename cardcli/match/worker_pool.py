"""Playing games on several workers at once, and handing them on in order."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Future
from functools import partial
from itertools import islice
from math import ceil
from weakref import WeakSet

from cardcli.engine.plug_in import imports_for
from cardcli.entries.entry import Entry
from cardcli.errors import Fault, RunFailed
from cardcli.match import worker
from cardcli.match.backend import LARGEST_BATCH, Backend, Batch, Note
from cardcli.match.schedule import Match
from cardcli.match.trial import TrialGame
from cardcli.match.worker import WorkerSetup
from cardcli.process.commands import Module
from cardcli.process.pool import Pool, Reply, WorkerDied
from cardcli.system import signals

# Starts some games, and returns the way to await them.
Submit = Callable[[list[int]], Callable[[], Batch]]


def in_order(
    numbers: Iterable[int], count: int, submit: Submit, workers: Callable[[], int], seconds: float
) -> Generator[Batch, None, None]:
    """Yield the games in batches that take about these `seconds` to play.

    Only a few batches are under way at once, so memory stays flat.
    """
    under_way: deque[tuple[list[int], Callable[[], Batch]]] = deque()
    size = 1
    waiting = iter(numbers)
    while True:
        while len(under_way) < 4 * workers():
            most = size
            if count > 0:  # Batches shrink near the end, so that the workers finish together.
                most = min(size, count // (2 * workers()) + 1)
            games = list(islice(waiting, most))
            if not games:
                break
            under_way.append((games, submit(games)))
            count -= len(games)
        if not under_way:
            return
        asked, wait_for_batch = under_way.popleft()
        batch = wait_for_batch()
        played = len(batch.outcomes)
        fitting = int(played * seconds / max(batch.seconds, 1e-6))
        size = max(1, min(fitting, 8 * played, LARGEST_BATCH))
        handed_back = [(part, submit(part)) for part in _shared_out(asked[played:], workers)]
        under_way.extendleft(reversed(handed_back))
        yield batch


def _shared_out(games: list[int], workers: Callable[[], int]) -> list[list[int]]:
    if not games:
        return []
    step = ceil(len(games) / workers())
    return [games[start : start + step] for start in range(0, len(games), step)]


class WorkerPool(Backend):
    """Plays games by workers on this machine. Threads may share it."""

    def __init__(self, setup: WorkerSetup, folder: str | None = None) -> None:
        self.setup = setup
        module = Module(worker.__name__, *imports_for(setup.game))
        self.pool = Pool(module, setup, setup.jobs, folder)
        if (setup.restrictions.sandbox or setup.builds) and not setup.temporary:
            # A worker may be killed, so it cannot be the one that tidies up.
            self.setup = setup._replace(temporary=self.pool.launcher.temporary_folder())
            self.pool.setup = self.setup

    def admit(self, entry: Entry) -> tuple[Fault | None, list[Note]]:
        (fault, notes), printed = self._call("admit", entry)
        return fault, notes + _stray(0, printed)

    def play_batch(self, match: Match, numbers: Sequence[int], recorded: bool) -> Batch:
        """Play the first of these games, and as many more as a worker plays in one go."""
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

    def try_out(
        self, match: Match, numbers: Sequence[int], seconds: float
    ) -> "Future[list[TrialGame]]":
        """Have one worker time some of these games, for about so many `seconds`."""
        return self.pool.submit(lambda: self._call("try_out", numbers, seconds, match=match).value)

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
    """Make a note of what a bot in a worker's own process wrote without `print`."""
    if not printed:
        return []
    return [Note(number, "in-process", printed)]
