"""The bots that one referee has loaded or running, kept between games."""

import math
import sys
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import ExitStack
from functools import partial
from random import Random
from time import monotonic

from cardcli.engine.game import Game
from cardcli.entries.entry import BUILT_IN, COMMAND, Entry
from cardcli.errors import Fault, Problems, RunFailed
from cardcli.players.player import Bot, OnPrint, Player, Retired
from cardcli.players.process_bot import ProcessBot
from cardcli.players.program import Program
from cardcli.players.strategy import Strategy
from cardcli.players.strategy_process import StrategyProcess
from cardcli.process.child import Launcher
from cardcli.sandbox.causes import explained
from cardcli.sandbox.restrictions import UNRESTRICTED, Restrictions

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
        restrictions: Restrictions = UNRESTRICTED,
        temporary: str = "",
    ) -> None:
        """The kinds of entry in `here` play in this process, with `time_here` for a move.

        Without a `launcher` or a `temporary` folder to share, it has its own.
        """
        owns_launcher = launcher is None
        launcher = launcher or Launcher()
        self.game = game
        self.move_time = move_time
        self.on_print = on_print
        self.launcher = launcher
        self.here = here
        self.time_here = time_here
        self.debug = debug
        self.restrictions = restrictions
        self.program: Callable[..., Bot] = Program
        self.strategy: Callable[..., Bot] = StrategyProcess
        self.temporary = temporary
        self.build_launcher = launcher
        self.owned = ExitStack()
        if owns_launcher:
            self.owned.callback(launcher.close)
        if restrictions.sandbox and sys.platform == "linux":  # elsewhere the run is refused
            from cardcli.players.sandboxed import Sandbox, SandboxedProgram, SandboxedStrategy

            sandbox = Sandbox(temporary or launcher.temporary_folder())
            self.build_launcher = sandbox.plain
            self.owned.callback(sandbox.close)
            self.program = partial(SandboxedProgram, sandbox)
            self.strategy = partial(SandboxedStrategy, sandbox)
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
        starting = {
            type(bot) for bot in self.seated if isinstance(bot, ProcessBot) and not bot.child
        }
        for kind in starting & self.most.keys():  # no process is kept in the sandbox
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

    def _built(self, entry: Entry) -> Entry:
        if not entry.build:
            return entry
        from cardcli.players.build import Builder  # late: few bots need it

        folder = self.temporary or self.launcher.temporary_folder()
        sandbox = self.restrictions.sandbox
        return Builder(folder, self.build_launcher, sandbox, self.on_print).built(entry)

    def _new(self, entry: Entry) -> Bot:
        try:
            entry = self._built(entry)
        except Fault as fault:  # it was admitted on another machine
            raise RunFailed(cannot_start(entry, fault)) from None
        if entry.kind in self.here:
            return Strategy(entry, self.game, self.time_here, self.on_print)
        return (self.program if entry.kind == COMMAND else self.strategy)(
            entry,
            self.game,
            self.move_time,
            self.on_print,
            self.launcher,
            self._stop_one,
            self.debug,
            self.restrictions,
        )

    def admit(self, entry: Entry) -> Fault | None:
        """Why the entry cannot be started, if it cannot."""
        try:
            (bot,) = self.seat([self._built(entry)])
        except Fault as fault:
            return fault
        try:
            bot.prepare()
        except Fault as fault:
            bot.close()
            return explained(fault, self.restrictions, not entry.root)
        if self.restrictions.sandbox:
            bot.close()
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
        self.owned.close()


def cannot_start(entry: Entry, fault: Fault) -> str:
    """With the bot's last words, unless the cause names a line of its code."""
    last_words = "" if fault.has_line else fault.trace[-2000:]
    said = "".join(f"\n    {line}" for line in last_words.splitlines()[-12:])
    return f"{entry.name} cannot start: {fault.cause}{said}"
