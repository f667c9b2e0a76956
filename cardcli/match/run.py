"""One run of a match: admit the players, open the record, and hand on games as they finish."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from types import TracebackType

from cardcli import system, terminal
from cardcli.errors import BadInput, Problems, RunFailed, at
from cardcli.files.record_file import Writer
from cardcli.files.replay import outcome_of
from cardcli.match.backend import Backend
from cardcli.match.batch import Batch
from cardcli.match.fault_log import FaultLog
from cardcli.match.interactive import Interactive
from cardcli.match.settings import Draft
from cardcli.match.worker import WorkerSetup
from cardcli.match.workers import Workers
from cardcli.players.entry import HUMAN, Entry
from cardcli.referee import Outcome
from cardcli.seeds import new_seed


@dataclass(frozen=True)
class Options:
    """How to run a match. Only leaving broken entries out changes its games."""

    jobs: int | None = None
    cluster: str | None = None
    isolate: bool = False  # accepted, and without effect
    in_process: bool = False
    record: str | None = None
    resume: bool = False
    strict: bool = False
    skip_broken: bool = False
    only: int | None = None
    debug: bool = False
    quiet: bool = False

    def __post_init__(self) -> None:
        if self.resume and not self.record:
            raise BadInput("--resume continues a record; name it with --record FILE")
        if self.only and self.record:
            raise BadInput("a record starts at game 1, so --only cannot write one; drop --record")
        if self.cluster and self.debug:
            raise BadInput("--debug needs this terminal; drop --cluster")


class Run:
    """One run of a match, as a context manager. Entering it checks that it can be played."""

    def __init__(self, draft: Draft, options: Options, backend: Backend | None = None) -> None:
        self.draft, self.match, self.options = draft, draft.match, options
        self.seed_was_made = not self.match.seed
        self.log = FaultLog(options.quiet, None)
        self.writer = Writer(options.record, options.resume) if options.record else None
        self.backend = backend or self._backend()

    def _backend(self) -> Backend:
        match, options = self.match, self.options
        if options.cluster and match.people:
            raise BadInput("a person cannot play on a cluster; drop --cluster")
        if options.debug or match.people:
            return Interactive(match, options.debug)
        cores = system.usable_cores()
        setup = WorkerSetup(
            match.game, match.setup.bot_time, options.in_process, options.jobs or cores
        )
        if options.cluster:
            from cardcli.match.cluster import Cluster  # late: Dask is slow to import, and optional

            return Cluster(options.cluster, setup)
        if (options.jobs or 0) > cores:
            terminal.warn(
                f"{options.jobs} jobs on {cores} cores will slow each other, which can cost bots "
                f"their time limit; --jobs {cores} is safer"
            )
        return Workers(setup)

    def __enter__(self) -> "Run":
        try:
            self._admit()
            if self.seed_was_made:
                kept = self.writer and self.writer.header and self.writer.header.seed
                self.match = replace(self.match, seed=str(kept or new_seed()))
            if self.writer:
                self.writer.check(self.match.header())
            self.backend.prepare(self.match)
        except BaseException:
            self._close()
            raise
        return self

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        self._close()

    def _close(self) -> None:
        self.log.tell(self.backend.close())
        if self.writer:
            self.writer.close()

    def _admit(self) -> None:
        match, broken = self.match, Problems(self.draft.broken)
        if match.entries and not self.options.skip_broken:
            with at(self.draft.where):
                match.check_size()  # before starting hundreds of bots in vain
        entries = [self._admitted(entry, broken) for entry in match.entries]
        croupier = match.croupier and self._admitted(match.croupier, broken)
        fit = tuple(entry for entry in entries if entry)
        can_play = fit and bool(croupier) == bool(match.croupier)
        if not (can_play and self.options.skip_broken):
            broken.check()
        for problem in broken:
            terminal.warn(f"left out: {problem}")
        self.match = replace(match, entries=fit, croupier=croupier)
        with at(self.draft.where):
            self.match.check_size()
        if (self.options.only or 0) > self.match.total:
            raise BadInput(f"--only: the games of this match run from 1 to {self.match.total:,}")

    def _admitted(self, entry: Entry, broken: Problems) -> Entry | None:
        if entry.kind == HUMAN:
            return entry
        fault, notes = self.backend.admit(entry)
        self.log.tell(notes)
        if fault is None:
            return entry
        with broken.at(entry.where):
            last_words = "" if fault.has_line else fault.trace[-2000:]
            said = "".join(f"\n    {line}" for line in last_words.splitlines()[-12:])
            raise BadInput(f"{entry.name} cannot start: {fault.cause}{said}")
        return None

    def begin(self) -> None:
        """Nothing is written before this."""
        if self.writer:
            self.writer.begin(self.match.header()._replace(in_process=self.options.in_process))

    def outcomes(
        self, details: bool = True, enough: Callable[[Outcome], bool] | None = None
    ) -> Iterator[list[Outcome]]:
        """Every game, in order and in blocks: those of a resumed record, then the rest.

        The run ends early at the game of which `enough` is true.
        """
        match, only, done = self.match, self.options.only, 0
        resumed = self._resumed(details)
        while (batch := Batch(list(islice(resumed, 500)))).outcomes:
            done += len(batch.outcomes)
            if (yield from self._deliver(batch, enough)):
                return
        numbers = range(only, only + 1) if only else range(done + 1, match.total + 1)
        for batch in self.backend.play(match, numbers, bool(self.writer)):
            if (yield from self._deliver(batch, enough)):
                return

    def _deliver(
        self, batch: Batch, enough: Callable[[Outcome], bool] | None = None
    ) -> Generator[list[Outcome], None, bool]:
        """Record a batch, tell of its faults, and yield it. Returns whether that was enough."""
        stop = failed = False
        for count, outcome in enumerate(batch.outcomes, start=1):
            if any(outcome.faults):
                self.log.count(outcome)
                failed = self.options.strict and bool(batch.notes)  # a resumed fault is old news
            stop = bool(enough and enough(outcome))
            if stop or failed:
                batch.cut_after(count)
                break
        if self.writer:
            self.writer.append(batch.lines)
        self.log.tell(batch.notes)
        yield batch.outcomes
        if failed:
            raise RunFailed(f"--strict: stopped at the fault in game {batch.outcomes[-1].number}")
        return stop

    def _resumed(self, details: bool) -> Iterator[Outcome]:
        if not self.writer or not self.writer.header:
            return
        for number, game in enumerate(self.writer.kept(), start=1):
            if game.number != number:
                raise BadInput(f"{game.where}: game {number} should be here; restore the record")
            if number > self.match.total:
                terminal.warn(f"{self.writer.path} holds more games than were asked for; they stay")
                return
            yield outcome_of(self.match.game, game, details)
