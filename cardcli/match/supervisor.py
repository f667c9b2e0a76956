"""Keeps one worker going, whatever its bots do.

When the worker dies or stops stamping, nobody is blamed. The game is played again from its start
with every bot in a process of its own, where a fault can only be the culprit's.
"""

import mmap
import os
import pickle
import tempfile
import threading
from collections import Counter
from contextlib import ExitStack, suppress
from dataclasses import replace
from time import monotonic
from typing import Any

from cardcli import system
from cardcli.errors import Fault, RunFailed
from cardcli.game import Game
from cardcli.match.batch import Batch, Note
from cardcli.match.schedule import Match
from cardcli.players.bot import MOST_PRINTED, START_TIME
from cardcli.players.entry import FILE, Entry
from cardcli.players.watch import GAME, STAMPS_SIZE, THINKING

_POLL = 0.05
_GRACE = 0.1  # so that a worker can report a move that is only just late by itself
_STRIKES = 3  # deaths of a worker that get a strategy isolated, though none was proved its fault
_MOST_DEATHS = 5  # in one game, with every bot isolated


class _Down(Exception):
    """The worker died or hung in game `number`."""

    def __init__(self, number: int, last_words: str) -> None:
        self.number, self.last_words = number, last_words


class Supervisor:
    def __init__(
        self,
        game: Game,
        move_time: float | None,
        strikes: Counter[str] | None = None,
        folder: str | None = None,
    ) -> None:
        """Supervisors of one run share their `strikes`."""
        self.game, self.move_time, self.folder = game, move_time, folder
        self.strikes = Counter() if strikes is None else strikes
        self.stopping = threading.Event()
        self._child: system.Child | None = None
        self._match: Match | None = None
        self._owned = ExitStack()

    def admit(self, entry: Entry) -> tuple[Fault | None, list[Note]]:
        for attempt in entry, replace(entry, isolate=True):
            try:
                verdict: tuple[Fault | None, list[Note]] = self._ask("admit", attempt)
                return verdict
            except _Down as down:
                self.strikes[entry.name], last = _STRIKES, down
        raise self._beyond_help(last)

    def play(self, match: Match, numbers: range, recorded: bool) -> Batch:
        """The first of these games, and as many more as a worker plays in one go."""
        deaths: Counter[int] = Counter()
        while True:
            try:
                if self._match is not match:
                    self._ask("take", match)
                    self._match = match
                isolated = {
                    name for name, count in self.strikes.copy().items() if count >= _STRIKES
                }
                batch: Batch = self._ask("play", numbers, recorded, isolated, set(deaths))
                break
            except _Down as down:
                # A second death in one game is the work of something that an earlier game left
                # behind, such as a timer. Only the first game is sure of an empty worker.
                first_time = down.number in numbers and down.number not in deaths
                number = down.number if first_time else numbers[0]
                deaths[number] += 1
                if deaths[number] > _MOST_DEATHS:
                    raise self._beyond_help(down) from None
                numbers = range(numbers[0], number + 1)  # find the culprit before it strikes again
        for outcome in batch.outcomes if deaths else ():
            if outcome.number in deaths:
                seated = zip(match.seating(outcome.number)[1], outcome.faults, strict=True)
                for entry, fault in seated:
                    suspect = entry.kind == FILE and not any(outcome.faults)
                    self.strikes[entry.name] += _STRIKES if fault else suspect
        return batch

    def close(self) -> list[Note]:
        """An idle worker lets its bots quit in their own way."""
        notes = []
        self.stopping.clear()
        with suppress(_Down):
            if self._child:
                notes = self._ask("close")
        self._bury(grace=0.2)  # time for a strategy's open files to be flushed
        return notes

    def _start(self) -> None:
        try:
            own = self._owned.enter_context
            self._spool = own(tempfile.TemporaryFile(buffering=0))  # noqa: SIM115
            fd, path = tempfile.mkstemp(prefix="cardcli-")
            self._owned.callback(_remove, path)
            with open(fd, "r+b", buffering=0) as file:
                file.write(bytes(STAMPS_SIZE))
                self._stamps = own(memoryview(own(mmap.mmap(fd, STAMPS_SIZE))).cast("d"))
            command = system.python_running("cardcli.match.worker", path)
            self._child = system.Child(command, self.folder, self._spool)
        except (OSError, ValueError) as error:
            self._bury()
            raise RunFailed(
                f"cardcli cannot start a worker: {getattr(error, 'strerror', error)}; "
                "use fewer --jobs, raise this system's limit (ulimit), or free some disk space"
            ) from None
        self._ask("open", self.game, self.move_time)

    def _ask(self, method: str, *arguments: Any) -> Any:
        if self._child is None:
            self._start()
        assert self._child
        self._child.send(pickle.dumps((method, arguments)))
        try:
            answer = pickle.loads(self._reply())
        except BaseException:  # also Ctrl-C: a worker in the middle of something is of no more use
            self._bury()
            raise
        if isinstance(answer, RunFailed):
            raise answer
        return answer

    def _reply(self) -> bytearray:
        assert self._child
        reply, stamps, stalled, then = bytearray(), b"", 0.0, monotonic()
        while len(reply) < 8 or len(reply) < 8 + int.from_bytes(reply[:8]):
            data, _ = self._child.receive(_POLL)
            reply += data
            if self.stopping.is_set():
                raise RunFailed("the run was stopped")
            now = monotonic()
            # A long gap means that we were suspended, and so was the worker, or it has moved on.
            stalled, then = stalled + min(now - then, 2 * _POLL), now
            if data or stamps != self._stamps.tobytes():
                stamps, stalled = self._stamps.tobytes(), 0.0
            elif self._is_down(stalled):
                raise self._down()
        return reply[8:]

    def _is_down(self, stalled: float) -> bool:
        assert self._child
        with suppress(OSError):
            if os.fstat(self._spool.fileno()).st_size > 1 << 20:  # a flood must not fill the disk
                os.ftruncate(self._spool.fileno(), MOST_PRINTED)
        allowed = self.move_time if self._stamps[THINKING] else START_TIME
        hung = allowed is not None and stalled > allowed + _GRACE
        return hung or bool(self._child.closed) or self._child.process.poll() is not None

    def _down(self) -> _Down:
        self._spool.seek(0)
        lines = self._spool.read(MOST_PRINTED).decode(errors="ignore").strip().splitlines()
        return _Down(int(self._stamps[GAME]), lines[-1] if lines else "it left no message")

    def _beyond_help(self, down: _Down) -> RunFailed:
        return RunFailed(
            f"a worker keeps dying, with no bot inside it ({down.last_words}); "
            "check that this machine has memory, disk space and file descriptors to spare"
        )

    def _bury(self, grace: float = 0) -> None:
        if self._child:
            self._child.end(grace)
        self._child = self._match = None
        self._owned.close()


def _remove(path: str) -> None:
    with suppress(OSError):  # the worker removes it first, where the system allows
        os.unlink(path)
