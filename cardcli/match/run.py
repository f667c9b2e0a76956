"""One run of a match: admit the players, open the record, and hand on games as they finish."""

import os
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice
from types import TracebackType

from cardcli.engine.referee import Outcome
from cardcli.engine.seeds import new_seed
from cardcli.engine.table_setup import BOT_TIME
from cardcli.entries.entry import HUMAN
from cardcli.entries.fingerprint import warn_of_written_files
from cardcli.errors import BadInput, RunFailed
from cardcli.match.admission import admit
from cardcli.match.interactive import Interactive
from cardcli.match.logs import FaultLog, Logs
from cardcli.match.playing import Backend, Batch, Note
from cardcli.match.reuse import Reuse
from cardcli.match.sandbox_checks import restricted
from cardcli.match.schedule import Match
from cardcli.match.worker import WorkerSetup
from cardcli.match.worker_pool import WorkerPool
from cardcli.records.file import Reader, Writer
from cardcli.records.format import Header
from cardcli.records.replay import outcome_of
from cardcli.settings.keys import Settings
from cardcli.settings.max_faults import Retirements
from cardcli.system import limits, terminal
from cardcli.wording import counted


def check_options(match: Match, settings: Settings) -> None:
    """Refuse options that cannot go together."""
    record = settings.record
    reuse = settings.reuse
    if settings.resume and not record:
        raise BadInput("--resume continues a record; name it with --record FILE")
    if settings.only and record:
        raise BadInput("a record starts at game 1, so --only cannot write one; drop --record")
    if reuse and record and os.path.realpath(reuse) == os.path.realpath(record):
        raise BadInput("--reuse leaves its record as it is; give --record another file")
    if settings.cluster and settings.debug:
        raise BadInput("--debug needs this terminal; drop --cluster")
    if settings.cluster and match.people:
        raise BadInput("a person cannot play on a cluster; drop --cluster")
    if match.functions and (settings.cluster or settings.resume):
        option = "cluster" if settings.cluster else "resume"
        raise BadInput(
            f"`{option}` cannot take a function as a player; drop it, or use a strategy file"
        )
    if settings.in_process and (settings.sandbox or settings.memory):
        key = "sandbox" if settings.sandbox else "memory"
        raise BadInput(f"`{key}` needs a process for each bot; drop --in-process")


def _restricted(match: Match, settings: Settings) -> Match:
    croupiers = [match.croupier] if match.croupier else []
    checked = iter(
        restricted([*match.entries, *match.references, *croupiers], settings, match.game)
    )
    return replace(
        match,
        entries=tuple(islice(checked, len(match.entries))),
        references=tuple(islice(checked, len(match.references))),
        croupier=next(checked, None),
    )


