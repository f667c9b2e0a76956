"""One run of a match: admit the players, open the record, and hand on games as they finish."""

import os
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from types import TracebackType

from cardcli.engine.referee import Outcome
from cardcli.engine.seeds import new_seed
from cardcli.engine.table_setup import BOT_TIME
from cardcli.entries.fingerprint import warn_of_written_files
from cardcli.errors import BadInput, RunFailed
from cardcli.match.admission import admit
from cardcli.match.backend import PLAYED, RESUMED, REUSED, Backend, Batch, Note, batches_of_record
from cardcli.match.fault_log import FaultLog
from cardcli.match.interactive import Interactive
from cardcli.match.logs import Logs
from cardcli.match.reuse import Reuse
from cardcli.match.sandbox_checks import restricted_match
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
    if settings.in_process and settings.restrictions.game_time:
        terminal.warn("under --in-process, `game_time` does not limit a strategy file")


def _backend_for(match: Match, settings: Settings) -> Backend:
    """Choose where the games are played: in this process, on a cluster, or by workers."""
    if settings.debug or match.people or match.functions:
        return Interactive(match, settings.debug, bool(settings.logs))
    cores = limits.usable_cores()
    jobs = settings.jobs or cores
    setup = WorkerSetup(
        match.game,
        match.setup.bot_time,
        settings.in_process,
        jobs,
        restrictions=match.restrictions,
        builds=any(entry.build for entry in match.everyone),
    )
    if settings.cluster:
        from cardcli.match.cluster import Cluster  # late: Dask is slow to import, and optional

        return Cluster(settings.cluster, setup)
    if jobs > cores:
        terminal.warn(
            f"{jobs} jobs on {cores} cores will slow each other, which can cost bots "
            f"their time limit; --jobs {cores} is safer"
        )
    return WorkerPool(setup)


