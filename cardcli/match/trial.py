"""The steps of `check`: what a bot must do for a match's results to be trusted."""

import json
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

from cardcli import terminal
from cardcli.errors import Fault
from cardcli.game import Game
from cardcli.house_rules import HouseRules
from cardcli.match.batch import Batch
from cardcli.match.schedule import Match
from cardcli.match.worker import WorkerSetup
from cardcli.match.workers import Workers
from cardcli.players.entry import Entry, christened, parse_player
from cardcli.players.program import UnfinishedLine

STEPS = {
    "loads": "",
    "legal": "It must answer with one of the view's `moves` in every position of this game.",
    "time": "Think less, or allow more with --move-time.",
    "repeatable": "Take all chance from `rng` (a program: from `seed`), and none from the clock.",
    "independent": "Keep nothing from game to game; work it out from the view instead.",
}


class Finding(NamedTuple):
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


def examine(
    entry: Entry, game: Game, rules: HouseRules, seed: str, move_time: float | None, games: int
) -> list[Finding]:
    plan = [
        (match, number)
        for match in _tables(entry, game, rules, seed)
        for number in range(1, games + 1)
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
                    return _faulted(what, f"In seat {_seat(batch, name)} of {match.seats}")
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


def _tables(entry: Entry, game: Game, rules: HouseRules, seed: str) -> Iterator[Match]:
    """The bot in each seat of each size of table, among random players."""
    random = parse_player("random", game)
    for seats in game.table_sizes(rules):
        apart = bool(game.croupiers)
        for place in [0] if entry.croupier else range(apart, seats):
            seated = christened(
                [replace(random, croupier=apart), *[random] * (seats - 1)], [entry.name]
            )
            seated[place] = entry
            chairs, croupier = seats - apart, seated[0] if apart else None
            own_seed = f"{seed} {seats} {place}"
            yield Match(
                game, rules, seats, chairs, chairs, tuple(seated[apart:]), croupier, seed=own_seed
            )
