"""Standings and head-to-head margins, kept up as games arrive, in constant memory.

A `Tally` adds up the games. A `Standing` is one player's row, worked out from those sums.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cardcli.engine.game import Game
from cardcli.engine.referee import FaultCounts, Outcome
from cardcli.records.format import Header
from cardcli.stats.elo import Rating, Ratings
from cardcli.stats.interval import FEW_DEALS, Mean
from cardcli.wording import brief, counted

_MOST_WAITING = 2000  # games
_MOST_RATED = 300  # players in a match; the time to fit Elo grows with the cube of their number


class Standing(NamedTuple):
    """A Standing is one player's row of the standings.

    Its fields are the columns, in order, of a file, a pipe and `cardcli.standings`. To add one,
    declare it here and give it its value in `of`. A screen and a page have less room, so
    `standings_cells` in `output/screen.py` chooses and joins the columns that they show.
    """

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

    @classmethod
    def of(cls, player: str, rank: int, tally: "Tally", rating: Rating) -> "Standing":
        """Work out the player's row from the tally's sums."""
        results = tally.results[player]
        mean = tally.means[player]
        mean_low, mean_high = mean.interval(tally.score_bounds)
        return cls(
            rank=rank,
            player=player,
            games=mean.games,
            wins=results["win"],
            draws=results["draw"],
            losses=results["loss"],
            forfeits=results["forfeit"],
            points=mean.total,
            mean=mean.value,
            mean_low=mean_low,
            mean_high=mean_high,
            elo=rating.elo,
            elo_low=rating.low,
            elo_high=rating.high,
        )


class HeadToHead(NamedTuple):
    """A row of `head-to-head` says how far a player is ahead of one opponent, a game."""

    player: str
    opponent: str
    games: int
    margin: float
    margin_low: float | None
    margin_high: float | None

    @property
    def is_clear(self) -> bool:
        """Say whether the interval leaves out 0."""
        return (self.margin_low or 0) > 0 or (self.margin_high or 0) < 0


class Field(NamedTuple):
    """A Field holds what the standings must know of the players, besides their games."""

    unranked: Collection[str] = ()
    references: Sequence[str] = ()  # unranked too, but shown as opponents
    mixed: bool = False  # the games come from matches with different players
    fixed_seats: bool = False  # a schedule keeps each punter in one seat
    is_rated: bool = True

    @classmethod
    def of(cls, headers: Sequence[Header]) -> "Field":
        """Return the field of the matches that have these headers."""
        players = [player for header in headers for player in header.players]
        ranked = {player.name for player in players if not player.unranked}
        references = dict.fromkeys(name for header in headers for name in header.references)
        matches = set()
        for header in headers:
            matches.add((header.schedule, frozenset(player.name for player in header.players)))
        has_later_gauntlet = any(header.schedule == "gauntlet" for header in headers[1:])
        return cls(
            unranked={player.name for player in players} - ranked,
            references=[name for name in references if name not in ranked],
            mixed=len(matches) > 1 or has_later_gauntlet,
            fixed_seats=any(header.schedule in ("round-robin", "gauntlet") for header in headers),
            is_rated=all(len(header.players) <= _MOST_RATED for header in headers),
        )


@dataclass(slots=True)
class _DealSums:
    """These are one player's points, or its margins over one opponent, in the games of one deal."""

    total: int = 0
    games: int = 0
    risk: float = 0.0

    def add(self, points: int, risk: float) -> None:
        self.total += points
        self.games += 1
        self.risk += risk


# All that is counted of an Outcome: its players, sides, scores, results and risks.
_Game = tuple[
    tuple[str, ...], tuple[int, ...], tuple[int, ...], tuple[str, ...], tuple[float, ...] | None
]
_Pair = tuple[str, str]  # a player and an opponent


def margin(scores: Sequence[int], results: Sequence[str], a: int, b: int, top: int) -> int:
    """Return seat a's points less seat b's. If scores have a `top`, a forfeit loses by that."""
    a_forfeited = results[a] == "forfeit"
    b_forfeited = results[b] == "forfeit"
    if top and (a_forfeited or b_forfeited):
        return top * (b_forfeited - a_forfeited)
    return scores[a] - scores[b]


