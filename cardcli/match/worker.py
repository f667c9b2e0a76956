"""A worker: the process that referees games for one job. Bots play in processes of their own."""

import gc
from collections.abc import Sequence
from time import monotonic
from typing import IO, NamedTuple

from cardcli.engine.game import Game, State
from cardcli.entries.entry import BUILT_IN, FILE
from cardcli.errors import BadInput, RunFailed
from cardcli.match.note_taker import NoteTaker
from cardcli.match.playing import Batch
from cardcli.match.schedule import Match
from cardcli.players.bots import BotCache
from cardcli.players.player import Delegate, Player
from cardcli.process.child import Launcher
from cardcli.process.messages import read_messages, write_message
from cardcli.system import signals

_LONGEST_BATCH = 0.5  # seconds; games not begun by then are handed back
_MOST_NOTES = 500


class WorkerSetup(NamedTuple):
    """What every worker of a run is told first."""

    game: Game
    move_time: float
    in_process: bool = False
    jobs: int = 1
    timed: bool = False  # keep the time of each move


class _Worker(NoteTaker):
    """Answers the requests `admit`, `take`, `play` and `close`."""

    def __init__(self, setup: WorkerSetup, launcher: Launcher) -> None:
        super().__init__(launcher)
        game, move_time, in_process, jobs, self.timed = setup
        here = (BUILT_IN, FILE) if in_process else (BUILT_IN,)
        self.bots = BotCache(game, move_time, self.note, self.launcher, here, move_time, jobs)

    def take(self, match: Match) -> None:
        self.match = match

    def play(self, numbers: Sequence[int], recorded: bool) -> Batch:
        match, started = self.match, monotonic()
        batch = self.batch = Batch()
        for self.number in numbers:
            deal, lineup = match.seating(self.number)
            referee = match.referee(self.number, deal, lineup)
            players = self.bots.players(lineup, match.retired)
            if self.timed:
                players = [
                    _Timed(*pair, batch) for pair in zip(players, referee.names, strict=True)
                ]
            batch.play(referee, players, self.number, deal, recorded)
            batch.seconds = monotonic() - started
            if batch.seconds > _LONGEST_BATCH or len(batch.notes) > _MOST_NOTES:
                break
        return batch


class _Timed(Delegate):
    """A player whose moves are timed."""

    def __init__(self, player: Player, name: str, batch: Batch) -> None:
        self.player, self.name, self.times = player, name, batch.move_times

    def choose(self, state: State, seat: int) -> object:
        started = monotonic()
        try:
            return self.player.choose(state, seat)
        finally:
            self.times.append((self.name, monotonic() - started))


def main(requests: IO[bytes], replies: IO[bytes]) -> None:
    launcher = Launcher()
    launcher.fork_now(requests, replies)  # before any seed is here
    signals.note_resuming()
    gc.set_threshold(20_000)  # games leave almost no cycles, so collecting often only costs time
    messages = read_messages(requests)
    worker = _Worker(next(messages), launcher)
    for method, arguments in messages:
        try:
            write_message(replies, getattr(worker, method)(*arguments))
        except (BadInput, RunFailed) as error:
            write_message(replies, error)
