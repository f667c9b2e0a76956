"""A referee keeps its bots loaded or running between games."""

import sys
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import ExitStack, closing
from functools import partial
from random import Random
from time import monotonic

from cardcli.entries.entry import COMMAND, Entry
from cardcli.errors import Fault, Problems, RunFailed
from cardcli.players.player import Bot, BotSetup, Player, Retired
from cardcli.players.process_bot import ProcessBot
from cardcli.players.program import Program
from cardcli.players.strategy import Strategy
from cardcli.players.strategy_process import StrategyProcess
from cardcli.process.child import Launcher

_MOST_PROGRAMS = 32  # running for one job
_MOST_STRATEGIES = 256  # running for all jobs together; but for each, as many as programs
_GRACE = 0.5  # seconds for a bot to quit when its input ends


class BotCache:
    """A BotCache makes a bot for each seat, and bounds the number of their processes."""

    def __init__(self, setup: BotSetup, launcher: Launcher | None = None) -> None:
        """Without a `launcher` to share, the cache has one of its own."""
        self.setup = setup
        self.owned = ExitStack()
        self.launcher = launcher or self.owned.enter_context(closing(Launcher()))
        self.build: Callable[[Entry], Entry] = self._build
        self.new_program: Callable[..., Bot] = Program
        self.new_strategy: Callable[..., Bot] = StrategyProcess
        if setup.restrictions.sandbox:
            self._use_sandbox()
        strategies = max(_MOST_STRATEGIES // setup.jobs, _MOST_PROGRAMS)
        self.most: dict[type[Bot], int] = {Program: _MOST_PROGRAMS, StrategyProcess: strategies}
        self.bots: dict[tuple[str, int], Bot] = {}  # by an entry's name and the number of its copy
        self.seated: list[Bot] = []
        self.rng = Random(0)

    def _use_sandbox(self) -> None:
        if sys.platform == "linux":  # elsewhere the run is refused
            from cardcli.players import sandboxed

            folder = self._temporary_folder()
            sandbox = self.owned.enter_context(closing(sandboxed.Sandbox(folder)))
            self.build = sandboxed.SandboxedBuilder(self.setup, sandbox.plain, folder).built
            self.new_program = partial(sandboxed.SandboxedProgram, sandbox)
            self.new_strategy = partial(sandboxed.SandboxedStrategy, sandbox)

    def _temporary_folder(self) -> str:
        return self.setup.temporary or self.launcher.temporary_folder()

    def seat(self, entries: Sequence[Entry]) -> list[Bot]:
        """Return a bot for each entry. An entry that plays two seats gets two copies."""
        names = [entry.name for entry in entries]
        self.seated = []
        for place, entry in enumerate(entries):
            key = entry.name, names[:place].count(entry.name)
            if key not in self.bots:
                self.bots[key] = self._new(entry)
            self.seated.append(self.bots[key])
        self._make_room_for_seated()
        return self.seated

    def _make_room_for_seated(self) -> None:
        starting = {
            type(bot) for bot in self.seated if isinstance(bot, ProcessBot) and not bot.child
        }
        for kind in starting & self.most.keys():  # no process is kept in the sandbox
            wanted = sum(type(bot) is kind for bot in self.seated)
            while len(self._idle(kind)) + wanted > self.most[kind]:
                self._stop_one(kind)

    def players(self, entries: Sequence[Entry], retired: Collection[str]) -> Sequence[Player]:
        """Do as `seat` does, but start no bot for an entry that is retired."""
        if not retired:
            return self.seat(entries)
        bots = iter(self.seat([entry for entry in entries if entry.name not in retired]))
        return [Retired() if entry.name in retired else next(bots) for entry in entries]

    def _built(self, entry: Entry) -> Entry:
        return self.build(entry) if entry.build else entry

    def _build(self, entry: Entry) -> Entry:
        from cardcli.players.build import Builder  # late: few bots need it

        return Builder(self.setup, self.launcher, self._temporary_folder()).built(entry)

    def _new(self, entry: Entry) -> Bot:
        setup = self.setup
        try:
            entry = self._built(entry)
        except Fault as fault:  # it was admitted on another machine
            raise RunFailed(cannot_start(entry, fault)) from None
        if entry.kind in setup.here:
            return Strategy(entry, setup.game, setup.time_here, setup.on_print)
        if entry.kind == COMMAND:
            return self.new_program(entry, setup, self.launcher, self._stop_one)
        return self.new_strategy(entry, setup, self.launcher, self._stop_one)

    def admit(self, entry: Entry) -> Fault | None:
        """Start the entry's bot, and return the fault if it cannot be started."""
        try:
            (bot,) = self.seat([self._built(entry)])
        except Fault as fault:
            return fault
        try:
            bot.prepare()
        except Fault as fault:
            return bot.verdict(fault)
        if self.setup.restrictions.sandbox:
            bot.close()
        return None

    def require(self, entries: Iterable[Entry]) -> None:
        """Raise BadInput unless all these bots start."""
        with Problems() as problems:
            for entry in entries:
                fault = self.admit(entry)
                if fault:
                    problems.append(cannot_start(entry, fault))

    def _idle(self, kind: type[Bot] = ProcessBot) -> list[ProcessBot]:
        running = [bot for bot in self.bots.values() if isinstance(bot, ProcessBot) and bot.child]
        return [bot for bot in running if isinstance(bot, kind) and bot not in self.seated]

    def _stop_one(self, kind: type[Bot] = ProcessBot) -> bool:
        """Stop an idle bot, and say whether there was one."""
        idle = self._idle(kind)
        if idle:
            # A schedule is a cycle, so the bot that has been idle longest is needed next.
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
    """Say why a bot cannot start, with its last words unless the cause names a line of code."""
    last_words = "" if fault.has_line else fault.trace[-2000:]
    said = "".join(f"\n    {line}" for line in last_words.splitlines()[-12:])
    return f"{entry.name} cannot start: {fault.cause}{said}"
