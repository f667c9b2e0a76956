"""Where a run's games are played, and what they leave behind."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from cardcli.engine.referee import Outcome, Referee
from cardcli.entries.entry import Entry
from cardcli.errors import Fault
from cardcli.match.schedule import Match
from cardcli.players.player import Player
from cardcli.records.format import game_line


class Note(NamedTuple):
    """What a player printed in a game, or its fault."""

    number: int
    name: str
    what: str | Fault


@dataclass
class Batch:
    """Finished games, in order."""

    outcomes: list[Outcome] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)  # of the record, if there is one
    notes: list[Note] = field(default_factory=list)
    seconds: float = 0.0  # that they took to play
    is_old: bool = False  # they come from a record
    move_times: list[tuple[str, float]] = field(default_factory=list)  # by name, if asked for

    def play(
        self, referee: Referee, players: Sequence[Player], number: int, deal: int, recorded: bool
    ) -> None:
        """Play one more game."""
        state, stand_ins, move = referee.state, referee.stand_ins, referee.move
        for place, player in enumerate(players):
            player.start(place, len(players), referee.seeds[place])
        while (seat := state.turn) is not None:
            if seat in stand_ins:
                move(referee.stand_in_move(seat))
                continue
            try:
                move(players[seat].choose(state, seat))
            except Fault as fault:
                referee.forfeit(seat, fault.kind, fault.recorded)
                players[seat].close()
                self.notes.append(Note(number, referee.names[seat], fault))
        self.outcomes.append(outcome := referee.outcome(number, deal))
        for player in players:
            player.end(outcome.scores)
        if recorded:
            self.lines.append(game_line(referee, number, deal))

    def part(self, start: int, stop: int) -> "Batch":
        outcomes = self.outcomes[start:stop]
        first, last = outcomes[0].number, outcomes[-1].number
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
