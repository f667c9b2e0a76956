from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

import click

from cardcli.cli import options as shared
from cardcli.course.feedback import Feedback
from cardcli.course.gradebook import Gradebook
from cardcli.engine.referee import Outcome
from cardcli.errors import BadInput
from cardcli.output.aliases import Aliases
from cardcli.output.formats import Style
from cardcli.output.page import Page
from cardcli.output.plots import Plot, check_path
from cardcli.output.results import Results, grades_of, print_bytes
from cardcli.records.merged import Merged
from cardcli.records.replay import outcome_of
from cardcli.settings.keys import Given, settings_from
from cardcli.stats.grades import Grades
from cardcli.stats.standings import Field, Tally
from cardcli.system import signals, terminal
from cardcli.wording import brief, counted


@click.command("report")
@click.argument("records", metavar="RECORD...", nargs=-1, required=True, type=shared.PATH)
@click.option("--plot", metavar="FILE", type=shared.PATH, help="Draw them too, as .png or .svg.")
@click.option("--html", metavar="FILE", type=shared.PATH, help="Also write them as one web page.")
@click.option("--anonymous", is_flag=True, help="On the page and the plot, aliases for names.")
@click.option("--feedback", metavar="DIR", type=shared.PATH, help="Write a page for each hand-in.")
@click.option(
    "--gradebook", metavar="FILE", type=shared.PATH, help="Print this CSV file, filled in."
)
@click.option("--column", metavar="NAME", help="The gradebook's column for the grades.")
@click.option("--id-column", metavar="NAME", help="Its column of ids, if that is not clear.")
@shared.all_tables
@shared.settings_for("report")
def command(
    records: tuple[str, ...],
    plot: str | None,
    html: str | None,
    anonymous: bool,
    feedback: str | None,
    gradebook: str | None,
    column: str | None,
    id_column: str | None,
    style: Style,
    given: Given,
) -> None:
    """Print a match's tables from its record, or from several together.

    \b
    Examples:
      cardcli report league.jsonl --show head-to-head
      cardcli report league.jsonl --html standings.html
      cardcli report monday.jsonl tuesday.jsonl --plot league.png
      cardcli report marks.jsonl --gradebook sheet.csv --column Grade > up.csv
    """
    if anonymous and not (html or plot):
        raise BadInput("--anonymous is for a page or a plot; add --html FILE")
    if bool(gradebook) != bool(column) or (id_column and not gradebook):
        raise BadInput("--gradebook FILE and --column NAME go together; give both")
    if gradebook and style != Style():
        raise BadInput("--gradebook prints that file as it was; drop --show, --format and the like")
    merged = Merged(shared.expanded(records))
    pictures = _Pictures(merged, html, plot, anonymous)
    book = Gradebook(gradebook, column or "", id_column) if gradebook else None
    results = None if book else Results(style, merged.headers)
    tally = results.tally if results else Tally(merged.game, Field.of(merged.headers))
    grades = grades_of(merged.headers, tally, "--gradebook") if book else None
    details = bool(results and results.details)
    outcomes = merged.outcomes(details)
    pages = None
    if feedback:
        if len(merged.readers) > 1 or merged.headers[0].table:
            raise BadInput(
                "--feedback takes the record of one match; for a late entry, use --reuse"
            )
        pages = Feedback(feedback, grades := grades or Grades(merged.headers[0], tally))
        games = pages.note_games(merged.readers[0])
        outcomes = (outcome_of(merged.game, game, details) for game in games)
    try:
        for block in _blocks(outcomes):
            with signals.uninterrupted():
                (results or tally).add(block)
            for each in grades, pictures:
                if each:
                    each.add(block)
    except (KeyboardInterrupt, BadInput):
        if results:
            results.close(cut_short=True)
        raise
    if results:
        results.close(settings_from(given).quiet)
    if book and grades:
        if lack := grades.lack():
            raise BadInput(f"--gradebook needs a finished match, and {lack}")
        print_bytes(book.filled(grades.rows()), book.encoding)
    pictures.save(tally)
    if pages:
        terminal.say(f"Wrote {counted(pages.save(), 'page')} in {feedback}")


def _blocks(outcomes: Iterator[Outcome]) -> Iterator[list[Outcome]]:
    while block := list(islice(outcomes, 500)):
        yield block


class _Pictures:
    """The public page and the plot, if they are asked for."""

    def __init__(self, merged: Merged, html: str | None, plot: str | None, anonymous: bool) -> None:
        if plot:
            check_path(plot)
        self.merged = merged
        self.path = plot
        self.page = Page(html) if html else None
        self.plot = Plot() if plot else None
        if self.page and not self.plot:
            with suppress(BadInput):  # without matplotlib, the page has no plot
                self.plot = Plot()
        self.aliases = Aliases(merged.headers) if anonymous else None
        self.hidden = Tally(merged.game, Field.of(merged.headers))  # by alias, also among equals

    def add(self, outcomes: list[Outcome]) -> None:
        if self.aliases:
            self.hidden.add(outcomes := list(map(self.aliases.hiding, outcomes)))
        for each in self.plot, self.page:
            if each:
                each.add(outcomes)

    def save(self, tally: Tally) -> None:
        headers = self.merged.headers
        left_out = {name for header in headers for name, _ in header.left_out} - tally.means.keys()
        if self.aliases:
            tally = self.hidden
            left_out = set(map(self.aliases.of, left_out))
        if self.plot and self.path:
            self.plot.save(tally, self.path)
        if self.page:
            stems = ", ".join(Path(reader.path).stem for reader in self.merged.readers)
            names = ", ".join(dict.fromkeys(header.name for header in headers))
            is_named = all(header.name for header in headers)
            title = names if is_named else f"{self.merged.game.name.title()}: {brief(stems)}"
            drawn = self.plot.drawn(tally, "svg") if self.plot and tally.games else None
            self.page.save(title, tally, sorted(left_out), drawn)
