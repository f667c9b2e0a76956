"""We start a bot in a process of its own, keep its clock, and read its lines."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from time import monotonic

from cardcli.engine.game import State
from cardcli.entries.entry import Entry
from cardcli.entries.last_words import LastWords, memory_cause, missing_file_cause
from cardcli.errors import Fault, RunFailed
from cardcli.players.player import Bot, BotSetup
from cardcli.process.child import Child, Launcher
from cardcli.process.commands import Command, Confinement, Module
from cardcli.system import shortage
from cardcli.system.limits import EXHAUSTED, USE_LESS
from cardcli.wording import size

START_TIME = 30.0  # seconds to load, or to say `ready`
_LONGEST_LINE = 1 << 16
SLICE = 0.02  # the clock runs in slices, so a suspension costs a bot two at most


class NoAnswer(Fault):
    """The process ended, hung or said something else. Its last game may be the reason."""


class ProcessBot(Bot):
    """A ProcessBot keeps its process between games, unless it has a fault."""

    def __init__(
        self, entry: Entry, setup: BotSetup, launcher: Launcher, make_room: Callable[[], bool]
    ) -> None:
        """`make_room` stops an idle bot, and says whether there was one."""
        super().__init__(entry, setup.game, setup.move_time, setup.on_print)
        self.debug = setup.debug
        self.restrictions = setup.restrictions
        self.launcher = launcher
        self.make_room = make_room
        self.child: Child | None = None
        self.unread = b""
        self.is_kept = False  # from an earlier game
        self.has_answered = False  # in this game
        self.failure: Fault | None = None  # to start for this game
        self.kills_before = 0  # for want of memory, when its process started
        self.waited = 0.0  # the seconds on its clock in this game
        self.waited_to_load = 0.0  # of those

    @abstractmethod
    def to_run(self) -> Command | Module: ...

    @abstractmethod
    def greet(self) -> None:
        """Wait until a new process is ready."""

    @abstractmethod
    def announce(self, seat: int, seats: int, seed: str) -> None:
        """Tell the process that a game starts."""

    @abstractmethod
    def ask(self, state: State, seat: int) -> str: ...

    def launch(self, what: Command | Module) -> Child:
        memory = self.restrictions.memory
        confinement = Confinement(memory) if memory else None
        terminal = self.debug and isinstance(what, Module)
        self.kills_before = shortage.kills_for_memory()
        return Child(self.launcher, what, confinement, terminal)

    def prepare(self) -> None:
        if self.child and (self.is_kept or self.child.process.poll() is None):
            return
        self.close()
        while self.child is None:
            try:
                self.child = self.launch(self.to_run())
            except OSError as error:
                if error.errno not in EXHAUSTED:
                    raise Fault("crash", f"it cannot be run: {error.strerror}") from None
                if not self.make_room():
                    why = f"{error.strerror}; {USE_LESS}"
                    raise RunFailed(f"cardcli cannot start {self.entry.name}: {why}") from None
        self.greet()

    def start(self, seat: int, seats: int, seed: str) -> None:
        self.started_with = seat, seats, seed
        self.failure = None
        self.has_answered = False
        self.waited = 0.0
        try:
            self.prepare()
            self.waited_to_load = self.waited
            self.announce(seat, seats, seed)
        except Fault as fault:
            self.failure = self.verdict(fault)

    def choose(self, state: State, seat: int) -> str:
        ask = self.ask if self.has_answered else self._first_answer
        try:
            answer = ask(state, seat)
        except Fault as fault:
            if fault is self.failure:
                raise
            raise self.verdict(fault) from None
        if self.restrictions.game_time and not self.debug:
            self.check_game_time(self.restrictions.game_time)
        return answer

    def verdict(self, fault: Fault) -> Fault:
        """End its process, and return its fault with the cause. Raise RunFailed if it is ours."""
        try:
            may_have_written = self.may_have_written()
            shortage.check_processor_time(self.entry.name, fault.cause)
            self.check_machine(fault)
        finally:
            self.close()
        if fault.kind != "crash":
            return fault
        words = LastWords(fault)
        said = f"{fault.cause}\n{fault.trace}"
        if words.has_died and (not words.text or "by signal" in fault.cause):
            said = ""  # it had no chance to say what it lacked
        allowed = shortage.BOT._replace(memory=self.restrictions.memory or shortage.BOT.memory)
        folders = self.writes_in() if said or may_have_written else []
        shortage.check_allowance(self.entry.name, said, allowed, folders)
        return self._explained(fault, words)

    def _explained(self, fault: Fault, words: LastWords) -> Fault:
        why = memory_cause(words, self.restrictions.memory) or self.wall_met(words)
        recorded = why
        if not why:
            why = missing_file_cause(words, self.entry)
            recorded = why if self.entry.root else ""  # the files beside it may be anybody's
        if not why and self.restrictions.memory and words.is_unexplained():
            why = recorded = self.possible_causes(size(self.restrictions.memory))
        cause = "; ".join(filter(None, [fault.cause, why]))
        recorded = "; ".join(filter(None, [fault.recorded, recorded]))
        return type(fault)(fault.kind, cause, fault.trace, recorded, fault.has_line)

    def check_machine(self, fault: Fault) -> None:
        """Raise RunFailed at those signs of the machine's trouble that go when the bot does."""
        shortage.check_not_killed(self.entry.name, fault.cause, self.kills_before)
        if fault.kind == "crash":
            shortage.check_not_full(self.entry.name, self.writes_in()[0])

    def may_have_written(self) -> bool:
        """Say whether it may have made a file. Outside the sandbox that cannot be ruled out."""
        return True

    def wall_met(self, words: LastWords) -> str:
        """Say which of the sandbox's walls it met."""
        return ""

    def possible_causes(self, memory: str) -> str:
        return f"that may be a bug, or it may have reached the memory limit of {memory}"

    def check_game_time(self, limit: float) -> None:
        """Raise a Fault if it is over the limit. A kept process loads once, so that is free."""
        if self.waited - self.waited_to_load > limit:
            raise Fault("timeout", f"it took more than {limit:g} s over the game")

    def _first_answer(self, state: State, seat: int) -> str:
        if self.failure:
            raise self.failure
        try:
            answer = self.ask(state, seat)
        except NoAnswer:
            if not self.is_kept:
                raise
            # Which games a process has played depends on --jobs, so only a fresh one forfeits here.
            self.close()
            self.start(*self.started_with)
            return self._first_answer(state, seat)
        self.has_answered = True
        return answer

    def end(self, scores: Sequence[int]) -> None:
        self.is_kept = self.child is not None
        self.printed_in_game = 0

    def close(self, grace: float = 0) -> None:
        child = self.child
        self.child = None
        self.unread = b""
        self.is_kept = False
        if child:
            child.end(grace)
            self.pass_on(child.printed)

    def too_slow(self) -> Fault:
        return NoAnswer(*super().too_slow().args)

    def on_its_clock(self, seconds: float) -> float:
        """Return how much of a wait counts against it."""
        return seconds

    def has_ended(self, child: Child) -> bool:
        return child.process.poll() is not None

    def read_line(self, limit: float, is_ignored: Callable[[bytes], bool] | None = None) -> bytes:
        """Return its next line that counts. Only the time that we spend waiting is on its clock."""
        child = self.child
        waited = 0.0
        then = monotonic()
        assert child
        while True:
            while self.unread:
                line, newline, rest = self.unread.partition(b"\n")
                if len(line) > _LONGEST_LINE:
                    raise NoAnswer("illegal", "it sent a line over the limit of 64 KB")
                if not newline:
                    break
                self.unread = rest
                if not (is_ignored and is_ignored(line)):
                    if child.printed.size:
                        self.pass_on(child.printed)
                    self.waited += waited
                    return line
            left = limit - waited
            output = child.receive(SLICE if left > SLICE else left + 0.001)
            self.unread += output
            now = monotonic()
            waited += self.on_its_clock(min(now - then, 2 * SLICE))
            then = now
            if waited > limit:
                raise self.too_slow()
            if not output and (child.closed or self.has_ended(child)):
                output = child.receive(0)  # it may have answered just before it ended
                if not output:
                    raise NoAnswer("crash", f"it {child.how_it_ended()}", child.printed.take())
                self.unread += output
            if self.debug:
                self.pass_on(child.printed)
