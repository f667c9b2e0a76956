"""Where a run's games are played, and what they leave behind."""

import json
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from cardcli.engine.referee import Outcome, Referee
from cardcli.entries.entry import Entry
from cardcli.errors import Fault
from cardcli.match.schedule import Match
from cardcli.records.format import game_line


class Note(NamedTuple):
    """What a player printed in a game, or its fault."""

    number: int
    name: str
    what: str | Fault


class Notes:
    """Collects notes, each under the `number` of the game in hand."""

    def __init__(self, number: int = 0) -> None:
        self.number = number
        self.waiting: list[Note] = []

    def add(self, name: str, what: str | Fault) -> None:
        self.waiting.append(Note(self.number, name, what))

    def take(self) -> list[Note]:
        notes = self.waiting
        self.waiting = []
        return notes


@dataclass
class Batch:
    """Finished games, in order."""

    outcomes: list[Outcome] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)  # of the record, if there is one
    notes: list[Note] = field(default_factory=list)
    seconds: float = 0.0  # that they took to play
    is_old: bool = False  # they come from a record
    move_times: list[tuple[str, float]] = field(default_factory=list)  # by name, if asked for

    def add(self, referee: Referee, number: int, deal: int, recorded: bool) -> None:
        self.outcomes.append(referee.outcome(number, deal))
        if recorded:
            self.lines.append(game_line(referee, number, deal))

    def with_moves(self) -> list[Outcome]:
        pairs = zip(self.outcomes, self.lines, strict=True)
        return [outcome._replace(moves=json.loads(line)["moves"]) for outcome, line in pairs]

    def part(self, start: int, stop: int) -> "Batch":
        outcomes = self.outcomes[start:stop]
        first = outcomes[0].number
        last = outcomes[-1].number
        notes = [note for note in self.notes if first <= note.number <= last]
        return replace(self, outcomes=outcomes, lines=self.lines[start:stop], notes=notes)


class Backend(ABC):
    """Plays games: `Interactive` in this process, `WorkerPool` on this machine, or a `Cluster`."""

    @abstractmethod
    def admit(self, entry: Entry) -> tuple[Fault | None, list[Note]]:
        """Start a bot. Returns why it cannot play, if it cannot, and what it printed."""

    def prepare(self, match: Match) -> None:  # noqa: B027
        """The last chance to raise BadInput, now that the match is settled."""

    @abstractmethod
    def play(
        self, match: Match, numbers: Iterable[int], count: int, recorded: bool
    ) -> Generator[Batch, None, None]:
        """The games, in order. `count` is about how many they are."""

    @abstractmethod
    def close(self) -> list[Note]:
        """End every process. Returns what bots printed as they went."""
