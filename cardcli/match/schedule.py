"""A match, and who plays which cards in each of its games."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from itertools import combinations, permutations
from math import ceil, comb
from pathlib import Path
from typing import Any

from cardcli.cards import Cards
from cardcli.engine.game import Game
from cardcli.engine.referee import Referee
from cardcli.engine.seeds import seat_seeds, seeded_shuffle
from cardcli.engine.table_setup import TableSetup
from cardcli.entries.entry import BUILT_IN, FUNCTION, HUMAN, Entry, with_names
from cardcli.entries.fingerprint import game_digest
from cardcli.entries.spec import parse_player
from cardcli.errors import BadInput
from cardcli.records.format import Header, LeftOut
from cardcli.settings.keys import MOST_GAMES, RNGS, SCHEDULES
from cardcli.settings.marks import Mark
from cardcli.settings.max_faults import MaxFaults
from cardcli.settings.restrictions import UNRESTRICTED, Restrictions
from cardcli.wording import counted

AGAINST = "against"  # the schedule of a match with references
MOST_TABLES = 50_000

Lineup = tuple[Entry, ...]


@dataclass(frozen=True)
class Match:
    """A match has entries at one kind of table. A game's number decides its cards and its seats."""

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
        if setup.croupiers:
            return cls(setup, tuple(lineup[1:]), lineup[0], **rest)
        return cls(setup, tuple(lineup), None, **rest)

    @property
    def game(self) -> Game:
        return self.setup.game

    @cached_property
    def everyone(self) -> Lineup:
        """The croupier, the entries, the references, and the built-ins that fill seats."""
        players = *self.entries, *self.references, *self.fillers
        if self.croupier:
            return self.croupier, *players
        return players

    @property
    def house_banks(self) -> bool:
        """Whether the game's usual croupier holds the bank, under any name."""
        croupier = self.croupier
        return bool(croupier and croupier.kind == BUILT_IN and croupier.stem == self.game.house)

    @property
    def can_retire(self) -> set[str]:
        """The names that `max_faults` applies to: ranked players who are not people."""
        return {each.name for each in self.everyone if not each.unranked and each.kind != HUMAN}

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
            return ceil(players / together)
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
        return ceil(self.games / self.rotations)

    def numbers_of(self, deal: int) -> range:
        """Return the numbers of the games that are played with this deal."""
        size = self.table_count * self.rotations
        return range((deal - 1) * size + 1, min(deal * size, self.total) + 1)

    @property
    def games_in_deck(self) -> int:
        return len(self.setup.deck) // self.game.packs_per_game() * self.rotations

    def fitted_to_deck(self, games: int | None) -> "Match":
        """Return the match with as many games as its deck can deal, unless `games` are given."""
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
        """Return the deal of game `number`, and its players by seat. Both numbers count from 1."""
        turn, table = divmod(number - 1, self.table_count)
        deal, rotation = divmod(turn, self.rotations)
        players = self.setup.players
        lineup = (self._entries_at(table, deal) + self.fillers)[:players]
        if self.croupier:
            return deal + 1, (self.croupier, *lineup)
        lead = deal % players
        if self.duplicate:
            lead = rotation
            if players > 2:
                lineup = tuple(lineup[place] for place in self._orders[deal % len(self._orders)])
        seats_each = self.setup.seats // players  # A team's player has two.
        return deal + 1, (lineup[lead:] + lineup[:lead]) * seats_each

    def _entries_at(self, table: int, deal: int) -> Lineup:
        """Return who meets at this table in this deal. Here both count from 0."""
        if self.schedule != "shuffle":
            return self._tables[table]
        order = _shuffled_places(len(self.entries), self.seed, deal + 1)
        room = self.setup.entrants
        return tuple(self.entries[place] for place in order[table * room : (table + 1) * room])

    def pack(self, deal: int, place: int) -> Cards:
        """Return the deal's pack. A game may have several, whose `place` counts from 0."""
        number = (deal - 1) * self.game.packs_per_game() + place
        if self.setup.deck:
            return self.setup.deck[number]
        return _shuffled_pack(self.game, self.seed, number + 1)

    def referee(
        self, number: int, deal: int, lineup: Lineup, labels: Mapping[str, str] | None = None
    ) -> Referee:
        """Return a referee for a new game. `labels` are what people read in place of names."""
        names = [entry.name for entry in lineup]
        seeds = seat_seeds(self.seed, deal if self.rng == "deal" else number, len(lineup), self.rng)
        shown = names
        if labels:
            shown = [labels.get(name, name) for name in names]
        return Referee(self.game, names, partial(self.pack, deal), seeds, shown)

    def header(self) -> Header:
        entries = [entry for entry in (*self.entries, *self.left_out) if not entry.unranked]
        hand_ins = [entry for entry in entries if entry.root or self.marks]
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
            game_time=self.restrictions.game_time,
            name=self.name,
            move_time=self.setup.bot_time,
            rng=self.rng,
            marks=self.marks,
            games=self.games if self.marks else 0,
            left_out=tuple(
                LeftOut(entry.name, entry.reason) for entry in self.left_out if not entry.unranked
            ),
            files={entry.name: entry.own_file for entry in hand_ins if entry.own_file},
            passed_over={entry.name: entry.passed_over for entry in hand_ins if entry.passed_over},
            game_code=game_digest(self.game),
        )


# The games of a deal follow one another, and share these shuffles.


@lru_cache(maxsize=16)
def _shuffled_pack(game: Game, seed: str, number: int) -> Cards:
    return seeded_shuffle(game.pack(), seed, "pack", number)


@lru_cache(maxsize=1)
def _shuffled_places(count: int, seed: str, deal: int) -> tuple[int, ...]:
    return seeded_shuffle(range(count), seed, "seating", deal)
