"""Standings and head-to-head margins, kept up as games arrive, in constant memory."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cardcli.engine.game import Game
from cardcli.engine.referee import FaultCounts, Outcome
from cardcli.records.format import Header
from cardcli.stats.elo import Ratings
from cardcli.stats.interval import FEW_DEALS, Mean
from cardcli.wording import brief, counted

_MOST_WAITING = 2000  # games
_MOST_RATED = 300  # players in a match; the time to fit Elo grows with the cube of their number


class Standing(NamedTuple):
    """A row of `standings`. A banking game's table leaves out the three for Elo."""

    rank: int
    player: str
    games: int
    wins: int
    draws: int
    losses: int
    forfeits: int
    points: int
    mean: float
    mean_low: float | None
    mean_high: float | None
    elo: float | None
    elo_low: float | None
    elo_high: float | None


class HeadToHead(NamedTuple):
    """A row of `head-to-head`: how far a player is ahead of one opponent, a game."""

    player: str
    opponent: str
    games: int
    margin: float
    margin_low: float | None
    margin_high: float | None

    @property
    def is_clear(self) -> bool:
        """Whether the interval leaves out 0."""
        return (self.margin_low or 0) > 0 or (self.margin_high or 0) < 0


class Field(NamedTuple):
    """What the standings must know of the players, besides their games."""

    unranked: Collection[str] = ()
    references: Sequence[str] = ()  # unranked too, but shown as opponents
    mixed: bool = False  # the games come from matches with different players
    fixed_seats: bool = False  # a schedule keeps each punter in one seat
    is_rated: bool = True

    @classmethod
    def of(cls, headers: Sequence[Header]) -> "Field":
        players = [player for header in headers for player in header.players]
        ranked = {player.name for player in players if not player.unranked}
        against = [name for header in headers for name in header.references]
        matches = {(h.schedule, frozenset(player.name for player in h.players)) for h in headers}
        return cls(
            {player.name for player in players} - ranked,
            [name for name in dict.fromkeys(against) if name not in ranked],
            len(matches) > 1 or any(header.schedule == "gauntlet" for header in headers[1:]),
            any(header.schedule in ("round-robin", "gauntlet") for header in headers),
            all(len(header.players) <= _MOST_RATED for header in headers),
        )


@dataclass(slots=True)
class _Sums:
    """Over the games of one deal."""

    total: int = 0
    games: int = 0
    risk: float = 0.0

    def add(self, points: int, risk: float) -> None:
        self.total += points
        self.games += 1
        self.risk += risk


# The players, sides, scores, results and risks of an Outcome.
_Game = tuple[
    tuple[str, ...], tuple[int, ...], tuple[int, ...], tuple[str, ...], tuple[float, ...] | None
]


def margin(scores: Sequence[int], results: Sequence[str], a: int, b: int, top: int) -> int:
    """Seat a's points less seat b's. Where scores have a `top`, a forfeit is the worst there is."""
    a_out = results[a] == "forfeit"
    b_out = results[b] == "forfeit"
    return top * (b_out - a_out) if top and (a_out or b_out) else scores[a] - scores[b]


