"""The bots that one referee has loaded or running, kept between games."""

import math
from collections.abc import Collection, Iterable, Sequence
from random import Random
from time import monotonic

from cardcli.engine.game import Game
from cardcli.entries.entry import BUILT_IN, COMMAND, Entry
from cardcli.errors import Fault, Problems
from cardcli.players.player import Bot, OnPrint, Player, Retired
from cardcli.players.process_bot import ProcessBot
from cardcli.players.program import Program
from cardcli.players.strategy import Strategy
from cardcli.players.strategy_process import StrategyProcess
from cardcli.process.child import Launcher

_MOST_PROGRAMS = 32  # running for one job
_MOST_STRATEGIES = 256  # running for all jobs together; but for each, as many as programs
_GRACE = 0.5  # seconds for a bot to quit when its input ends


class BotCache:
    """Makes a bot for each seat, and bounds the number of their processes."""

    def __init__(
        self,
        game: Game,
        move_time: float,
        on_print: OnPrint,
        launcher: Launcher | None = None,
        here: Collection[str] = (BUILT_IN,),
        time_here: float = math.inf,
        jobs: int = 1,
        debug: bool = False,
    ) -> None:
        """The kinds of entry in `here` play in this process, with `time_here` for a move.

        Without a `launcher` to share, it has one of its own.
        """
        self.owns_launcher = launcher is None
        launcher = launcher or Launcher()
        self.game = game
        self.move_time = move_time
        self.on_print = on_print
        self.launcher = launcher
        self.here = here
        self.time_here = time_here
        self.debug = debug
        strategies = max(_MOST_STRATEGIES // jobs, _MOST_PROGRAMS)
        self.most: dict[type[Bot], int] = {Program: _MOST_PROGRAMS, StrategyProcess: strategies}
        self.bots: dict[tuple[str, int], Bot] = {}
        self.seated: list[Bot] = []
        self.rng = Random(0)

    def seat(self, entries: Sequence[Entry]) -> list[Bot]:
        """A bot for each entry. One that plays two seats gets two copies."""
        names = [entry.name for entry in entries]
        self.seated = []
        for place, entry in enumerate(entries):
            key = entry.name, names[:place].count(entry.name)
            if key not in self.bots:
                self.bots[key] = self._new(entry)
            self.seated.append(self.bots[key])
        for kind in {
            type(bot) for bot in self.seated if isinstance(bot, ProcessBot) and not bot.child
        }:
            wanted = sum(type(bot) is kind for bot in self.seated)
            while len(self._idle(kind)) + wanted > self.most[kind]:
                self._stop_one(kind)
        return self.seated

    def players(self, entries: Sequence[Entry], retired: Collection[str]) -> Sequence[Player]:
        """As `seat`, but no bot is started for an entry that is retired."""
        if not retired:
            return self.seat(entries)
        bots = iter(self.seat([entry for entry in entries if entry.name not in retired]))
        return [Retired() if entry.name in retired else next(bots) for entry in entries]

    def _new(self, entry: Entry) -> Bot:
        if entry.kind in self.here:
            return Strategy(entry, self.game, self.time_here, self.on_print)
        return (Program if entry.kind == COMMAND else StrategyProcess)(
            entry,
            self.game,
            self.move_time,
            self.on_print,
            self.launcher,
            self._stop_one,
            self.debug,
        )

    def admit(self, entry: Entry) -> Fault | None:
        """Why the entry cannot be started, if it cannot."""
        (bot,) = self.seat([entry])
        try:
            bot.prepare()
        except Fault as fault:
            bot.close()
            return fault
        return None

    def require(self, entries: Iterable[Entry]) -> None:
        """Raise BadInput unless all these bots start."""
        with Problems() as problems:
            for entry in entries:
                if fault := self.admit(entry):
                    problems.append(cannot_start(entry, fault))

    def _idle(self, kind: type[Bot] = ProcessBot) -> list[ProcessBot]:
        running = [bot for bot in self.bots.values() if isinstance(bot, ProcessBot) and bot.child]
        return [bot for bot in running if isinstance(bot, kind) and bot not in self.seated]

    def _stop_one(self, kind: type[Bot] = ProcessBot) -> bool:
        """Any idle one: a schedule is a cycle, so the one idle longest is needed next."""
        if idle := self._idle(kind):
            self.rng.choice(idle).close(_GRACE)
        return bool(idle)

    def close(self) -> None:
        self.seated = []
        leaving = self._idle()
        for bot in leaving:
            if bot.child:
                bot.child.close_input()
        deadline = monotonic() + _GRACE + len(leaving) / 100
        for bot in leaving:
            bot.close(deadline - monotonic())
        if self.owns_launcher:
            self.launcher.close()


def cannot_start(entry: Entry, fault: Fault) -> str:
    """With the bot's last words, unless the cause names a line of its code."""
    last_words = "" if fault.has_line else fault.trace[-2000:]
    said = "".join(f"\n    {line}" for line in last_words.splitlines()[-12:])
    return f"{entry.name} cannot start: {fault.cause}{said}"
