"""Chooses the games of a record that are to be reviewed, and whose moves in them."""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from cardcli.coach.reviewing import Task
from cardcli.errors import BadInput
from cardcli.records.file import Reader
from cardcli.records.format import RecordedGame
from cardcli.wording import brief, closest


def reviewable(record: str) -> Reader:
    """Open a record, and refuse one of a game that the coach does not know."""
    reader = Reader(record)
    game = reader.header.game
    if not game.has_review:
        instead = f"odds {game.name}" if game.has_bank else "replay"
        raise BadInput(
            f"{record} is a record of {game.name}, which has no review; try `cardcli {instead}`"
        )
    return reader


def tasks_of(
    reader: Reader, number: int | None, wanted: Sequence[str], effort: int
) -> Iterator[Task]:
    """Yield a task for each game with a `wanted` player, or for game `number` alone.

    If no player is named, all are wanted. If there is no such game, it raises BadInput.
    """
    everyone: dict[str, None] = {}  # The names keep their order, as they would not in a set.
    has_found = False
    for game in reader.games(number):
        everyone.update(dict.fromkeys(game.players))
        players = _wanted_in(game, wanted)
        if players:
            has_found = True
            # A row's reason names the players as its other columns do.
            yield Task(reader.header.game, game, players, effort, labels=game.players)
    if not has_found:
        where = f"game {number}" if number else reader.path
        raise _nothing_to_review(where, wanted, everyone)


def count_games(reader: Reader, wanted: Collection[str]) -> int:
    """Count the tasks, for a progress bar. A pipe can be read only once, so it counts as 0."""
    count = 0
    if os.path.isfile(reader.path):
        with suppress(BadInput):  # The review will come to that line, and say so.
            for game in reader:
                if _wanted_in(game, wanted):
                    count += 1
    return count


def _wanted_in(game: RecordedGame, wanted: Collection[str]) -> tuple[str, ...]:
    labels = dict(zip(game.players, game.labels, strict=True))  # A team's player has two seats.
    return tuple(name for name in labels if not wanted or name in wanted or labels[name] in wanted)


def _nothing_to_review(where: str, wanted: Sequence[str], names: Collection[str]) -> BadInput:
    if not wanted or not names:
        return BadInput(f"{where} has no game to review; name a record with a finished game")
    close = closest(wanted[0], names)
    fix = f"did you mean `{close}`?" if close else f"choose from {brief(', '.join(names), 200)}"
    return BadInput(f"{where} has no player `{brief(wanted[0])}`; {fix}")