def _seats_that_count(players: Sequence[str], sides: Sequence[int]) -> list[tuple[str, int]]:
    """Return names with their seats. A team counts once, and a reference once for each side."""
    by_side = {(name, sides[seat]): seat for seat, name in enumerate(players)}
    return [(name, seat) for (name, _), seat in by_side.items()]


class Tally:
    """A Tally adds up finished games, and works out the standings from its sums.

    The games of one deal share their luck, so they are counted together, in `_count_deal`. Small
    matches repeat the same few results, so deals wait a while, and alike ones are counted at once.
    """

    def __init__(self, game: Game, field: Field | None = None) -> None:
        self.field = field or Field()
        self.unranked = self.field.unranked
        self.banking = game.has_bank
        self.is_rated = self.field.is_rated and not game.has_bank
        self.top = game.top_score
        self.columns = list(Standing._fields)
        self.score_bounds: tuple[int, int] | None = (0, self.top)
        self.margin_bounds: tuple[int, int] | None = (-self.top, self.top)
        if game.has_bank:  # Chips have no bounds, and give no Elo.
            self.score_bounds = self.margin_bounds = None
            self.columns = [column for column in self.columns if not column.startswith("elo")]

        # `add` keeps these.
        self.games = 0
        self.deals = 0
        self.short_banks = 0
        self.faults = FaultCounts()

        # `_count_deal` keeps these.
        self.results: defaultdict[str, Counter[str]] = defaultdict(Counter)  # "win", "draw", ...
        self.means: defaultdict[str, Mean] = defaultdict(Mean)  # of each player's scores
        self.margins: defaultdict[_Pair, Mean] = defaultdict(Mean)
        self.met: Counter[_Pair] = Counter()  # the games of each pair
        self.croupiers: set[str] = set()
        self.ratings = Ratings()

        self._deal = 0
        self._games_of_deal: list[_Game] = []
        self._waiting: Counter[tuple[_Game, ...]] = Counter()  # whole deals, not counted yet
        self._standings: list[Standing] | None = None  # kept, since fitting Elo is slow

    def add(self, outcomes: Iterable[Outcome]) -> None:
        """Take some more games, in the order of their numbers."""
        self._standings = None
        for game in outcomes:
            if game.deal != self._deal:
                self._close_deal()
                self._deal = game.deal
                self.deals += 1
            self.games += 1
            self.short_banks += game.bank_was_short
            if game.forfeits:
                self.faults.add(game.players, game.faults)
            self._games_of_deal.append(
                (game.players, game.sides, game.scores, game.results, game.risks)
            )

    def _close_deal(self) -> None:
        games = tuple(self._games_of_deal)
        if not games:
            return
        self._games_of_deal.clear()
        self._waiting[games] += 1
        if len(self._waiting) * len(games) > _MOST_WAITING:
            self._count_waiting()

    def _count_waiting(self) -> None:
        for games, times in self._waiting.items():
            self._count_deal(games, times)
        self._waiting.clear()

    def _catch_up(self) -> None:
        """Count every game so far. This closes the deal in hand, so call it between deals."""
        self._close_deal()
        self._count_waiting()

    def _count_deal(self, games: tuple[_Game, ...], times: int) -> None:
        """Add to the sums the games of one deal, whose results were seen this many `times`."""
        points: defaultdict[str, _DealSums] = defaultdict(_DealSums)
        margins: defaultdict[_Pair, _DealSums] = defaultdict(_DealSums)
        half_wins: defaultdict[_Pair, int] = defaultdict(int)
        for players, sides, scores, results, risks in games:
            risks = risks or (0.0,) * len(players)
            if self.banking:
                self.croupiers.add(players[0])
            seats = _seats_that_count(players, sides)
            pairs = set()
            for name, seat in seats:
                self.results[name][results[seat]] += times
                points[name].add(scores[seat], risks[seat])
                for opponent, other in seats:
                    if sides[other] == sides[seat]:
                        continue
                    pair = name, opponent
                    pairs.add(pair)
                    if opponent != name:
                        ahead = margin(scores, results, seat, other, self.top)
                        margins[pair].add(ahead, risks[seat] + risks[other])
                        half_wins[pair] += (ahead > 0) + (ahead >= 0)  # A draw is 1, and a win 2.
            for pair in pairs:
                self.met[pair] += times
        for name, sums in points.items():
            self.means[name].add(sums.total, sums.games, sums.risk, times)
        for pair, sums in margins.items():
            self.margins[pair].add(sums.total, sums.games, sums.risk, times)
        if self.is_rated:
            self.ratings.add(half_wins, times)

    def standings(self) -> list[Standing]:
        """Return a row for each ranked player, the best first."""
        if self._standings is None:
            self._standings = self._work_out_standings()
        return list(self._standings)

    def _work_out_standings(self) -> list[Standing]:
        names = self._ranked()
        ratings = self.ratings.fitted(set(names))
        if self.by_elo():
            worth = {name: round(ratings[name].elo or 0, 4) for name in names}
        else:
            worth = {name: self.means[name].value for name in names}
        best_first = sorted(worth.values(), reverse=True)
        rows = []
        for name in sorted(names, key=lambda name: -worth[name]):
            rank = best_first.index(worth[name]) + 1  # Equals share a rank.
            rows.append(Standing.of(name, rank, self, ratings.get(name, Rating())))
        return rows

    def table(self) -> list[list[object]]:
        """Return the standings as rows of cells, under this game's `columns`."""
        return [[getattr(row, column) for column in self.columns] for row in self.standings()]

    def _ranked(self) -> list[str]:
        """Return the names of the ranked players who have played, sorted."""
        self._catch_up()
        return sorted(name for name in self.means if name not in self.unranked)

    def by_elo(self) -> bool:
        """Say whether the players are ranked by Elo, and not by their means."""
        return self.is_rated and self._is_uneven()

    def means_compare(self) -> bool:
        """Say whether it is fair to compare the players' means."""
        return not self._is_uneven() and len(self._groups()) <= 1

    def _is_uneven(self) -> bool:
        """Say whether some players met other opponents than the rest did."""
        names = [name for name in self._ranked() if name not in self.croupiers]
        games = {self.means[name].games for name in names}
        if self.games in games and len(games) > 1:  # In a gauntlet, one player is in every game.
            return True
        if not self.field.mixed:
            return False
        for reference in self.field.references:
            if len({self.met[name, reference] for name in names}) > 1:
                return True
        return len({self.met[a, b] for a in names for b in names if a != b}) > 1

    def opponents(self) -> list[str]:
        """Return the columns of a head-to-head grid: ranked players who met, then references."""
        names = [row.player for row in self.standings()]
        ranked = set(names)
        met = {name for name, other in self.met if other in ranked}
        return [name for name in names if name in met] + list(self.field.references)

    def head_to_head(self) -> list[HeadToHead]:
        """Return a row for each ranked player and each opponent that it met."""
        opponents = self.opponents()
        rows = []
        for standing in self.standings():
            rows += self.against(standing.player, opponents)
        return rows

    def against(self, player: str, opponents: Iterable[str]) -> list[HeadToHead]:
        """Return the player's row against each of these opponents that it met."""
        rows = [self.between(player, opponent) for opponent in opponents]
        return [row for row in rows if row]

    def between(self, player: str, opponent: str) -> HeadToHead | None:
        """Return None if the two never met."""
        self._catch_up()
        mean = self.margins.get((player, opponent))
        if mean is None:
            return None
        low, high = mean.interval(self.margin_bounds)
        return HeadToHead(player, opponent, self.met[player, opponent], mean.value, low, high)

    def games_of(self, name: str) -> int:
        self._catch_up()
        return self.results[name].total()

    def finished_a_game(self, name: str) -> bool:
        return self.games_of(name) > self.results[name]["forfeit"]

    def warnings(self) -> list[str]:
        """Say why the ranking is unusual or unfair, if it is."""
        found = []
        groups = self._groups()
        if len(groups) > 1:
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

    def has_few_deals(self) -> bool:
        """Say whether the deals are too few for good intervals."""
        return not self.banking and self.deals < FEW_DEALS

    def _groups(self) -> list[list[str]]:
        """Return the ranked players in groups. A chain of games links any two of one group."""
        ranked = self._ranked()
        group_of = {name: {name} for name in self.means}
        for a, b in self.margins:
            if group_of[a] is not group_of[b]:
                small, large = sorted((group_of[a], group_of[b]), key=len)
                large |= small
                group_of.update(dict.fromkeys(small, large))
        groups = {id(group_of[name]): group_of[name] for name in ranked}
        return [[name for name in ranked if name in group] for group in groups.values()]
