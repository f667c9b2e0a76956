"""What is played at a table and how, for a match and for the lobby alike."""

import math
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Self

from cardcli.cards import Cards, spell
from cardcli.engine.game import Game
from cardcli.errors import BadInput

BOT_TIME = 5.0  # seconds for a move, unless another limit is given


@dataclass(frozen=True)
class TableSetup:
    """A game, the size of its table, where its cards come from, and its time limits."""

    game: Game
    seats: int  # with the croupier's
    players: int  # besides a croupier; in a match of teams, each plays two seats
    entrants: int  # how many of those are entries; fillers are the rest
    deck: tuple[Cards, ...] = ()
    bot_time: float = BOT_TIME
    people_time: float = math.inf

    @classmethod
    def of(cls, game: Game, asked: int | None = None) -> Self:
        """Return the smallest table with the seats `asked` for, and one player to a side."""
        seats = game.seats_for(asked or 1)
        asked = asked or seats
        croupiers = int(game.has_bank)
        sides = len(set(game.sides(seats)))
        if asked <= croupiers:
            raise BadInput(f"the seats include the croupier's; make it {seats}")
        if sides < seats and asked < seats - 1:
            raise BadInput(f"teams need {seats} seats; make it {seats}")
        return cls(game, seats, sides - croupiers, min(asked, sides) - croupiers)

    @property
    def croupiers(self) -> int:
        """The number of croupiers: 1 if seat 0 holds a bank, and else 0."""
        return int(self.game.has_bank)

    @property
    def teams(self) -> bool:
        return len(set(self.game.sides(self.seats))) < self.seats

    @property
    def deck_digest(self) -> str | None:
        if not self.deck:
            return None
        return sha256("\n".join(map(spell, self.deck)).encode()).hexdigest()

    def one_to_a_seat(self) -> Self:
        """Return the same table with an entry of its own in every seat, also in teams."""
        places = self.seats - self.croupiers
        return replace(self, players=places, entrants=places)

    def timed(self, move_time: float | None) -> Self:
        """Return the same table with this limit for everybody, if one is given."""
        if not move_time:
            return self
        return replace(self, bot_time=move_time, people_time=move_time)
