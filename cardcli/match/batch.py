"""Played games on their way from wherever they were played, and what plays them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from cardcli.engine import Outcome, Player, Referee, play_out
from cardcli.errors import Fault
from cardcli.files.record import as_line
from cardcli.match.schedule import Match
from cardcli.players.bot import Bot
from cardcli.players.entry import Entry


class Note(NamedTuple):
    """What a player printed in a game, or its fault."""

    number: int
    name: str
    what: str | Fault


@dataclass
class Batch:
    """Consecutive games."""

    outcomes: list[Outcome] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)  # of the record, if there is one
    notes: list[Note] = field(default_factory=list)
    seconds: float = 0.0  # that they took to play

    def play(
        self,
        referee: Referee,
        players: Sequence[Player],
        seeds: Sequence[str],
        numbers: tuple[int, int],
        recorded: bool,
        on_move: Callable[[], None] | None = None,
        on_fault: Callable[[int, Fault], None] | None = None,
    ) -> None:
        """Play one more game. `numbers` are its own and its deal's."""

        def note(seat: int, fault: Fault) -> None:
            if isinstance(bot := players[seat], Bot):
                bot.close()
            self.notes.append(Note(numbers[0], referee.names[seat], fault))
            if on_fault:
                on_fault(seat, fault)

        play_out(referee, players, seeds, note, on_move)
        self.outcomes.append(outcome := referee.outcome(*numbers))
        for player in players:
            player.end(outcome.scores)
        if recorded:
            self.lines.append(as_line(referee.transcript(*numbers)))

    def cut_after(self, count: int) -> None:
        del self.outcomes[count:], self.lines[count:]
        self.notes = [note for note in self.notes if note.number <= self.outcomes[-1].number]


class Venue(ABC):
    """Where games are played: in this process, in workers, or on a cluster."""

    @abstractmethod
    def admit(self, entry: Entry) -> tuple[Fault | None, list[Note]]:
        """Start a bot. Returns why it cannot play, if it cannot, and what it printed."""

    def prepare(self, match: Match) -> None:  # noqa: B027
        """The last chance to raise BadInput, now that the match is settled."""

    @abstractmethod
    def play(self, match: Match, numbers: range, recorded: bool) -> Iterator[Batch]:
        """The games, in order."""

    @abstractmethod
    def close(self) -> list[Note]:
        """End every process. Returns what bots printed as they went."""
