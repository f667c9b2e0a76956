"""A match, and who plays which cards in each of its games."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import combinations, permutations
from math import comb
from pathlib import Path
from typing import Any

from cardcli.cards import Cards
from cardcli.engine.game import Game
from cardcli.engine.referee import Referee
from cardcli.engine.seeds import seat_seeds, seeded_shuffle
from cardcli.engine.table_setup import TableSetup
from cardcli.entries.entry import FUNCTION, HUMAN, Entry, with_names
from cardcli.entries.spec import parse_player
from cardcli.errors import BadInput
from cardcli.records.format import Header, LeftOut
from cardcli.sandbox.restrictions import UNRESTRICTED, Restrictions
from cardcli.settings.keys import MOST_GAMES, RNGS, SCHEDULES
from cardcli.settings.marks import Mark
from cardcli.settings.max_faults import MaxFaults
from cardcli.wording import counted

AGAINST = "against"  # the schedule of a match with references
MOST_TABLES = 50_000

Lineup = tuple[Entry, ...]


@dataclass(frozen=True)
class Match:
    """Entries at one kind of table. A game's number decides its cards and its seats."""

    setup: TableSetup
    entries: Lineup
    croupier: Entry | None = None
    games: int = 12  # at each table
    seed: str = ""
    schedule: str = SCHEDULES[0]
    duplicate: bool = False
    name: str = ""
    references: Lineup = ()
    max_faults: MaxFaults | None = None
    retired: frozenset[str] = frozenset()  # the entries that have reached it
    restrictions: Restrictions = UNRESTRICTED
    rng: str = RNGS[0]
    marks: tuple[Mark, ...] = ()
    left_out: Lineup = ()  # the entries that cannot play

    @classmethod
    def of(cls, setup: TableSetup, lineup: Sequence[Entry], **rest: Any) -> "Match":
        """In a game with a bank, the first of the `lineup` is the croupier."""
        croupier = lineup[0] if setup.croupiers else None
        return cls(setup, tuple(lineup[setup.croupiers :]), croupier, **rest)

    @property
    def game(self) -> Game:
        return self.setup.game

    @cached_property
    def everyone(self) -> Lineup:
        """The croupier, the entries, the references, and the built-ins that fill seats."""
        named = (self.croupier, *self.entries) if self.croupier else self.entries
        return *named, *self.references, *self.fillers

    @cached_property
    def fillers(self) -> Lineup:
        if self.references:
            return ()
        fewest = min(self.setup.entrants, len(self.entries))
        if self.schedule == "shuffle":
            fewest = len(self.entries) % self.setup.entrants or self.setup.entrants
        robot = replace(parse_player(self.game.filler, self.game, Path()), unranked=True)
        taken = [entry.name for entry in (*self.entries, self.croupier) if entry]
        return tuple(with_names([robot] * (self.setup.players - fewest), taken))

    @property
    def functions(self) -> int:
        return sum(entry.kind == FUNCTION for entry in self.everyone)

    @property
    def people(self) -> int:
        return sum(entry.kind == HUMAN for entry in self.everyone)

    @cached_property
    def table_count(self) -> int:
        players = len(self.entries)
        if self.references:
            return players * len(self.references)
        together = min(self.setup.entrants, players)
        if self.schedule == "shuffle":
            return -(-players // together)
        if self.schedule == "gauntlet":
            return comb(players - 1, together - 1)
        return comb(players, together)

    @cached_property
    def rotations(self) -> int:
        """How many times a table plays each deal."""
        return self.setup.players if self.duplicate else 1

    @property
    def total(self) -> int:
        return self.games * self.table_count

    @property
    def deals(self) -> int:
        return -(-self.games // self.rotations)

    @property
    def games_in_deck(self) -> int:
        return len(self.setup.deck) // self.game.packs_per_game() * self.rotations

    def fitted_to_deck(self, games: int | None) -> "Match":
        """With a deck, as many games as it can deal; unless `games` are asked for."""
        if not self.setup.deck:
            return self
        if games and games > self.games_in_deck:
            raise BadInput(
                f"the deck's {counted(len(self.setup.deck), 'pack')} can deal "
                f"{counted(self.games_in_deck, 'game')}, not {games:,}; ask for fewer, or add packs"
            )
        return replace(self, games=games or self.games_in_deck)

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
    def _tables(self) -> list[Lineup]:
        if self.references:
            others = self.setup.players - 1
            return [(own, *[other] * others) for own in self.entries for other in self.references]
        together = min(self.setup.entrants, len(self.entries))
        if self.schedule == "gauntlet":
            return [
                (self.entries[0], *rest) for rest in combinations(self.entries[1:], together - 1)
            ]
        return list(combinations(self.entries, together))

    @cached_property
    def _orders(self) -> list[tuple[int, ...]]:
        """Every way for the players to follow one another."""
        return [(0, *rest) for rest in permutations(range(1, self.setup.players))]

    def seating(self, number: int) -> tuple[int, Lineup]:
        """The deal of game `number`, and its players by seat. All numbers count from 1."""
        turn, table = divmod(number - 1, self.table_count)
        deal, rotation = divmod(turn, self.rotations)
        if self.schedule == "shuffle":
            order = _shuffled_places(len(self.entries), self.seed, deal + 1)
            room = self.setup.entrants
            lineup = tuple(
                self.entries[place] for place in order[table * room : (table + 1) * room]
            )
        else:
            lineup = self._tables[table]
        lineup = (lineup + self.fillers)[: self.setup.players]
        if self.croupier:
            return deal + 1, (self.croupier, *lineup)
        if self.duplicate and self.setup.players > 2:
            lineup = tuple(lineup[place] for place in self._orders[deal % len(self._orders)])
        lead = rotation if self.duplicate else deal % self.setup.players
        return deal + 1, (lineup[lead:] + lineup[:lead]) * (self.setup.seats // self.setup.players)

    def pack(self, deal: int, place: int) -> Cards:
        """The deal's pack; in a game with several, the one at `place`, from 0."""
        number = (deal - 1) * self.game.packs_per_game() + place
        if self.setup.deck:
            return self.setup.deck[number]
        return _shuffled_pack(self.game, self.seed, number + 1)

    def referee(
        self, number: int, deal: int, lineup: Lineup, labels: Mapping[str, str] | None = None
    ) -> Referee:
        names = [entry.name for entry in lineup]
        seeds = seat_seeds(self.seed, deal if self.rng == "deal" else number, len(lineup), self.rng)
        shown = [labels.get(name, name) for name in names] if labels else ()
        return Referee(self.game, names, lambda place: self.pack(deal, place), seeds, shown)

    def header(self) -> Header:
        return Header(
            self.game,
            self.seed,
            self.setup.seats,
            tuple(entry.for_record() for entry in self.everyone),
            self.setup.entrants,
            self.schedule,
            self.duplicate,
            self.setup.deck_digest,
            max_faults=self.max_faults,
            sandbox=self.restrictions.sandbox,
            memory=self.restrictions.memory,
            name=self.name,
            move_time=self.setup.bot_time,
            rng=self.rng,
            marks=self.marks,
            games=self.games if self.marks else 0,
            left_out=tuple(
                LeftOut(entry.name, entry.reason) for entry in self.left_out if not entry.unranked
            ),
        )


# The games of a deal follow one another, and share these shuffles.


@lru_cache(maxsize=16)
def _shuffled_pack(game: Game, seed: str, number: int) -> Cards:
    return seeded_shuffle(game.pack(), seed, "pack", number)


@lru_cache(maxsize=1)
def _shuffled_places(count: int, seed: str, deal: int) -> tuple[int, ...]:
    return seeded_shuffle(range(count), seed, "seating", deal)
