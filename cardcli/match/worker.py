"""A worker: the process that referees games for one job. Bots play in processes of their own."""

import gc
from collections.abc import Sequence
from functools import partial
from time import monotonic
from typing import IO, NamedTuple

from cardcli.engine import plug_in
from cardcli.engine.game import Game, State
from cardcli.entries.entry import BUILT_IN, FILE, Entry
from cardcli.errors import Fault
from cardcli.match.backend import Batch, Note, Notes
from cardcli.match.schedule import Match
from cardcli.match.trial import TrialGame, try_out
from cardcli.players.bots import BotCache
from cardcli.players.game_loop import play_game
from cardcli.players.player import BotSetup, Delegate, Player
from cardcli.process.child import Launcher
from cardcli.process.pool import serve
from cardcli.settings.restrictions import UNRESTRICTED, Restrictions
from cardcli.system import limits, signals

_LONGEST_BATCH = 0.5  # seconds; games not begun by then are handed back
_MOST_NOTES = 500


class WorkerSetup(NamedTuple):
    """What every worker of a run is told first."""

    game: Game
    move_time: float
    in_process: bool = False
    jobs: int = 1
    timed: bool = False  # keep the time of each move
    restrictions: Restrictions = UNRESTRICTED
    builds: bool = False  # some entry has a `build`
    temporary: str = ""  # a folder for those, and for the sandbox; a WorkerPool fills it in


class _Worker:
    """Answers a WorkerPool."""

    def __init__(self, launcher: Launcher, setup: WorkerSetup) -> None:
        self.launcher = launcher
        self.setup = setup
        self.notes = Notes()
        here = (BUILT_IN, FILE) if setup.in_process else (BUILT_IN,)
        self.bots = BotCache(
            BotSetup(
                setup.game,
                setup.move_time,
                self.notes.add,
                here=here,
                time_here=setup.move_time,
                jobs=setup.jobs,
                restrictions=setup.restrictions,
                temporary=setup.temporary,
            ),
            launcher,
        )

    def admit(self, entry: Entry) -> tuple[Fault | None, list[Note]]:
        return self.bots.admit(entry), self.notes.take()

    def hold(self, match: Match) -> None:
        self.match = match

    def play(self, numbers: Sequence[int], recorded: bool) -> Batch:
        with plug_in.failures_of(self.setup.game):
            return self._play(numbers, recorded)

    def _play(self, numbers: Sequence[int], recorded: bool) -> Batch:
        match = self.match
        notes = self.notes
        batch = Batch()
        started = monotonic()
        for number in numbers:
            notes.number = number
            deal, lineup = match.seating(number)
            referee = match.referee(number, deal, lineup)
            players = self.bots.players(lineup, match.retired)
            if self.setup.timed:
                players = [
                    _Timed(*pair, batch) for pair in zip(players, referee.names, strict=True)
                ]
            play_game(referee, players, notes.add)
            batch.add(referee, number, deal, recorded)
            batch.seconds = monotonic() - started
            if batch.seconds > _LONGEST_BATCH or len(notes.waiting) > _MOST_NOTES:
                break
        batch.notes = notes.take()
        return batch

    def try_out(self, numbers: Sequence[int], seconds: float) -> list[TrialGame]:
        with plug_in.failures_of(self.setup.game):
            games = try_out(self.match, self.bots, numbers, seconds)
        self.notes.take()
        return games

    def close(self) -> list[Note]:
        self.bots.close()
        self.launcher.close()
        return self.notes.take()


class _Timed(Delegate):
    """A player whose moves are timed."""

    def __init__(self, player: Player, name: str, batch: Batch) -> None:
        self.player = player
        self.name = name
        self.times = batch.move_times

    def choose(self, state: State, seat: int) -> object:
        started = monotonic()
        try:
            return self.player.choose(state, seat)
        finally:
            self.times.append((self.name, monotonic() - started))


def main(requests: IO[bytes], replies: IO[bytes]) -> None:
    launcher = Launcher()
    launcher.fork_now(requests, replies)  # before any seed is here
    limits.allow_open_files(2048)  # four for each bot that is kept
    signals.note_resuming()
    gc.set_threshold(20_000)  # games leave almost no cycles, so collecting often only costs time
    serve(requests, replies, partial(_Worker, launcher))
