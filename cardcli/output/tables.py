"""The tables of a match, by the names that `--show` takes.

Each has its columns, its rows and its form on a screen. A `GameTable` has rows for each game, so it
can be printed while the match goes on. A `Summary` sums up all the games, so it comes at the end.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence

from cardcli.engine.game import Game
from cardcli.engine.referee import Outcome
from cardcli.errors import BadInput
from cardcli.output import game_rows, screen
from cardcli.output.formats import Row
from cardcli.records.format import Header
from cardcli.stats.gaps import Gap, Gaps
from cardcli.stats.grades import Grade, Grades
from cardcli.stats.risk import Risk, Risks
from cardcli.stats.standings import HeadToHead, Tally


class GameTable(ABC):
    """A table with rows for each game."""

    columns: Sequence[str]
    when_empty = ""  # what a person is told if there are no rows

    def games_shown(self, outcomes: Sequence[Outcome]) -> Sequence[Outcome]:
        """Return the games that have rows."""
        return outcomes

    @abstractmethod
    def rows(self, outcomes: Sequence[Outcome]) -> Sequence[Row]: ...


class ScoresTable(GameTable):
    """One row for each game."""

    def __init__(self, headers: Sequence[Header], tally: Tally) -> None:
        self.seats = max(header.seats for header in headers)
        self.columns = game_rows.score_columns(self.seats)

    def rows(self, outcomes: Sequence[Outcome]) -> Sequence[Row]:
        return game_rows.score_rows(outcomes, self.seats)


class GamesTable(GameTable):
    """One row for each seat of each game, with the game's own columns."""

    def __init__(self, headers: Sequence[Header], tally: Tally) -> None:
        self.unranked = tally.unranked
        self.columns = game_rows.seat_columns(headers[0].game)

    def rows(self, outcomes: Sequence[Outcome]) -> Sequence[Row]:
        return game_rows.seat_rows(outcomes, self.unranked)


class FaultsTable(GameTable):
    """One row for each fault."""

    when_empty = "There were no faults."

    def __init__(self, headers: Sequence[Header], tally: Tally) -> None:
        self.columns = game_rows.FaultRow._fields

    def games_shown(self, outcomes: Sequence[Outcome]) -> Sequence[Outcome]:
        return [outcome for outcome in outcomes if outcome.forfeits]

    def rows(self, outcomes: Sequence[Outcome]) -> Sequence[Row]:
        return game_rows.fault_rows(outcomes)


class Summary(ABC):
    """A table that sums up all the games. Its caller gives them to the `tally`, and to `add`."""

    columns: Sequence[str]
    tally: Tally

    def add(self, outcomes: Sequence[Outcome]) -> None:  # noqa: B027
        """Keep what the tally does not."""

    @abstractmethod
    def rows(self) -> Sequence[Row]:
        """Return the rows for a file or a pipe."""

    def whole_rows(self) -> Iterable[Row]:
        """Return the rows for a program, in which no cell is shortened."""
        return self.rows()

    @abstractmethod
    def on_screen(self, header: bool) -> str:
        """Return the table as a person at a terminal sees it."""

    def has_intervals(self) -> bool:
        """Say whether the two ends of any interval differ. Missing ones are both None."""
        lows = [place for place, column in enumerate(self.columns) if column.endswith("_low")]
        return any(row[place] != row[place + 1] for row in self.rows() for place in lows)

    def lack(self) -> str:
        """Say why the table is not final, if it is not."""
        return ""

    def warnings(self) -> list[str]:
        return self.tally.warnings()


class StandingsTable(Summary):
    """One row for each ranked player, the best first."""

    def __init__(self, headers: Sequence[Header], tally: Tally) -> None:
        self.tally = tally
        self.columns = tally.columns

    def rows(self) -> Sequence[Row]:
        return self.tally.table()

    def on_screen(self, header: bool) -> str:
        return screen.standings(self.tally, header)


class HeadToHeadTable(Summary):
    """One row for each player and each of its opponents."""

    def __init__(self, headers: Sequence[Header], tally: Tally) -> None:
        self.tally = tally
        self.columns = HeadToHead._fields

    def rows(self) -> Sequence[HeadToHead]:
        return self.tally.head_to_head()

    def on_screen(self, header: bool) -> str:
        return screen.head_to_head(self.tally, header)


def grades_of(headers: Sequence[Header], tally: Tally, option: str) -> Grades:
    """Return the grades that this `option` asks for. Raises BadInput if there can be none."""
    if len(headers) > 1:
        raise BadInput(f"{option} takes one record; for a late entry, run the match with --reuse")
    if not headers[0].marks:
        raise BadInput(f"{option} needs a match with `marks`; add them to the match file")
    return Grades(headers[0], tally)


class GradesTable(Summary):
    """One row for each hand-in."""

    def __init__(self, headers: Sequence[Header], tally: Tally) -> None:
        self.tally = tally
        self.columns = Grade._fields
        self.grades = grades_of(headers, tally, "--show grades")

    def add(self, outcomes: Sequence[Outcome]) -> None:
        self.grades.add(outcomes)

    def rows(self) -> Sequence[Grade]:
        return self.grades.rows()

    def whole_rows(self) -> Iterable[Grade]:
        return self.grades.whole_rows()

    def on_screen(self, header: bool) -> str:
        return screen.grades(self.grades.rows(most_alike=1), header)

    def lack(self) -> str:
        return self.grades.lack()


class GapsTable(Summary):
    """One row for each player, with how far it is behind the leader."""

    def __init__(self, headers: Sequence[Header], tally: Tally) -> None:
        self.tally = tally
        self.columns = Gap._fields
        self.gaps = Gaps(tally)

    def add(self, outcomes: Sequence[Outcome]) -> None:
        self.gaps.add(outcomes)

    def rows(self) -> Sequence[Gap]:
        return self.gaps.rows()

    def on_screen(self, header: bool) -> str:
        return screen.gaps(self.rows(), self.tally, header)

    def warnings(self) -> list[str]:
        if self.tally.means_compare():
            return self.tally.warnings()
        return [
            "The players met different opponents, so their gaps have no interval. "
            "Give them all the same ones, with `against`."
        ]


def require_bank(game: Game) -> None:
    """Raise BadInput if `--show risk` cannot be had for this game."""
    if not game.has_bank:
        raise BadInput(
            f"--show risk is for a game against a bank, and {game.name} has none; "
            "try --show standings"
        )


class RiskTable(Summary):
    """One row for each punter, with what its betting does to a purse."""

    def __init__(self, headers: Sequence[Header], tally: Tally) -> None:
        require_bank(headers[0].game)
        self.tally = tally
        self.columns = Risk._fields
        self.risks = Risks(headers[0].game, tally.unranked)

    def add(self, outcomes: Sequence[Outcome]) -> None:
        self.risks.add(outcomes)

    def rows(self) -> Sequence[Risk]:
        return self.risks.rows()

    def on_screen(self, header: bool) -> str:
        return screen.risk(self.rows(), header)

    def warnings(self) -> list[str]:
        return self.tally.warnings() + self.risks.warnings()


TABLES: dict[str, Callable[[Sequence[Header], Tally], GameTable | Summary]] = {
    "scores": ScoresTable,
    "games": GamesTable,
    "standings": StandingsTable,
    "head-to-head": HeadToHeadTable,
    "faults": FaultsTable,
    "grades": GradesTable,
    "gaps": GapsTable,
    "risk": RiskTable,
}
