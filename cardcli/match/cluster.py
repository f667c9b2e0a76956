"""Games on a Dask cluster: the client's side. `cluster_task` is the workers'."""

import inspect
import logging
import os
import pickle
import sys
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from time import monotonic
from typing import Any, cast

from cardcli import __version__
from cardcli.entries.entry import Entry
from cardcli.entries.fingerprint import game_digest
from cardcli.errors import BadInput, Fault, RunFailed, missing_extra
from cardcli.match import cluster_entry
from cardcli.match.backend import Backend, Batch, Note
from cardcli.match.cluster_task import Request, code_digest
from cardcli.match.schedule import Match
from cardcli.match.worker import WorkerSetup
from cardcli.match.worker_pool import WorkerPool, in_order
from cardcli.system import terminal
from cardcli.wording import brief

_CONNECT_SECONDS = 4
_MOST_RETRIES = 5
_MUTED = logging.CRITICAL + 1


def _task(function: str, request: bytes) -> Callable[[], bytes | str]:
    """Return a call of a function in `cluster_entry`, which any version of Python can unpickle."""
    given = {
        "source": inspect.getsource(cluster_entry),
        "arguments": (sys.version_info[:2], __version__, request),
    }
    return partial(eval, f"exec(source, globals()) or {function}(*arguments)", given)


@contextmanager
def _quiet() -> Iterator[None]:
    """We say what went wrong, so Dask need not. The caller gets its loggers back as they were."""
    names = ["tornado", "asyncio", *logging.root.manager.loggerDict]
    wanted = ("distributed", "tornado", "asyncio")
    loggers = [logging.getLogger(name) for name in names if name.partition(".")[0] in wanted]
    levels = {logger: logger.level for logger in loggers if logger.level != _MUTED}
    for logger in levels:
        logger.setLevel(_MUTED)
    warnings.filterwarnings("ignore", module="distributed")
    ours = warnings.filters[0]
    try:
        yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)
        # `catch_warnings` would also undo what the caller has set between two rows.
        with suppress(ValueError):
            cast(list[object], warnings.filters).remove(ours)


class Cluster(Backend):
    """Sends batches of games to a Dask scheduler."""

    def __init__(self, address: str, setup: WorkerSetup) -> None:
        self.address = address
        self.setup = setup
        self.local = WorkerPool(setup)  # bots are admitted here
        self.run_id = os.urandom(8).hex()
        self.owned = ExitStack()
        self.client: Any = None
        self.threads = 0
        self.counted_at = 0.0

    def admit(self, entry: Entry) -> tuple[Fault | None, list[Note]]:
        return self.local.admit(entry)

    def prepare(self, match: Match) -> None:
        """Connect, and have every worker that is there now check its files."""
        self.local.close()
        self._connect()
        contents = pickle.dumps((match, self.setup))
        game = match.game
        self.request = Request(
            self.run_id, code_digest(), game.name, game_digest(game), os.getcwd(), contents
        )
        replies = self.client.run(_task("run", self._request("check")))
        problems = [
            f"worker {at}: {reply}" for at, reply in replies.items() if isinstance(reply, str)
        ]
        if problems:
            raise BadInput("\n".join(problems))
        if not replies:
            terminal.say(
                f"Waiting for a worker to join; start one with `dask worker {self.address}`"
            )

    def _connect(self) -> None:
        try:
            import distributed
        except ImportError:
            raise missing_extra("--cluster", "cluster") from None
        dask: Any = distributed
        self.owned.enter_context(_quiet())
        where = self.address
        if where == "local":
            # Threads will do, as each only watches the process in which its bots play.
            where = self.owned.enter_context(
                dask.LocalCluster(
                    n_workers=self.setup.jobs,
                    threads_per_worker=1,
                    processes=False,
                    protocol="tcp://",
                    host="127.0.0.1",
                    dashboard_address="127.0.0.1:0",
                    scheduler_kwargs={"dashboard": False},
                    silence_logs=_MUTED,
                    memory_limit=0,
                )
            )
        try:
            self.client = dask.Client(where, timeout=_CONNECT_SECONDS, set_as_default=False)
        except Exception as error:  # what Dask raises depends on how the address is wrong
            raise BadInput(
                f"no Dask scheduler answers at {self.address} ({brief(str(error), 90)}); give the "
                "address that `dask scheduler` prints, such as tcp://HOST:8786, or `local`"
            ) from None
        self.owned.callback(self.client.close, timeout=2)

    def _request(self, method: str, *arguments: object) -> bytes:
        return pickle.dumps((method, self.request, arguments))

    def play(
        self, match: Match, numbers: Iterable[int], count: int, recorded: bool
    ) -> Generator[Batch, None, None]:
        def submit(games: list[int], retries: int = _MOST_RETRIES) -> Callable[[], Batch]:
            request = self._request("play", match.retired, games, recorded)
            try:
                future = self.client.submit(
                    _task("run_task", request),
                    key=f"games-{os.urandom(8).hex()}",
                    priority=-games[0],
                )
            except Exception:
                raise self._lost() from None

            def result() -> Batch:
                try:
                    reply = self._awaited(future)
                except RunFailed:
                    raise
                except Exception as error:  # Dask gave up on it, after its workers were killed
                    if not retries:
                        raise RunFailed(
                            f"the cluster cannot play: {brief(repr(error), 200)}"
                        ) from None
                    return submit(games, retries - 1)()
                if isinstance(reply, str):
                    raise RunFailed(reply)
                batch: Batch = pickle.loads(reply)
                return batch

            return result

        return in_order(numbers, count, submit, self._threads, 0.4)

    def _awaited(self, future: Any) -> Any:
        while self.client.status == "running":
            with suppress(TimeoutError):
                return future.result(timeout=1)
        raise self._lost()

    def _threads(self) -> int:
        if monotonic() > self.counted_at + 2:  # workers come and go
            try:
                self.threads = sum(self.client.nthreads().values())
                self.counted_at = monotonic()
            except Exception:
                raise self._lost() from None
        return max(self.threads, 1)

    def _lost(self) -> RunFailed:
        return RunFailed(f"the scheduler at {self.address} was lost")

    def close(self) -> list[Note]:
        self.local.close()
        if self.client and self.client.status == "running":
            with suppress(Exception):  # a worker that misses this tidies up when it has been idle
                self.client.run(_task("run", self._request("close")))
        with suppress(Exception):
            self.owned.close()
        return []
