"""What runs inside a Dask worker: supervisors, kept between one run's tasks."""

import os
import pickle
import threading
from collections import Counter, deque
from hashlib import sha256
from pathlib import Path
from time import monotonic, sleep
from typing import Any, NamedTuple

from cardcli.errors import BadInput, RunFailed
from cardcli.match.batch import Batch
from cardcli.match.schedule import Match
from cardcli.match.supervisor import Supervisor
from cardcli.players.entry import COMMAND, FILE, Entry, command, locate

_IDLE_SECONDS = 15  # after which the run's client is taken to be gone


class Order(NamedTuple):
    """Goes with every task, so that a worker which joins late needs nothing else."""

    run_id: str
    code: str
    folder: str
    match: bytes


def code_digest() -> str:
    package = Path(__file__).parent.parent
    sources = sorted(file.read_text(encoding="utf-8") for file in package.rglob("*.py"))
    return sha256("".join(sources).encode()).hexdigest()


class _Outpost:
    def __init__(self, order: Order) -> None:
        if order.code != code_digest():
            raise BadInput("its cardcli has this version's number but other code; reinstall it")
        self.match: Match = pickle.loads(order.match)
        for entry in self.match.everyone:
            self._check(entry)
        self.folder = order.folder if os.path.isdir(order.folder) else None
        self.strikes: Counter[str] = Counter()
        self.idle: list[Supervisor] = []
        self.busy: set[Supervisor] = set()
        self.used = monotonic()

    def _check(self, entry: Entry) -> None:
        try:
            if entry.kind == FILE:
                here = locate(entry.path, self.match.game, Path(), entry.croupier)
            elif entry.kind == COMMAND:
                here = command(entry.words, Path(entry.folder))
            else:
                return
        except BadInput as error:
            raise BadInput(f"{entry.name} cannot play there: {error}") from None
        if here.fingerprint != entry.fingerprint:
            raise BadInput(f"{entry.name}'s code ({entry.path}) differs there; copy it over")

    def play(self, numbers: range, recorded: bool) -> Batch:
        match = self.match
        with _lock:
            fresh = Supervisor(match.game, match.bot_time, self.strikes, self.folder)
            self.busy.add(supervisor := self.idle.pop() if self.idle else fresh)
        try:
            return supervisor.play(match, numbers, recorded)
        finally:
            with _lock:
                self.busy.remove(supervisor)
                self.idle.append(supervisor)
                self.used = monotonic()
            if supervisor.stopping.is_set():
                supervisor.close()


_outposts: dict[str, _Outpost] = {}
_ended: deque[str] = deque(maxlen=100)  # their last tasks may still arrive
_lock = threading.RLock()


def serve(request: bytes) -> bytes | str:
    """A pickled reply, or in words why there is none."""
    method, order, arguments = pickle.loads(request)
    reply: Any = None
    try:
        if method == "close":
            _ended.append(order.run_id)
            _dismiss(order.run_id)
        elif method == "check":
            _outpost(order)
        else:
            reply = _outpost(order).play(*arguments)
    except (BadInput, RunFailed) as error:
        return str(error)
    return pickle.dumps(reply)


def _outpost(order: Order) -> _Outpost:
    with _lock:
        if order.run_id in _ended:
            raise RunFailed("the run is over")
        if order.run_id not in _outposts:
            _outposts[order.run_id] = _Outpost(order)
            threading.Thread(target=_dismiss_when_idle, args=[order.run_id], daemon=True).start()
        _outposts[order.run_id].used = monotonic()
        return _outposts[order.run_id]


def _dismiss_when_idle(run_id: str) -> None:
    while outpost := _outposts.get(run_id):
        with _lock:
            if not outpost.busy and monotonic() - outpost.used > _IDLE_SECONDS:
                return _dismiss(run_id)
        sleep(1)


def _dismiss(run_id: str) -> None:
    with _lock:
        if outpost := _outposts.pop(run_id, None):
            for supervisor in outpost.busy:
                supervisor.stopping.set()
            for supervisor in outpost.idle:
                supervisor.close()