class Run:
    """One run of a match. It is used in three steps.

    Entering it, with `with`, checks that the match can be played. `begin` starts the record and
    the logs. `outcomes` plays the games.
    """

    def __init__(self, match: Match, settings: Settings) -> None:
        check_options(match, settings)
        limits.open_standard_files()
        self.match = restricted_match(match, settings)
        self.settings = settings
        self.started = time.time()
        self.seed_was_made = not self.match.seed
        self.log = FaultLog(settings.quiet)
        self.early_notes: list[Note] = []  # These wait until the logs are open.
        self.has_played = False
        self.reuse: Reuse | None = None
        self.record_to_reuse: Reader | None = None
        if settings.reuse:
            self.record_to_reuse = Reader(settings.reuse)
        self.backend = _backend_for(self.match, settings)
        self.writer: Writer | None = None
        with self._closing_on_error():
            if settings.record:
                self.writer = Writer(settings.record, settings.resume)

    def __enter__(self) -> "Run":
        with self._closing_on_error():
            self._check_resumed_restrictions()
            self._admit_players()
            self._choose_seed()
            self._check_resumed_match()
            if self.record_to_reuse:
                self.reuse = Reuse(self.record_to_reuse, self.match)
            self.backend.prepare(self.match)
        return self

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        self._close()

    @contextmanager
    def _closing_on_error(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self._close()
            raise

    def _close(self) -> None:
        try:
            self.log.tell([*self.early_notes, *self.backend.close()])
            # An entry that practises has had its own warning. This one matters only for a record.
            entries = [each for each in self.match.everyone if self.writer or not each.practises]
            warn_of_written_files(entries, self.started)
        finally:
            if self.writer:
                self.writer.close()

    def _check_resumed_restrictions(self) -> None:
        """This comes first, so that no bot runs without the sandbox that its record began with."""
        if self.writer and self.writer.header:
            restrictions = self.match.restrictions._asdict()
            self.writer.check(self.writer.header._replace(**restrictions))

    def _admit_players(self) -> None:
        tell = self.early_notes.extend if self.settings.logs else self.log.tell
        self.match = admit(self.match, self.settings, self.backend, tell)
        if self.settings.only and self.settings.only > self.match.total:
            raise BadInput(f"--only: the games of this match run from 1 to {self.match.total:,}")

    def _choose_seed(self) -> None:
        """A match with no seed takes that of the record which it resumes or reuses."""
        if self.match.seed:
            return
        if self.writer and self.writer.header:
            seed = self.writer.header.seed
        elif self.record_to_reuse:
            seed = self.record_to_reuse.header.seed
        else:
            seed = new_seed()
        self.match = replace(self.match, seed=seed)

    def _check_resumed_match(self) -> None:
        if not (self.writer and self.writer.header):
            return
        self._keep_names(self.writer.header)
        self.writer.check(self.match.header())
        if self.writer.header.move_time != self.match.setup.bot_time:
            terminal.warn(f"{self.writer.path} began under another move_time; its games stay")
        games = self.writer.header.games  # Only a graded record has it.
        if games and games != self.match.games:
            terminal.warn(
                f"{self.writer.path} began with --games {games}, but this run has "
                f"{self.match.games}; give --games {games} if you did not mean to change that"
            )

    def _keep_names(self, resumed: Header) -> None:
        """The first release named some entries otherwise, and its records go on as they began."""
        match = self.match
        entries = tuple(replace(each, name=each.name_v1 or each.name) for each in match.entries)
        croupier = match.croupier and replace(match.croupier, name=match.croupier.name_v1)
        renamed = replace(match, entries=entries, croupier=croupier)
        if [each.name for each in renamed.everyone] == [each.name for each in resumed.players]:
            self.match = renamed

    def begin(self) -> None:
        """Start the record and the logs. Nothing is written before this."""
        header = self.match.header()._replace(in_process=self.settings.in_process)
        is_resumed = bool(self.writer and self.writer.header)
        if self.writer and is_resumed:
            self.writer.begin(header)
        if self.settings.logs:
            self._open_logs()
        if self.writer and not is_resumed:  # This comes last, so that bad --logs leave no record.
            self.writer.begin(header)

    def _open_logs(self) -> None:
        match = self.match
        names = [entry.name for entry in (*match.everyone, *match.left_out)]
        logs = Logs(self.settings.logs, names, self._identity())
        self.log.logs = logs
        if self.writer and self.writer.header:
            logs.resume(sum(1 for _ in self.writer.kept()))
        left_out = [Note(0, entry.name, f"Left out: {entry.problem}") for entry in match.left_out]
        notes = self.early_notes + left_out
        self.early_notes = []
        self.log.tell([note for note in notes if note.name not in logs.last])

    def _identity(self) -> str:
        """Return a text that is the same only when this run is resumed."""
        header = self.match.header()._replace(name="", games=0, move_time=BOT_TIME, left_out=())
        header = header._replace(players=tuple(each._replace(uses=()) for each in header.players))
        header = header._replace(files={}, passed_over={})  # An earlier release lacked these.
        return f"{os.path.realpath(self.settings.record or '')} {header.line()}"

    def outcomes(
        self, details: bool = True, enough: Callable[[Outcome], bool] | None = None
    ) -> Iterator[list[Outcome]]:
        """Yield every game, in order and in blocks, each after it has been logged and recorded.

        The run ends early at the game of which `enough` is true. Without `details`, the games of a
        resumed record may lack the game's own columns.
        """
        try:
            yield from self._outcomes(details, enough or (lambda outcome: False))
        except BadInput as error:
            if self.has_played:  # BadInput promises that no game was played.
                raise RunFailed(str(error)) from None
            raise

    def _outcomes(
        self, details: bool, enough: Callable[[Outcome], bool]
    ) -> Iterator[list[Outcome]]:
        retirements = Retirements(self.match.max_faults, self.match.can_retire)
        with closing(self._batches(details)) as batches:
            for batch in batches:
                is_strict = self.settings.strict and batch.origin != RESUMED
                # The batch is cut at a game that ends the run, or that retires an entry.
                for count, outcome in enumerate(batch.outcomes, start=1):
                    self.log.count(outcome)
                    has_failed = is_strict and bool(outcome.forfeits)
                    retiring = retirements.add(outcome.players, outcome.faults)
                    is_enough = enough(outcome)
                    if has_failed or retiring or is_enough:
                        batch.cut_after(count)
                        break
                self._keep(batch)
                for name in retiring:
                    self._retire(name, outcome.number)
                if self.match.marks:
                    batch.add_moves()
                yield batch.outcomes
                if has_failed:
                    raise RunFailed(f"--strict: stopped at the fault in game {outcome.number}")
                if is_enough:
                    break
        if self.reuse:
            self.reuse.sum_up()

    def _batches(self, details: bool) -> Generator[Batch, None, None]:
        """Yield the games of a resumed record, and then the rest. The caller may cut a batch."""
        first = self.settings.only or 1
        last = self.settings.only or self.match.total
        for batch in batches_of_record(self._resumed_games(details)):
            yield batch
            first += len(batch.outcomes)
        while first <= last:
            match = self.match
            with closing(self._play(match, range(first, last + 1))) as batches:
                for batch in batches:
                    yield batch
                    first += len(batch.outcomes)
                    if self.match is not match:
                        break  # An entry has been retired, so the games under way are wrong.

    def _resumed_games(self, details: bool) -> Iterator[Outcome]:
        if not self.writer:
            return
        for number, game in enumerate(self.writer.kept(), start=1):
            if number > self.match.total:
                terminal.warn(f"{self.writer.path} holds more games than were asked for; they stay")
                return
            yield outcome_of(self.match.game, game, details)

    def _play(self, match: Match, numbers: range) -> Generator[Batch, None, None]:
        recorded = bool(self.writer or match.marks)
        play = partial(self.backend.play, match, recorded=recorded)
        if self.reuse:
            return self.reuse.play_the_rest(match, numbers, play)
        return play(numbers, len(numbers))

    def _keep(self, batch: Batch) -> None:
        """Log and record a batch."""
        # The logs come first, since resuming can cut a log but cannot bring a traceback back.
        if batch.origin == PLAYED:
            self.has_played = True
        else:
            self.log.tell_old(batch.outcomes)
        self.log.tell(batch.notes)
        if self.writer:
            self.writer.append(batch.lines)
        if self.reuse and batch.origin == REUSED:
            self.reuse.count(batch.outcomes)

    def _retire(self, name: str, last_game: int) -> None:
        faults = counted(self.log.faults.of(name).total(), "fault")
        terminal.say(
            f"{name} is retired after {faults}, and forfeits its games after {last_game:,}."
        )
        self.match = replace(self.match, retired=self.match.retired | {name})
