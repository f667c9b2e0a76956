"""A match, and who plays which cards in each of its games."""

from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from itertools import combinations, permutations
from math import comb
from pathlib import Path
from typing import Any

from cardcli.cards import Cards, spell
from cardcli.chance import seat_seeds, seeded_shuffle
from cardcli.engine import Referee
from cardcli.errors import BadInput
from cardcli.game import Game
from cardcli.house_rules import HouseRules
from cardcli.players.entry import HUMAN, Entry, christened, parse_player

SCHEDULES = ("round-robin", "gauntlet", "shuffle")
MOST_PLAYERS, MOST_TABLES, MOST_GAMES = 256, 50_000, 10**9
BOT_TIME = 5.0

Table = tuple[Entry, ...]


@dataclass(frozen=True)
class Match:
    game: Game
    rules: HouseRules
    seats: int
    chairs: int  # players at a table, besides a croupier; in teams, one may play two seats
    entrants: int  # how many of the chairs are for entries; robots take the rest
    entries: Table
    croupier: Entry | None = None
    games: int = 12  # at each table
    seed: str = ""
    schedule: str = SCHEDULES[0]
    duplicate: bool = False
    bot_time: float | None = BOT_TIME
    people_time: float | None = None
    deck: tuple[Cards, ...] = ()
    name: str = ""

    @cached_property
    def everyone(self) -> Table:
        """The croupier, the entries and the robots that fill seats."""
        named = (self.croupier, *self.entries) if self.croupier else self.entries
        return *named, *self.fillers

    @cached_property
    def fillers(self) -> Table:
        fewest = min(self.entrants, len(self.entries))
        if self.schedule == "shuffle":
            fewest = len(self.entries) % self.entrants or self.entrants
        robot = replace(parse_player(self.game.filler, self.game, Path()), filler=True)
        taken = [entry.name for entry in (*self.entries, self.croupier) if entry]
        return tuple(christened([robot] * (self.chairs - fewest), taken))

    @property
    def people(self) -> int:
        return sum(entry.kind == HUMAN for entry in self.everyone)

    @cached_property
    def table_count(self) -> int:
        players = len(self.entries)
        together = min(self.entrants, players)
        if self.schedule == "shuffle":
            return -(-players // together)
        if self.schedule == "gauntlet":
            return comb(players - 1, together - 1)
        return comb(players, together)

    @cached_property
    def rotations(self) -> int:
        """How many times a table plays each deal."""
        return self.chairs if self.duplicate else 1

    @property
    def total(self) -> int:
        return self.games * self.table_count

    @property
    def games_in_deck(self) -> int:
        return len(self.deck) // self.game.packs_per_game(self.rules) * self.rotations

    def check_size(self) -> None:
        if self.table_count > MOST_TABLES:
            raise BadInput(
                f"this makes {self.table_count:,} tables, over the limit of {MOST_TABLES:,}; "
                "use `schedule: shuffle`"
            )
        if self.total > MOST_GAMES:
            raise BadInput(
                f"this makes {self.total:,} games, over the limit of 10^9; ask for fewer"
            )

    @cached_property
    def _tables(self) -> list[Table]:
        together = min(self.entrants, len(self.entries))
        if self.schedule == "gauntlet":
            return [
                (self.entries[0], *rest) for rest in combinations(self.entries[1:], together - 1)
            ]
        return list(combinations(self.entries, together))

    @cached_property
    def _orders(self) -> list[tuple[int, ...]]:
        """Every way for the chairs to follow one another."""
        return [(0, *rest) for rest in permutations(range(1, self.chairs))]

    @cached_property
    def _recent(self) -> dict[str, tuple[int, Any]]:
        return {}

    def _once_a_deal(self, what: str, deal: int, items: Any) -> Any:
        """A shuffle that every game of a deal shares."""
        if what not in self._recent or self._recent[what][0] != deal:
            self._recent[what] = deal, seeded_shuffle(items, self.seed, what, deal)
        return self._recent[what][1]

    def seating(self, number: int) -> tuple[int, Table]:
        """The deal of game `number`, and its players by seat. All numbers count from 1."""
        turn, table = divmod(number - 1, self.table_count)
        deal, rotation = divmod(turn, self.rotations)
        if self.schedule == "shuffle":
            drawn = self._once_a_deal("seating", deal + 1, self.entries)
            seated = drawn[table * self.entrants : (table + 1) * self.entrants]
        else:
            seated = self._tables[table]
        seated = (seated + self.fillers)[: self.chairs]
        if self.croupier:
            return deal + 1, (self.croupier, *seated)
        if self.duplicate and self.chairs > 2:
            seated = tuple(seated[chair] for chair in self._orders[deal % len(self._orders)])
        lead = rotation if self.duplicate else deal % self.chairs
        return deal + 1, (seated[lead:] + seated[:lead]) * (self.seats // self.chairs)

    def pack(self, deal: int, place: int) -> Cards:
        """The deal's pack; in a game with several, the one at `place`, from 0."""
        number = (deal - 1) * self.game.packs_per_game(self.rules) + place
        if self.deck:
            return self.deck[number]
        pack: Cards = self._once_a_deal("pack", number + 1, self.game.pack(self.rules))
        return pack

    def referee(self, deal: int, seated: Table) -> Referee:
        names = [entry.name for entry in seated]
        return Referee(self.game, self.rules, names, lambda place: self.pack(deal, place))

    def seeds(self, number: int) -> list[str]:
        return seat_seeds(self.seed, number, self.seats)

    def header(self) -> dict[str, Any]:
        deck = "\n".join(map(spell, self.deck)).encode()
        return {
            "game": self.game.name,
            "seed": self.seed,
            "seats": self.seats,
            "rules": dict(self.rules),
            "players": [entry.described() for entry in self.everyone],
            "entrants": self.entrants,
            "schedule": self.schedule,
            "duplicate": self.duplicate,
            "deck": sha256(deck).hexdigest() if deck else None,
        }
