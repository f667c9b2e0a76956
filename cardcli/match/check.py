"""The steps of `check`: what a bot must do for a match's results to be trusted."""

import json
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

from cardcli import terminal
from cardcli.errors import Fault
from cardcli.game import Game
from cardcli.match.batch import Batch
from cardcli.match.schedule import Match
from cardcli.match.worker import WorkerSetup
from cardcli.match.workers import Workers
from cardcli.players.entry import Entry, parse_player
from cardcli.players.names import with_names
from cardcli.players.program import UnfinishedLine
from cardcli.table_setup import TableSetup

STEPS = {
    "loads": "",
    "legal": "It must answer with one of the view's `moves` in every position of this game.",
    "time": "Think less, or allow more with --move-time.",
    "repeatable": "Take all chance from `rng` (a program: from `seed`), and none from the clock.",
    "independent": "Keep nothing from game to game; work it out from the view instead.",
}


class Finding(NamedTuple):
    """How one step went."""

    step: str
    result: str  # ok, failed or skipped
    detail: str = ""
    trace: str = ""


def failure(step: str, cause: str, trace: str = "") -> list[Finding]:
    """This step fails, those before it have passed, and the rest are not tried."""
    steps, failed = (
        list(STEPS),
        Finding(step, "failed", ". ".join(filter(None, [cause, STEPS[step]])), trace),
    )
    place = steps.index(step)
    return [
        *(Finding(earlier, "ok") for earlier in steps[:place]),
        failed,
        *(Finding(later, "skipped") for later in steps[place + 1 :]),
    ]


def examine(entry: Entry, game: Game, seed: str, move_time: float, games: int) -> list[Finding]:
    plan = [
        (match, number) for match in _tables(entry, game, seed) for number in range(1, games + 1)
    ]
    first = []
    with closing(Workers(WorkerSetup(game, move_time))) as workers:
        if fault := workers.admit(entry)[0]:
            return failure("loads", fault.cause, fault.trace)
        for match, number in plan:
            first.append(batch := workers.play_batch(match, range(number, number + 1), True))
            for _, name, what in batch.notes:
                if not isinstance(what, Fault):
                    terminal.quote(name, what)
                elif name == entry.name:
                    return _faulted(what, f"In seat {_seat(batch, name)} of {match.setup.seats}")
    # The same games in a new process; then backwards, so that each follows other games than before.
    for step, order in ("repeatable", 1), ("independent", -1):
        with closing(Workers(WorkerSetup(game, move_time))) as workers:
            for (match, number), before in list(zip(plan, first, strict=True))[::order]:
                again = workers.play_batch(match, range(number, number + 1), True)
                if again.lines != before.lines:
                    return failure(step, _difference(before, again, order))
    return [Finding(step, "ok") for step in STEPS]


def _seat(batch: Batch, name: str) -> int:
    return batch.outcomes[0].players.index(name)


def _faulted(fault: Fault, where: str) -> list[Finding]:
    if fault.kind == "timeout":
        findings = failure("time", f"{where}, {fault.cause}")
        findings[1] = Finding("legal", "skipped")
        if isinstance(fault, UnfinishedLine):
            findings[2] = Finding("time", "failed", f"{where}, {fault.cause}")
        return findings
    return failure("legal", f"{where}, {fault.cause}", fault.trace)


def _difference(before: Batch, again: Batch, order: int) -> str:
    when = "in another process" if order > 0 else "after other games"
    moves = [json.loads(batch.lines[0])["moves"] for batch in (before, again)]
    for (_, old), (_, new) in zip(*moves, strict=False):
        if old != new:
            return f"With the same cards and seed it played `{old}`, but {when} `{new}`"
    return f"With the same cards and seed it forfeited {when}"


def _tables(entry: Entry, game: Game, seed: str) -> Iterator[Match]:
    """The bot in each seat of each size of table, among random players."""
    random = parse_player("random", game)
    for seats in game.table_sizes():
        setup = TableSetup.of(game, seats).one_to_a_seat()
        first = setup.croupiers
        for seat in [0] if entry.croupier else range(first, seats):
            others = [replace(random, croupier=bool(first)), *[random] * (seats - 1)]
            lineup = with_names(others, [entry.name])
            lineup[seat] = entry
            croupier = lineup[0] if first else None
            yield Match(setup, tuple(lineup[first:]), croupier, seed=f"{seed} {seats} {seat}")
