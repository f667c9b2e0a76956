"""The process in which bots play, so that nothing they do can take the run down."""

import os
import pickle
import sys
from collections.abc import Collection
from time import monotonic
from typing import Any

from cardcli import system
from cardcli.errors import Fault, RunFailed
from cardcli.game import Game
from cardcli.match.batch import Batch, Note
from cardcli.match.schedule import Match
from cardcli.players.bench import Bench
from cardcli.players.entry import Entry
from cardcli.players.strategy import Tainted
from cardcli.players.watch import BUSY, GAME, WorkerWatch

LONGEST_BATCH = 0.5  # seconds; games not begun by then are handed back
MOST_NOTES = 500


class Worker:
    """Each method answers one request of the supervisor's."""

    def __init__(self, watch: WorkerWatch) -> None:
        self.watch = watch
        self.batch, self.number = Batch(), 0

    def open(self, game: Game, move_time: float | None) -> None:
        self.bench = Bench(game, move_time, self._note, self.watch)

    def _note(self, name: str, text: str) -> None:
        self.batch.notes.append(Note(self.number, name, text))

    def admit(self, entry: Entry) -> tuple[Fault | None, list[Note]]:
        self.batch = Batch()
        return self.bench.admit(entry), self.batch.notes

    def take(self, match: Match) -> None:
        self.match = match

    def play(
        self, numbers: range, recorded: bool, isolated: Collection[str], doubtful: Collection[int]
    ) -> Batch:
        """In a `doubtful` game every bot is isolated."""
        match, stamps, started = self.match, self.watch.stamps, monotonic()
        batch = self.batch = Batch()
        for number in numbers:
            stamps[GAME] = self.number = number
            deal, seated = match.seating(number)
            referee = match.referee(deal, seated)
            bots = self.bench.seat(seated, referee.names if number in doubtful else isolated)
            batch.play(referee, bots, match.seeds(number), (number, deal), recorded)
            stamps[BUSY] = now = monotonic()
            if now - started > LONGEST_BATCH or len(batch.notes) > MOST_NOTES:
                break
        batch.seconds = monotonic() - started
        return batch

    def close(self) -> list[Note]:
        self.batch = Batch()
        self.bench.close()
        return self.batch.notes


def main() -> None:
    requests, replies = system.private_pipes()
    worker, own = Worker(WorkerWatch(sys.argv[1])), os.getpid()
    reply: Any
    while requests.peek(1):  # type: ignore[attr-defined]
        method, arguments = pickle.load(requests)
        try:
            reply = getattr(worker, method)(*arguments)
        except RunFailed as error:
            reply = error
        except Tainted:
            os._exit(1)
        if os.getpid() != own:  # a bot forked, and its copy of us came back
            os._exit(0)
        data = pickle.dumps(reply)
        replies.write(len(data).to_bytes(8) + data)
        replies.flush()