class Run:
    """One run of a match, as a context manager. Entering it checks that it can be played."""

    def __init__(self, match: Match, settings: Settings) -> None:
        check_options(match, settings)
        limits.open_standard_files()
        self.match = _restricted(match, settings)
        self.settings = settings
        self.started = time.time()
        self.seed_was_made = not self.match.seed
        self.log = FaultLog(settings.quiet)
        self.old = Reader(settings.reuse) if settings.reuse else None
        self.reuse: Reuse | None = None
        self.early_notes: list[Note] = []  # for the logs, once they are open
        self.backend = self._backend()
        try:
            self.writer = Writer(settings.record, settings.resume) if settings.record else None
        except BaseException:
            self.backend.close()
            raise

    def _backend(self) -> Backend:
        match = self.match
        settings = self.settings
        if settings.debug or match.people or match.functions:
            return Interactive(match, settings.debug, bool(settings.logs))
        cores = limits.usable_cores()
        setup = WorkerSetup(
            match.game,
            match.setup.bot_time,
            settings.in_process,
            settings.jobs or cores,
            restrictions=match.restrictions,
            builds=any(entry.build for entry in match.everyone),
        )
        if settings.cluster:
            from cardcli.match.cluster import Cluster  # late: Dask is slow to import, and optional

            return Cluster(settings.cluster, setup)
        if (settings.jobs or 0) > cores:
            terminal.warn(
                f"{settings.jobs} jobs on {cores} cores will slow each other, which can cost bots "
                f"their time limit; --jobs {cores} is safer"
            )
        return WorkerPool(setup)

    def __enter__(self) -> "Run":
        try:
            resumed = self.writer.header if self.writer else None
            if self.writer and resumed:  # before a bot can run without the record's sandbox
                self.writer.check(resumed._replace(**self.match.restrictions._asdict()))
            tell = self.early_notes.extend if self.settings.logs else self.log.tell
            self.match = admit(self.match, self.settings, self.backend, tell)
            if (self.settings.only or 0) > self.match.total:
                raise BadInput(
                    f"--only: the games of this match run from 1 to {self.match.total:,}"
                )
            earlier = resumed or (self.old.header if self.old else None)
            if self.seed_was_made:
                self.match = replace(self.match, seed=earlier.seed if earlier else new_seed())
            if self.writer and resumed:
                self._keep_names(resumed)
                self.writer.check(self.match.header())
                if resumed.move_time != self.match.setup.bot_time:
                    terminal.warn(
                        f"{self.writer.path} began under another move_time; its games stay"
                    )
            if self.old:
                self.reuse = Reuse(self.old, self.match)
            self.backend.prepare(self.match)
        except BaseException:
            self._close()
            raise
        return self

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        self._close()

    def _close(self) -> None:
        try:
            self.log.tell([*self.early_notes, *self.backend.close()])
            warn_of_written_files(self.match.everyone, self.started)
        finally:
            if self.writer:
                self.writer.close()

    def _keep_names(self, resumed: Header) -> None:
        """The first release named some entries otherwise, and its records go on as they began."""
        match = self.match
        entries = tuple(replace(each, name=each.name_v1 or each.name) for each in match.entries)
        croupier = match.croupier and replace(match.croupier, name=match.croupier.name_v1)
        renamed = replace(match, entries=entries, croupier=croupier)
        if [each.name for each in renamed.everyone] == [each.name for each in resumed.players]:
            self.match = renamed

    def begin(self) -> None:
        """Nothing is written before this."""
        header = self.match.header()._replace(in_process=self.settings.in_process)
        if self.writer and self.writer.header:
            self.writer.begin(header)
        if self.settings.logs:
            names = [entry.name for entry in (*self.match.everyone, *self.match.left_out)]
            record = os.path.realpath(self.settings.record or "")
            self.log.logs = Logs(self.settings.logs, names, f"{record} {self._identity()}")
            if self.writer and self.writer.header:
                self.log.logs.resume(sum(1 for _ in self.writer.kept()))
            notes = self.early_notes
            self.early_notes = []
            notes += [
                Note(0, each.name, f"Left out: {each.problem}") for each in self.match.left_out
            ]
            self.log.tell([note for note in notes if note.name not in self.log.logs.last])
        if self.writer and not self.writer.header:  # last, so that bad --logs leave no record
            self.writer.begin(header)

    def _identity(self) -> str:
        """The header, without what may change when a run is resumed."""
        header = self.match.header()
        return header._replace(name="", games=0, move_time=BOT_TIME, left_out=()).line()

    def outcomes(
        self, details: bool = True, enough: Callable[[Outcome], bool] | None = None
    ) -> Iterator[list[Outcome]]:
        """Every game, in order and in blocks: those of a resumed record, then the rest.

        The run ends early at the game of which `enough` is true.
        """
        self.enough = enough
        can_retire = {e.name for e in self.match.everyone if not e.unranked and e.kind != HUMAN}
        self.retirements = Retirements(self.match.max_faults, can_retire)
        self.is_over = False
        self.has_played = False
        try:
            yield from self._outcomes(details)
        except BadInput as error:
            if self.has_played:  # BadInput promises that no game was
                raise RunFailed(str(error)) from None
            raise

    def _outcomes(self, details: bool) -> Iterator[list[Outcome]]:
        only = self.settings.only
        resumed = self._resumed(details)
        number = only or 1
        while not self.is_over and (games := list(islice(resumed, 500))):
            while games and not self.is_over:
                delivered = yield from self._deliver(Batch(games, is_old=True), is_resumed=True)
                games = games[delivered:]
                number += delivered
        while not self.is_over and number <= (last := only or self.match.total):
            match = self.match
            with closing(self._batches(match, range(number, last + 1))) as batches:
                for batch in batches:
                    number += (delivered := (yield from self._deliver(batch)))
                    if self.reuse and batch.is_old:
                        self.reuse.note(batch.outcomes[:delivered])
                    if self.is_over or self.match is not match:
                        break  # after a retirement, the games that are under way are wrong
                else:
                    self.is_over = True
        if self.reuse:
            self.reuse.sum_up()

    def _batches(self, match: Match, numbers: range) -> Generator[Batch, None, None]:
        recorded = bool(self.writer or match.marks)
        reuse = self.reuse
        number = numbers.start
        if not reuse:
            yield from self.backend.play(match, numbers, len(numbers), recorded)
            return

        def play_again(number: int) -> Iterator[Batch]:
            return self.backend.play(match, [number], 1, recorded)

        with closing(self.backend.play(match, *reuse.missing(numbers, match), recorded)) as played:
            for batch in played:
                for place, outcome in enumerate(batch.outcomes):
                    yield from reuse.batches(range(number, outcome.number), play_again)
                    yield batch.part(place, place + 1)
                    number = outcome.number + 1
        yield from reuse.batches(range(number, numbers.stop), play_again)

    def _deliver(
        self, batch: Batch, is_resumed: bool = False
    ) -> Generator[list[Outcome], None, int]:
        """Log, record and yield a batch, up to a game that ends the run or retires an entry.

        Returns how many games that was.
        """
        failed = False
        retiring = []
        for count, outcome in enumerate(batch.outcomes, start=1):
            if outcome.forfeits:
                self.log.count(outcome)
                failed = self.settings.strict and not is_resumed
            retiring = self.retirements.add(outcome.players, outcome.faults)
            self.is_over = bool(self.enough and self.enough(outcome))
            if self.is_over or failed or retiring:
                batch = batch.part(0, count)
                break
        # The logs come first, since resuming can cut a log but cannot bring a traceback back.
        if batch.is_old:
            self.log.tell_old(batch.outcomes)
        else:
            self.has_played = True
        self.log.tell(batch.notes)
        if self.writer:
            self.writer.append(batch.lines)
        last = batch.outcomes[-1].number
        for name in retiring:
            faults = counted(self.log.faults.of(name).total(), "fault")
            terminal.say(
                f"{name} is retired after {faults}, and forfeits its games after {last:,}."
            )
            self.match = replace(self.match, retired=self.match.retired | {name})
        yield batch.with_moves() if self.match.marks and batch.lines else batch.outcomes
        if failed:
            raise RunFailed(f"--strict: stopped at the fault in game {last}")
        return len(batch.outcomes)

    def _resumed(self, details: bool) -> Iterator[Outcome]:
        if not self.writer:
            return
        for number, game in enumerate(self.writer.kept(), start=1):
            if number > self.match.total:
                terminal.warn(f"{self.writer.path} holds more games than were asked for; they stay")
                return
            yield outcome_of(self.match.game, game, details)
