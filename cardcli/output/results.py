"""Which tables a run prints, and where."""

import os
import sys
from collections import deque
from collections.abc import Sequence
from functools import cache
from typing import TextIO

from cardcli.engine.referee import Outcome
from cardcli.errors import BadInput
from cardcli.output import rows, screen
from cardcli.output.formats import Row, Style, TableWriter, rounded
from cardcli.records.format import Header
from cardcli.stats.gaps import Gap, Gaps
from cardcli.stats.grades import Grade, Grades
from cardcli.stats.standings import Field, HeadToHead, Tally
from cardcli.system import terminal
from cardcli.wording import printable

_MOST_ON_SCREEN = 200
_LAST = 20


@cache
def results_stream() -> TextIO:
    """Stdout, for results alone: from now on, whatever else is printed goes to stderr.

    That covers a bot under --debug, and lets a person edit lines while stdout is a file.
    """
    if sys.stdout is None:
        raise BadInput("stdout is closed; send it to a file, or to the null device")
    sys.stdout.flush()
    encoding = sys.stdout.encoding if terminal.is_terminal(sys.stdout) else "utf-8"
    stream = open(os.dup(1), "w", encoding=encoding, errors="backslashreplace", newline="\n")  # noqa: SIM115
    os.dup2(2, 1)
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    return stream


def open_results(style: Style) -> TextIO:
    out = results_stream()
    if style.bom and not terminal.is_terminal(out):
        out.write("\ufeff")
    return out


def is_on_screen(style: Style) -> bool:
    return style.format == "table" and terminal.is_terminal(results_stream())


def print_text(text: str, signs: bool = False) -> None:
    """A result that is prose. With `signs`, a terminal shows suits as signs."""
    out = results_stream()
    print(terminal.with_cards(terminal.fit(text, out), out, signs), file=out, flush=True)


def print_bytes(data: bytes, encoding: str) -> None:
    """A user's file, exactly; but on a terminal, as harmless text."""
    out = results_stream()
    if terminal.is_terminal(out):
        lines = data.decode(encoding, "replace").lstrip("\ufeff").splitlines()
        print(*map(printable, lines), sep="\n", file=out, flush=True)
    else:
        out.buffer.write(data)
        out.flush()


def print_table(style: Style, columns: Sequence[str], table: Sequence[Row]) -> None:
    """A command's one, whole table."""
    out = open_results(style)
    if is_on_screen(style):
        print(screen.laid_out(columns, rounded(table), not style.no_header), file=out, flush=True)
    else:
        _whole(out, style, columns, table)


def _whole(out: TextIO, style: Style, columns: Sequence[str], table: Sequence[Row]) -> None:
    writer = TableWriter(out, style, columns)
    if table:
        writer.write(rounded(table))
    writer.close()


def _is_graded(headers: Sequence[Header]) -> bool:
    return len(headers) == 1 and bool(headers[0].marks)


def grades_of(headers: Sequence[Header], tally: Tally, option: str) -> Grades:
    if len(headers) > 1:
        raise BadInput(f"{option} takes one record; for a late entry, run the match with --reuse")
    if not _is_graded(headers):
        raise BadInput(f"{option} needs a match with `marks`; add them to the match file")
    return Grades(headers[0], tally)


