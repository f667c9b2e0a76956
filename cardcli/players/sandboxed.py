"""In the sandbox a bot has a fresh process for each game, which runs only in its own turn."""

import sys

assert sys.platform == "linux"

import os
import signal
import stat
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

from cardcli.engine.game import State
from cardcli.engine.plug_in import files_of
from cardcli.entries.entry import Entry
from cardcli.entries.last_words import LastWords
from cardcli.entries.sources import imported_names
from cardcli.errors import Fault, OverLimit
from cardcli.players.build import Builder, add_mode
from cardcli.players.importing import compiled
from cardcli.players.process_bot import SLICE, START_TIME, NoAnswer, ProcessBot
from cardcli.players.program import Program
from cardcli.players.strategy_process import Hello, StrategyProcess
from cardcli.process.child import Child, Launcher
from cardcli.process.commands import Command, Confinement, Module
from cardcli.sandbox import access, causes, usage
from cardcli.sandbox.confine import java_options
from cardcli.system import shortage, temporary
from cardcli.wording import size

T = TypeVar("T")
_WITH_NUMPY = "cardcli.sandbox.with_numpy"
_CHECK_EVERY = 0.004  # seconds of processor time; in less, a bot can take little
_LAST_WORDS = 0.1  # seconds for a program to read `end` and quit


class Sandbox:
    """A Sandbox holds one referee's fork servers, which get none of the user's environment."""

    def __init__(self, scratch_root: str) -> None:
        self.scratch_root = scratch_root
        self.plain = Launcher(variables=access.variables())
        self.with_numpy = Launcher(variables=access.variables())

    def close(self) -> None:
        self.plain.close()
        self.with_numpy.close()


def _child(launcher: Launcher, what: Command | Module, confinement: Confinement) -> Child:
    child = Child(launcher, what, confinement)
    child.printed.unwanted = f"Picked up JAVA_TOOL_OPTIONS: {java_options(confinement.scratch)}\n"
    return child


class SandboxedBuilder(Builder):
    """A build may start processes, and write in its copy."""

    where = " (in the sandbox, with no network)"

    def copy(self, root: str, to: str) -> None:
        if usage.holds_over(root, shortage.BUILD, {}):  # or the copy could fill the disk
            most = f"{size(shortage.BUILD.disk)} or {shortage.BUILD.files:,} files"
            raise OverLimit("crash", f"its folder holds more than a build may: {most}")
        super().copy(root, to)

    def launch(self, command: Command, copy: Entry) -> Child:
        self.scratch = temporary.make(os.path.dirname(copy.root))
        readable = access.readable(copy)
        confinement = access.confinement(self.scratch, readable, shortage.BUILD.memory, copy.root)
        return _child(self.launcher, command, confinement)

    def check_limits(self, child: Child, copy: Entry) -> None:
        excess = usage.excess_of_build(child.process.pid, os.path.dirname(copy.root))
        if excess:
            raise OverLimit("crash", f"its build {excess}{self.where}")

    def build(self, copy: Entry) -> None:
        super().build(copy)
        temporary.remove(self.scratch)
        add_mode(copy.root, stat.S_IRWXU)  # a linker here cannot mark what it makes as a program


