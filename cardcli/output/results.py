"""Printing a match's results: which of its `tables`, when, and where.

Without --show, people get the scores and then the standings, or the grades if the match has marks.
On a screen, the standings of a game against a bank are followed by `risk`.
A format for programs gets the `games` table.
"""

from collections import deque
from collections.abc import Collection, Sequence
from typing import TextIO

from cardcli.engine.referee import Outcome
from cardcli.output import game_rows, screen
from cardcli.output.formats import Style, TableWriter, write_table
from cardcli.output.stdout import is_on_screen, open_results
from cardcli.output.tables import TABLES, GamesTable, GameTable, RiskTable, StandingsTable, Summary
from cardcli.records.format import Header
from cardcli.stats.standings import Field, Tally
from cardcli.system import terminal

_MOST_ON_SCREEN = 200  # games
_LAST = 20  # games that a screen shows, when there are more than that


def _names_of_tables(style: Style, headers: Sequence[Header]) -> list[str]:
    if style.show:
        return [style.show]
    if not style.is_for_people:
        return ["games"]
    if len(headers) == 1 and headers[0].marks:
        return ["grades"]
    return ["scores", "standings"]


class Results:
    """Prints a match's tables. Give it outcomes in game order, then `close` it."""

    def __init__(self, style: Style, headers: Sequence[Header], only: int | None = None) -> None:
        self.style = style
        self.headers = headers
        self.only = only  # the one game that is played, if not the whole match
        self.out = open_results(style)
        self.on_screen = is_on_screen(style)
        self.tally = Tally(headers[0].game, Field.of(headers))
        self.games: _Streamed | _Held | None = None
        self.summary: Summary | None = None
        self.needs_details = False  # the game's own columns, which cost a replay of a record
        for name in _names_of_tables(style, headers):
            table = TABLES[name](headers, self.tally)
            if isinstance(table, Summary):
                self.summary = table
            elif self.on_screen:
                self.games = _Held(table, self.out, style)
            else:
                self.games = _Streamed(table, self.out, style)
            if isinstance(table, GamesTable):
                self.needs_details = True
        self.risk: RiskTable | None = None
        if self.on_screen and self.tally.banking and self.games and self.summary:
            self.risk = RiskTable(headers, self.tally)

    @property
    def streams_to_terminal(self) -> bool:
        """Whether rows reach the terminal during the run, so that a progress bar has no room."""
        return isinstance(self.games, _Streamed) and terminal.is_terminal(self.out)

    @property
    def pads_rows(self) -> bool:
        """Whether rows are lined up as they come, so that `make_room` is of any use."""
        return isinstance(self.games, _Streamed) and self.style.is_for_people

    def make_room(self, games: int, guests: Collection[str] = ()) -> None:
        """Make the columns wide enough for so many games, and for players who are in no header."""
        if isinstance(self.games, _Streamed):
            game_rows.make_room(self.games.writer, self.headers, games, guests)

    def add(self, outcomes: Sequence[Outcome]) -> None:
        self.tally.add(outcomes)
        if self.games:
            self.games.add(outcomes)
        if self.summary:
            self.summary.add(outcomes)
        if self.risk:
            self.risk.add(outcomes)

    def close(self, quiet: bool = False) -> None:
        """Print the rest of the tables, and then what a reader must know about them."""
        self._close_first_table()
        if not self.tally.games:
            return
        if not self.summary:
            _warn(self.tally.warnings())
            return
        if self.games and self.style.format == "table" and not self.on_screen:
            # A pipe gets one table, for `awk` and `sort`. The standings go to the person.
            if not quiet:
                terminal.say(f"\n{screen.standings(self.tally)}")
        else:
            if self.games:
                self.out.write("\n")
                self._print(self.summary)
            if not quiet:
                self._note_few_deals(self.summary)
        if self.risk:
            self.out.write("\n")
            self._print(self.risk)
        last_table = self.risk or self.summary
        _warn(last_table.warnings())

    def close_early(self) -> None:
        """End a run that was cut short. Whatever it shows, its standings go to stderr."""
        self._close_first_table()
        if self.tally.games:
            terminal.say(f"\nStandings so far:\n{screen.standings(self.tally)}")

    def _close_first_table(self) -> None:
        if self.games:
            self.games.close()
        elif self.summary:
            self._print(self.summary)

    def _print(self, summary: Summary) -> None:
        if self.on_screen:
            print(summary.on_screen(self.style.header), file=self.out, flush=True)
        elif self.style.is_for_people:
            write_table(self.out, self.style, summary.columns, summary.rows())
        else:
            write_table(self.out, self.style, summary.columns, summary.whole_rows())
        lack = summary.lack()
        if lack and self.only:
            terminal.warn("--only plays one game, which is too few for a grade")
        elif lack:
            terminal.warn(lack)

    def _note_few_deals(self, summary: Summary) -> None:
        if self.on_screen and isinstance(summary, StandingsTable):
            return  # There the note stands under the table.
        if self.tally.has_few_deals():
            terminal.say(screen.few_deals(self.tally, summary.has_intervals()))


def _warn(warnings: Sequence[str]) -> None:
    for warning in warnings:
        terminal.warn(warning)


class _Streamed:
    """Writes each game's rows as soon as they come, for a file or a pipe."""

    def __init__(self, table: GameTable, out: TextIO, style: Style) -> None:
        self.table = table
        self.writer = TableWriter(out, style, table.columns)

    def add(self, outcomes: Sequence[Outcome]) -> None:
        shown = self.table.games_shown(outcomes)
        if shown and not self.writer.started:
            # The first game goes alone, so that the widths do not depend on the size of a block.
            self.writer.write(self.table.rows(shown[:1]))
            shown = shown[1:]
        if shown:
            self.writer.write(self.table.rows(shown))

    def close(self) -> None:
        self.writer.close()


class _Held:
    """Keeps the latest games, and lays them out on the screen at the end."""

    def __init__(self, table: GameTable, out: TextIO, style: Style) -> None:
        self.table = table
        self.out = out
        self.style = style
        self.latest: deque[Outcome] = deque(maxlen=_MOST_ON_SCREEN)
        self.count = 0

    def add(self, outcomes: Sequence[Outcome]) -> None:
        shown = self.table.games_shown(outcomes)
        self.latest += shown
        self.count += len(shown)

    def close(self) -> None:
        games = list(self.latest)
        if self.count > _MOST_ON_SCREEN:
            self._print(games[-_LAST:])
            terminal.say(
                f"These are the last {_LAST} of {self.count:,} games. "
                "For all, add `> FILE` or `--format csv`."
            )
        elif games:
            self._print(games)
        elif self.table.when_empty:
            terminal.say(self.table.when_empty)

    def _print(self, games: Sequence[Outcome]) -> None:
        text = screen.games(self.table.columns, self.table.rows(games), self.style.header)
        print(text, file=self.out, flush=True)
