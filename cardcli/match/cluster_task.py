"""What a task does inside a Dask worker. It hands its games to a worker of cardcli's own."""

import os
import pickle
import threading
from collections import deque
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from time import monotonic, sleep
from typing import NamedTuple

from cardcli import games
from cardcli.entries.entry import FILE, Entry
from cardcli.entries.fingerprint import game_digest, with_fingerprints
from cardcli.entries.sources import read_with_neighbours
from cardcli.errors import BadInput, RunFailed
from cardcli.match.backend import Batch
from cardcli.match.sandbox_checks import require_system
from cardcli.match.schedule import Match
from cardcli.match.worker_pool import WorkerPool
from cardcli.system import limits

_IDLE_SECONDS = 15  # after which the run's client is taken to be gone


class Request(NamedTuple):
    """A request goes with every task, so that a Dask worker can join late."""

    run_id: str
    code: str
    game: str
    game_code: str
    folder: str
    match_and_setup: bytes


def code_digest() -> str:
    package = Path(__file__).parent.parent
    sources = sorted(
        file.read_text(encoding="utf-8")
        for file in package.rglob("*")
        if file.suffix in (".py", ".json")
    )
    return sha256("".join(sources).encode()).hexdigest()


class _Run:
    """One run's match and workers, kept between its tasks."""

    def __init__(self, request: Request) -> None:
        if request.code != code_digest():
            raise BadInput(
                "its cardcli has the same version number but different code; reinstall it"
            )
        if request.game_code != game_digest(games.find_recorded(request.game)()):
            raise BadInput(f"its game `{request.game}` has different code; reinstall that package")
        self.match, setup = pickle.loads(request.match_and_setup)
        for entry in self.match.everyone:
            _check_files(entry, self.match)
        require_system(self.match.restrictions, self.match.everyone, self.match.game)
        folder = request.folder if os.path.isdir(request.folder) else None
        self.workers = WorkerPool(setup._replace(jobs=limits.usable_cores()), folder)
        self.tasks: set[int] = set()  # by thread
        self.used = monotonic()

    def play(self, retired: frozenset[str], numbers: list[int], recorded: bool) -> Batch:
        match = self.match  # Another task's thread may replace it.
        if match.retired != retired:
            match = replace(match, retired=retired)
            self.match = match
        return self.workers.play_batch(match, numbers, recorded)


def _check_files(entry: Entry, match: Match) -> None:
    try:
        code = read_with_neighbours(Path(entry.path)) if entry.kind == FILE else {}
        here = with_fingerprints(replace(entry, code=code))
    except BadInput as error:
        raise BadInput(f"{entry.name} cannot play there: {error}") from None
    if here.fingerprint != entry.fingerprint:
        fix = "copy it over, and list the files that it writes under `ignore`"
        raise BadInput(f"{entry.name}'s code ({entry.root or entry.path}) differs there; {fix}")


_runs: dict[str, _Run] = {}
_ended: deque[str] = deque(maxlen=100)  # their last tasks may still arrive
_lock = threading.RLock()


def serve(message: bytes) -> bytes | str:
    """Return a pickled reply, or say in words why there is none."""
    method, request, arguments = pickle.loads(message)
    if method == "close":
        _ended.append(request.run_id)
        _close(request.run_id)
        return b""
    try:
        with _lock:
            run = _run(request)
            run.tasks.add(threading.get_ident())
        try:
            return pickle.dumps(method == "play" and run.play(*arguments))
        finally:
            run.used = monotonic()
            run.tasks.remove(threading.get_ident())
    except (BadInput, RunFailed) as error:
        return str(error)


def _run(request: Request) -> _Run:
    if request.run_id in _ended:
        raise RunFailed("the run is over")
    if request.run_id not in _runs:
        _runs[request.run_id] = _Run(request)
        threading.Thread(target=_close_when_idle, args=[request.run_id], daemon=True).start()
    return _runs[request.run_id]


def _close_when_idle(run_id: str) -> None:
    while run_id in _runs:
        sleep(1)
        with _lock:
            run = _runs.get(run_id)
            if run and not run.tasks and monotonic() - run.used > _IDLE_SECONDS:
                _close(run_id)


def _close(run_id: str) -> None:
    with _lock:
        if run_id in _runs:
            _runs.pop(run_id).workers.close()