class Tally:
    """Adds up finished games, a deal at a time."""

    def __init__(self, game: Game, field: Field | None = None) -> None:
        field = field or Field()
        self.banking = game.has_bank
        self.is_rated = field.is_rated and not game.has_bank
        self.top = game.top_score
        self.field = field
        self.unranked = field.unranked
        self.columns = [c for c in Standing._fields if not (self.banking and c.startswith("elo"))]
        self.games = self.deals = self.short_banks = 0
        self.croupiers: set[str] = set()
        self.met: Counter[tuple[str, str]] = Counter()  # games, by pair
        self.results: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.means: defaultdict[str, Mean] = defaultdict(Mean)
        self.margins: defaultdict[tuple[str, str], Mean] = defaultdict(Mean)
        self.ratings = Ratings()
        self.faults = FaultCounts()
        self._deal = 0
        self._open = list[_Game]()
        # Small matches repeat the same few deals' results, so alike deals are folded in together.
        self._waiting: Counter[tuple[_Game, ...]] = Counter()
        self._standings: list[Standing] | None = None  # kept, since fitting Elo is slow

    def add(self, outcomes: Iterable[Outcome]) -> None:
        self._standings = None
        for game in outcomes:
            if game.deal != self._deal:
                self._close_deal()
                self._deal = game.deal
                self.deals += 1
            self.short_banks += game.bank_was_short
            if game.forfeits:
                self.faults.add(game.players, game.faults)
            self._open.append((game.players, game.sides, game.scores, game.results, game.risks))
            self.games += 1

    def _close_deal(self) -> None:
        if games := tuple(self._open):
            self._waiting[games] += 1
            self._open.clear()
            if len(self._waiting) * len(games) > _MOST_WAITING:
                self._fold_waiting()

    def _fold_waiting(self) -> None:
        for games, times in self._waiting.items():
            self._fold(games, times)
        self._waiting.clear()

    def _fold(self, games: tuple[_Game, ...], times: int) -> None:
        own: defaultdict[str, _Sums] = defaultdict(_Sums)
        met: defaultdict[tuple[str, str], _Sums] = defaultdict(_Sums)
        halves: defaultdict[tuple[str, str], int] = defaultdict(int)
        for players, sides, scores, results, risks in games:
            # A team counts once. A reference that fills three seats counts in each.
            by_side = {(name, sides[seat]): seat for seat, name in enumerate(players)}
            seats = [(name, seat) for (name, _), seat in by_side.items()]
            for pair in {
                (a, b) for a, seat in seats for b, other in seats if sides[seat] != sides[other]
            }:
                self.met[pair] += times
            if self.banking:
                self.croupiers.add(players[0])
            for name, seat in seats:
                self.results[name][results[seat]] += times
                own[name].add(scores[seat], risks[seat] if risks else 0)
                for opponent, other in seats:
                    if sides[other] != sides[seat] and opponent != name:
                        ahead = margin(scores, results, seat, other, self.top)
                        met[name, opponent].add(ahead, risks[seat] + risks[other] if risks else 0)
                        halves[name, opponent] += (ahead > 0) + (ahead >= 0)
        for name, sums in own.items():
            self.means[name].add(sums.total, sums.games, sums.risk, times)
        for pair, sums in met.items():
            self.margins[pair].add(sums.total, sums.games, sums.risk, times)
        if self.is_rated:
            self.ratings.add(halves, times)

    def _fold_all(self) -> None:
        """Call it between deals: it closes the one in hand."""
        self._close_deal()
        self._fold_waiting()

    def _ranked(self) -> list[str]:
        """By name."""
        self._fold_all()
        return sorted(name for name in self.means if name not in self.unranked)

    def _is_uneven(self) -> bool:
        """Whether players met such different opponents that their means cannot be compared."""
        names = [name for name in self._ranked() if name not in self.croupiers]
        games = {self.means[name].games for name in names}
        if self.games in games and len(games) > 1:  # a gauntlet: one player is in every game
            return True
        if not self.field.mixed:
            return False
        among = {self.met[a, b] for a in names for b in names if a != b}
        others = [{self.met[name, other] for name in names} for other in self.field.references]
        return any(len(counts) > 1 for counts in (among, *others))

    def means_compare(self) -> bool:
        return not self._is_uneven() and len(self._groups()) <= 1

    def by_elo(self) -> bool:
        return self.is_rated and self._is_uneven()

    def standings(self) -> list[Standing]:
        if self._standings is None:
            self._standings = self._work_out_standings()
        return list(self._standings)

    def _work_out_standings(self) -> list[Standing]:
        names = self._ranked()
        by_elo = self.by_elo()
        ratings = self.ratings.fitted(set(names))
        worth = {
            name: round(ratings[name][0], 4) if by_elo else self.means[name].value for name in names
        }
        order = sorted(worth.values(), reverse=True)
        rows = []
        for name in sorted(names, key=lambda name: -worth[name]):
            mean = self.means[name]
            results = self.results[name]
            counts = results["win"], results["draw"], results["loss"], results["forfeit"]
            interval = mean.interval(None if self.banking else (0, self.top))
            row = order.index(worth[name]) + 1, name, mean.games, *counts, mean.total, mean.value
            elo, elo_interval = ratings.get(name, (None, (None, None)))
            rows.append(Standing._make((*row, *interval, elo, *elo_interval)))
        return rows

    def table(self) -> list[list[object]]:
        """The standings, with this game's columns."""
        return [[getattr(row, column) for column in self.columns] for row in self.standings()]

    def opponents(self) -> list[str]:
        """The columns of a head-to-head grid: the ranked players who met, then the references."""
        names = [row.player for row in self.standings()]
        ranked = set(names)
        met = {name for name, other in self.met if other in ranked}
        return [*(name for name in names if name in met), *self.field.references]

    def head_to_head(self) -> list[HeadToHead]:
        opponents = self.opponents()
        pairs = (self.between(row.player, other) for row in self.standings() for other in opponents)
        return list(filter(None, pairs))

    def between(self, player: str, opponent: str) -> HeadToHead | None:
        self._fold_all()
        if not (mean := self.margins.get((player, opponent))):
            return None
        interval = mean.interval(None if self.banking else (-self.top, self.top))
        return HeadToHead(player, opponent, self.met[player, opponent], mean.value, *interval)

    def games_of(self, name: str) -> int:
        self._fold_all()
        return self.results[name].total()

    def finished_a_game(self, name: str) -> bool:
        return self.games_of(name) > self.results[name]["forfeit"]

    def warnings(self) -> list[str]:
        """Why the ranking is unusual, or unfair."""
        found = []
        if len(groups := self._groups()) > 1:
            names = "; ".join(brief(", ".join(group)) for group in groups[:5])
            found.append(f"These groups never met, so their ranks cannot be compared: {names}.")
        if self.by_elo():
            found.append(
                "The players met different opponents, so they are ranked by Elo, not mean."
            )
        elif self._is_uneven():
            found.append(
                "The players met different opponents, so their means may not be comparable."
            )
        if self.short_banks and self.field.fixed_seats:
            found.append(
                f"In {counted(self.short_banks, 'game')} the bank was too short for the later "
                "seats to stake. Use `schedule: shuffle` to change the seats, or raise `bank`."
            )
        return found

    def few_deals(self) -> list[str]:
        if self.banking or self.deals >= FEW_DEALS:
            return []
        return [
            f"Only {counted(self.deals, 'deal')}: the intervals are rough, and may be too narrow."
        ]

    def _groups(self) -> list[list[str]]:
        """The ranked players, by who is linked to whom through games."""
        ranked = self._ranked()
        group_of = {name: {name} for name in self.means}
        for a, b in self.margins:
            if group_of[a] is not group_of[b]:
                small, large = sorted((group_of[a], group_of[b]), key=len)
                large |= small
                group_of.update(dict.fromkeys(small, large))
        groups = {id(group_of[name]): group_of[name] for name in ranked}
        return [[name for name in ranked if name in group] for group in groups.values()]