class Results:
    """Prints a match's tables. Give it outcomes in game order, then `close` it."""

    def __init__(self, style: Style, headers: Sequence[Header]) -> None:
        game = headers[0].game
        self.style = style
        self.seats = max(header.seats for header in headers)
        self.out = open_results(style)
        self.on_screen = is_on_screen(style)
        self.tally = Tally(game, Field.of(headers))
        for_people = style.format in ("table", "markdown")
        show = style.show or ("grades" if for_people and _is_graded(headers) else None)
        self.grades = grades_of(headers, self.tally, "--show grades") if show == "grades" else None
        self.gaps = Gaps(self.tally) if show == "gaps" else None
        self.first = show or ("scores" if for_people else "games")
        self.standings_follow = for_people and not show
        self.details = self.first == "games"
        columns = {"games": rows.game_columns(game), "faults": rows.FaultRow._fields}
        self.columns = columns.get(self.first, rows.score_columns(self.seats))
        self.is_summary = self.first in ("standings", "head-to-head", "grades", "gaps")
        self.streaming = not (self.is_summary or self.on_screen)
        self.table = TableWriter(self.out, style, self.columns)
        self.held: deque[Outcome] = deque(maxlen=_MOST_ON_SCREEN)
        self.count = 0  # of the games that have rows

    def add(self, outcomes: Sequence[Outcome]) -> None:
        self.tally.add(outcomes)
        for each in filter(None, [self.grades, self.gaps]):
            each.add(outcomes)
        if self.first == "faults":
            outcomes = [outcome for outcome in outcomes if outcome.forfeits]
        self.count += len(outcomes)
        if not self.streaming:
            self.held += outcomes
        elif outcomes:
            self.table.write_games(self._rows(outcomes))

    def _rows(self, outcomes: Sequence[Outcome]) -> Sequence[Row]:
        if self.first == "faults":
            return rows.fault_rows(outcomes)
        return (
            rows.game_rows(outcomes, self.tally.unranked)
            if self.details
            else rows.score_rows(outcomes, self.seats)
        )

    def close(self, quiet: bool = False, cut_short: bool = False) -> None:
        """A run that was `cut_short` says its standings on stderr, whatever else it shows."""
        if self.streaming:
            self.table.close()
        elif self.is_summary:
            self._summary(self.first)
        elif self.held:
            self._latest()
        elif self.first == "faults":
            terminal.say("There were no faults.")
        if not self.tally.games:
            return
        in_a_pipe = self.style.format == "table" and not self.on_screen
        if cut_short:
            return terminal.say(f"\nStandings so far:\n{screen.standings(self.tally)}")
        if self.standings_follow and not in_a_pipe:
            self.out.write("\n")
            self._summary("standings")
        elif self.standings_follow and not quiet:
            terminal.say(f"\n{screen.standings(self.tally)}")
        told = (
            in_a_pipe and self.standings_follow
            if not self.on_screen
            else self.first not in ("head-to-head", "grades", "gaps")
        )
        if (self.is_summary or self.standings_follow) and not (told or quiet):
            for note in self.tally.few_deals():
                terminal.say(note)
        if self.gaps and not self.tally.means_compare():
            return terminal.warn(
                "The players met different opponents, so their gaps have no interval. "
                "Give them all the same ones, with `against`."
            )
        for warning in self.tally.warnings():
            terminal.warn(warning)

    def _latest(self) -> None:
        many = self.count > _MOST_ON_SCREEN
        table = self._rows(list(self.held)[-_LAST:] if many else list(self.held))
        # A column with nothing in it only takes room, and so does a seat's number in its titles.
        used = [
            place for place in range(len(self.columns)) if any(r[place] is not None for r in table)
        ]
        titles = [self.columns[place] for place in used]
        if "player_2" in titles:
            titles = ["" if title.startswith("score_") else title for title in titles]
        shown = [[row[place] for place in used] for row in table]
        print(screen.laid_out(titles, shown, not self.style.no_header), file=self.out, flush=True)
        if many:
            terminal.say(
                f"These are the last {_LAST} of {self.count:,} games. "
                "For all, add `> FILE` or `--format csv`."
            )

    def _summary(self, which: str) -> None:
        tally = self.tally
        header = not self.style.no_header
        ranks = which == "standings"
        if self.grades:
            self._grades(self.grades)
        elif self.gaps and self.on_screen:
            print(screen.gaps(self.gaps.rows(), header), file=self.out, flush=True)
        elif self.gaps:
            _whole(self.out, self.style, Gap._fields, self.gaps.rows())
        elif self.on_screen and ranks:
            print(screen.standings(tally, header), file=self.out, flush=True)
        elif self.on_screen:
            print(screen.head_to_head(tally.head_to_head(), header), file=self.out, flush=True)
        elif ranks:
            _whole(self.out, self.style, tally.columns, tally.table())
        else:
            _whole(self.out, self.style, HeadToHead._fields, tally.head_to_head())

    def _grades(self, grades: Grades) -> None:
        if self.on_screen:
            print(screen.grades(grades.rows(), not self.style.no_header), file=self.out, flush=True)
        else:
            _whole(self.out, self.style, Grade._fields, grades.rows())
        if lack := grades.lack():
            terminal.warn(lack)
