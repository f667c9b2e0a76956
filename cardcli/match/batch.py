"""Playing games to their end, and what they leave behind."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from cardcli.errors import Fault
from cardcli.files.record import game_line
from cardcli.players.player import Player
from cardcli.referee import Outcome, Referee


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
