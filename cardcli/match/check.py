"""The steps of `check`: what a bot must do for a match's results to be trusted."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

from cardcli.engine.table_setup import TableSetup
from cardcli.entries.entry import BROKEN, Entry, with_names
from cardcli.entries.spec import parse_player
from cardcli.errors import Fault
from cardcli.match.backend import Batch
from cardcli.match.schedule import Match
from cardcli.match.worker import WorkerSetup
from cardcli.match.worker_pool import WorkerPool
from cardcli.players.player import OnPrint
from cardcli.players.program import UnfinishedLine
from cardcli.settings.restrictions import Restrictions

STEPS = {
    "loads": "",
    "legal": "It must answer with one of the view's `moves` in every position of this game.",
    "time": "Think less. If the limit is yours to set, --move-time or --game-time raises it.",
    "repeatable": "For random choices use only `rng` (in a program, `seed`), never the clock.",
    "independent": "Keep nothing from game to game; work it out from the view instead.",
}
_READS_THE_CLOCK = re.compile(
    r"\b(default_timer|monotonic|perf_counter|process_time|thread_time|time|now|nanoTime|clock)(_ns)?\("
)
_CLOCK_ADVICE = (
    "It reads the clock (`{}`). If its search stops by the clock, it gets further in one run than "
    "in another: stop after a fixed amount of work, and keep the clock only as a guard."
)


class Finding(NamedTuple):
    """How one step went."""

    step: str
    result: str  # ok, failed or skipped
    detail: str = ""
    trace: str = ""


def failure(step: str, cause: str, trace: str = "", advice: str = "") -> list[Finding]:
    """Fail this step. Those before it have passed, and the rest are skipped."""
    steps = list(STEPS)
    place = steps.index(step)
    detail = ". ".join(filter(None, [cause, advice or STEPS[step]]))
    return [
        *(Finding(earlier, "ok") for earlier in steps[:place]),
        Finding(step, "failed", detail, trace),
        *(Finding(later, "skipped") for later in steps[place + 1 :]),
    ]


class Checked(NamedTuple):
    """How each step went, and the seconds that each move took."""

    findings: list[Finding]
    move_times: Sequence[float] = ()


def examine(
    entry: Entry,
    tables: Sequence[TableSetup],
    seed: str,
    games: int,
    restrictions: Restrictions,
    on_print: OnPrint,
) -> Checked:
    """Take a bot through the steps. It plays this many `games` in each seat of each table."""
    if entry.kind == BROKEN:
        return Checked(failure("loads", entry.problem))
    game, time = tables[0].game, tables[0].bot_time
    setup = WorkerSetup(game, time, timed=True, restrictions=restrictions, builds=bool(entry.build))
    plan = [
        (match, number)
        for table in tables
        for match in _in_each_seat(entry, table, seed)
        for number in range(1, games + 1)
    ]
    played = []
    times = []
    with closing(WorkerPool(setup)) as workers:
        fault, notes = workers.admit(entry)
        if fault:  # Its last words are in the trace, so the notes are not shown.
            return Checked(failure("loads", fault.cause, fault.trace))
        for note in notes:
            on_print(note.name, str(note.what))
        for match, number in plan:
            batch = workers.play_batch(match, [number], recorded=True)
            played.append((match, number, batch))
            times += [seconds for name, seconds in batch.move_times if name == entry.name]
            for _, name, what in batch.notes:
                if not isinstance(what, Fault):
                    on_print(name, what)
                elif name == entry.name:
                    where = f"In seat {_seat(batch, name)} of {match.setup.seats}"
                    return Checked(_faulted(what, where, match.game.has_bank), times)
        # The games are played again in a new process, and then backwards, after other games.
        for step, games_again in ("repeatable", played), ("independent", played[::-1]):
            with closing(WorkerPool(workers.setup)) as others:
                for match, number, before in games_again:
                    again = others.play_batch(match, [number], recorded=True)
                    if again.lines != before.lines:
                        return Checked(_unrepeatable(entry, step, before, again), times)
    return Checked([Finding(step, "ok") for step in STEPS], times)


def _seat(batch: Batch, name: str) -> int:
    return batch.outcomes[0].players.index(name)


def _faulted(fault: Fault, where: str, has_bank: bool) -> list[Finding]:
    if fault.kind == "timeout":
        findings = failure("time", f"{where}, {fault.cause}")
        findings[1] = Finding("legal", "skipped")
        if isinstance(fault, UnfinishedLine):
            findings[2] = Finding("time", "failed", f"{where}, {fault.cause}")
        return findings
    # Against a bank, the view's `moves` do not list every legal stake.
    advice = "It must make a legal move in every position." if has_bank else ""
    return failure("legal", f"{where}, {fault.cause}", fault.trace, advice)


def _unrepeatable(entry: Entry, step: str, before: Batch, again: Batch) -> list[Finding]:
    when = "in another process" if step == "repeatable" else "after other games"
    difference = _difference(before, again, when)
    found = _READS_THE_CLOCK.search(entry.source())
    if found:
        return failure(step, difference, advice=f"{STEPS[step]} {_CLOCK_ADVICE.format(found[1])}")
    return failure(step, difference)


def _difference(before: Batch, again: Batch, when: str) -> str:
    moves = [json.loads(batch.lines[0])["moves"] for batch in (before, again)]
    for (_, old), (_, new) in zip(*moves, strict=False):
        if old != new:
            return f"With the same cards and seed it played `{old}`, but {when} `{new}`"
    return f"With the same cards and seed it forfeited {when}"


def _in_each_seat(entry: Entry, table: TableSetup, seed: str) -> Iterator[Match]:
    """Yield a match for each seat that the bot may take, among random players."""
    random = parse_player("random", table.game)
    setup = replace(table.one_to_a_seat(), deck=())
    others = [replace(random, croupier=bool(setup.croupiers)), *[random] * (setup.seats - 1)]
    seats = range(1) if entry.croupier else range(setup.croupiers, setup.seats)
    for seat in seats:
        lineup = with_names(others, [entry.name])
        lineup[seat] = entry
        yield Match.of(setup, lineup, seed=f"{seed} {setup.seats} {seat}")
