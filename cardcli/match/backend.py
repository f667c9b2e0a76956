"""What a back end, where a run's games are played, must do, and the batches that it hands on."""

import json
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from cardcli.engine.referee import Outcome, Referee
from cardcli.entries.entry import Entry
from cardcli.errors import Fault
from cardcli.match.schedule import Match
from cardcli.records.format import game_line

# Where a batch's games come from.
PLAYED = "played"
REUSED = "reused"
RESUMED = "resumed"

LARGEST_BATCH = 500  # games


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
    """A batch holds some finished games, in order."""

    outcomes: list[Outcome] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)  # of the record, if there is one
    notes: list[Note] = field(default_factory=list)
    seconds: float = 0.0  # that they took to play
    origin: str = PLAYED
    move_times: list[tuple[str, float]] = field(default_factory=list)  # by name, if asked for

    def add(self, referee: Referee, number: int, deal: int, recorded: bool) -> None:
        self.outcomes.append(referee.outcome(number, deal))
        if recorded:
            self.lines.append(game_line(referee, number, deal))

    def add_moves(self) -> None:
        """Give each outcome the moves in its line of the record, since grades compare them."""
        for place, line in enumerate(self.lines):
            self.outcomes[place] = self.outcomes[place]._replace(moves=json.loads(line)["moves"])

    def cut_after(self, count: int) -> None:
        """Keep only the first `count` games."""
        del self.outcomes[count:]
        del self.lines[count:]
        self.notes = self._notes_of(self.outcomes[0].number, self.outcomes[-1].number)

    def one_by_one(self) -> Iterator["Batch"]:
        """Yield a batch for each game."""
        for place, outcome in enumerate(self.outcomes):
            notes = self._notes_of(outcome.number, outcome.number)
            yield Batch([outcome], self.lines[place : place + 1], notes)

    def _notes_of(self, first: int, last: int) -> list[Note]:
        return [note for note in self.notes if first <= note.number <= last]


def batches_of_record(outcomes: Iterable[Outcome]) -> Iterator[Batch]:
    """Group the games of a resumed record. A fault may retire an entry, so it ends its batch."""
    batch = Batch(origin=RESUMED)
    for outcome in outcomes:
        batch.outcomes.append(outcome)
        if any(outcome.faults) or len(batch.outcomes) == LARGEST_BATCH:
            yield batch
            batch = Batch(origin=RESUMED)
    if batch.outcomes:
        yield batch


class Backend(ABC):
    """Plays games: `Interactive` in this process, `WorkerPool` on this machine, or a `Cluster`."""

    @abstractmethod
    def admit(self, entry: Entry) -> tuple[Fault | None, list[Note]]:
        """Start a bot. Returns why it cannot play, if it cannot, and what it printed."""

    def prepare(self, match: Match) -> None:  # noqa: B027
        """Get ready for the match, which is now settled. This is the last chance for BadInput."""

    @abstractmethod
    def play(
        self, match: Match, numbers: Iterable[int], count: int, recorded: bool
    ) -> Generator[Batch, None, None]:
        """Yield the games of these `numbers`, in order. `count` is about how many they are."""

    @abstractmethod
    def close(self) -> list[Note]:
        """End every process. Returns what bots printed as they went."""