class _Sandboxed(ProcessBot):
    """This is mixed into a Program or a StrategyProcess. Its clock counts processor time."""

    def __init__(self, sandbox: Sandbox, *others: Any) -> None:
        super().__init__(*others)
        self.launcher = sandbox.plain
        self.scratch_root = sandbox.scratch_root
        self.scratch = ""

    @cached_property
    def readable(self) -> list[str]:
        return access.readable(self.entry)

    def launch(self, what: Command | Module) -> Child:
        self.scratch = self.scratch or temporary.make(self.scratch_root)
        readable = self.readable + files_of(self.game)
        confinement = access.confinement(self.scratch, readable, self.restrictions.memory)
        child = _child(self.launcher, what, confinement)
        self.usage = usage.Usage(child.process.pid, confinement)
        self.charged = 0.0  # its processor time at its last answer
        self.checked = 0.0  # and when its other limits were last checked
        return child

    def start(self, seat: int, seats: int, seed: str) -> None:
        self.close()  # in case its last game was abandoned
        super().start(seat, seats, seed)

    def greet(self) -> None:
        self._in_turn(super().greet, START_TIME, START_TIME)  # type: ignore[safe-super]

    def ask(self, state: State, seat: int) -> str:
        ask = partial(super().ask, state, seat)  # type: ignore[safe-super]
        return self._in_turn(ask, self.limit, 3 * self.limit + 1)

    def _in_turn(self, exchange: Callable[[], T], processor_limit: float, clock_limit: float) -> T:
        """Let the process run for one exchange, and stop it again."""
        assert self.child
        process = self.child.process
        self.processor_limit = processor_limit
        self.clock_limit = clock_limit
        self.unmeasured = 0.0
        process.send_signal(signal.SIGCONT)
        try:
            answer = exchange()
        finally:
            process.send_signal(signal.SIGSTOP)
        self.charged = self._measure()
        return answer

    def _measure(self) -> float:
        """Return its processor time so far. Raise a Fault if it is over any limit."""
        used = self.usage.processor_time()
        if used - self.checked > _CHECK_EVERY:
            self.checked = used
            self.usage.check()
        if used - self.charged > self.processor_limit:
            limit = f"{self.processor_limit:g} s of processor time"
            raise NoAnswer("timeout", f"it took more than {limit} over a move")
        return used

    def check_game_time(self, limit: float) -> None:
        """It loads anew for each game, so that counts too."""
        if self.charged > limit:
            spent = f"{limit:g} s of processor time"
        elif self.waited > 3 * limit + 1:
            spent = f"{3 * limit + 1:g} s by the clock"
        else:
            return
        raise Fault("timeout", f"it took more than {spent} over the game, loading included")

    def read_line(self, limit: float, is_ignored: Callable[[bytes], bool] | None = None) -> bytes:
        return super().read_line(self.clock_limit, is_ignored)

    def on_its_clock(self, seconds: float) -> float:
        """Leave out the time that it spends waiting for a core."""
        self.unmeasured += seconds
        if self.unmeasured < SLICE:
            return 0
        seconds = self.unmeasured
        self.unmeasured = 0
        before = self.usage.seconds
        used = self._measure() - before
        return min(used, seconds) if self.usage.wants_a_core() else seconds

    def verdict(self, fault: Fault) -> Fault:
        try:
            if isinstance(fault, OverLimit):
                raise fault
            if self.child and self.child.process.poll() is None:
                self.usage.check()
            elif self.child:
                self.usage.check_scratch()
        except OverLimit as excess:
            self.close()
            return excess
        return super().verdict(fault)

    def check_machine(self, fault: Fault) -> None:
        # It can send no SIGKILL, not even to itself.
        if self.child and self.child.process.was_killed() and not self.usage.has_killed_it:
            fix = "check that the machine has memory to spare, or use fewer --jobs"
            raise shortage.stop(self.entry.name, f"it was killed from outside; {fix}")
        if fault.kind == "crash" or self.may_have_written():
            shortage.check_not_full(self.entry.name, self.scratch_root)

    def may_have_written(self) -> bool:
        return bool(self.scratch) and temporary.is_used(self.scratch)

    def end(self, scores: Sequence[int]) -> None:
        """Stop the run if it has written on a full disk, even if it has made nothing of that."""
        super().end(scores)
        if self.child and self.may_have_written():
            with suppress(OverLimit):  # then it has filled the disk itself
                self.usage.check_scratch()
                shortage.check_not_full(self.entry.name, self.scratch_root)

    def writes_in(self) -> list[str]:
        return [self.scratch_root]

    def wall_met(self, words: LastWords) -> str:
        return causes.wall_met(words, self.entry)

    def possible_causes(self, memory: str) -> str:
        return (
            f"{super().possible_causes(memory)}, or it may need what the sandbox blocks: "
            "the network, new processes, or files that are not its own"
        )

    def close(self, grace: float = 0) -> None:
        super().close(grace)
        if self.scratch:
            temporary.remove(self.scratch)
        self.scratch = ""


class SandboxedProgram(_Sandboxed, Program):
    """Its process starts anew for each game."""

    def to_run(self) -> Command:
        words, folder = super().to_run()
        return Command([access.program_of(self.entry.words, folder), *words[1:]], folder)

    def end(self, scores: Sequence[int]) -> None:
        super().end(scores)
        if self.child:
            self.child.process.send_signal(signal.SIGCONT)
        self.close(_LAST_WORDS)


class SandboxedStrategy(_Sandboxed, StrategyProcess):
    """Its process is a copy of a fork server, which has run none of the bot's code."""

    def __init__(self, sandbox: Sandbox, *others: Any) -> None:
        super().__init__(sandbox, *others)
        self.module = super().to_run()
        has_its_own = any(
            "numpy" in (Path(path).stem, Path(path).parent.name) for path in self.entry.code
        )
        if "numpy" in imported_names(self.entry.code) and not has_its_own:
            self.launcher = sandbox.with_numpy
            self.module = self.module._replace(needs=[*self.module.needs, _WITH_NUMPY])

    def to_run(self) -> Module:
        return self.module

    def hello(self) -> Hello:
        unlisted = [] if self.entry.root else self.readable
        folder = access.start_folder(self.entry)
        code = compiled(self.entry.code)
        return Hello(self.game, self.entry, False, self.limit, folder, unlisted, code)

    def end(self, scores: Sequence[int]) -> None:
        super().end(scores)
        self.close()
