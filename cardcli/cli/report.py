import math
from collections.abc import Callable
from itertools import islice
from typing import TYPE_CHECKING

import click

from cardcli.cli import options as shared
from cardcli.course.feedback_zip import FeedbackZip
from cardcli.course.gradebook import Gradebook
from cardcli.course.roster import Roster
from cardcli.course.sheet import Sheet
from cardcli.engine.referee import Outcome
from cardcli.errors import BadInput
from cardcli.output.formats import Style
from cardcli.output.publishing import Publication
from cardcli.output.results import Results
from cardcli.output.stdout import print_bytes
from cardcli.output.tables import grades_of
from cardcli.records.merged import Merged
from cardcli.records.replay import outcome_of
from cardcli.settings.keys import Given, settings_from
from cardcli.stats.grades import Grades
from cardcli.stats.standings import Field, Tally
from cardcli.system import signals

if TYPE_CHECKING:
    from cardcli.course.feedback import Feedback

_Taker = Callable[[list[Outcome]], None]


_HEADINGS = {
    "Common options": "--show --format --html --plot --anonymous",
    "Grades": "--feedback --gradebook --column --id-column --trust-ids --out-of --feedback-zip",
    "Other options": "--no-header --bom --quiet",
}


@click.command("report", cls=shared.WithHeadings, headings=_HEADINGS)
@click.argument("records", metavar="RECORD...", nargs=-1, required=True, type=shared.PATH)
@click.option(
    "--plot",
    metavar="FILE",
    type=shared.PATH,
    help="Also draw the results, in a .png or .svg file.",
)
@click.option(
    "--html", metavar="FILE", type=shared.PATH, help="Also write the results as one web page."
)
@click.option("--anonymous", is_flag=True, help="Hide the real names on the page and in the plot.")
@click.option(
    "--feedback",
    metavar="DIR",
    type=shared.PATH,
    help="Write a page of feedback for each hand-in, in DIR.",
)
@click.option(
    "--gradebook",
    metavar="FILE",
    type=shared.PATH,
    help="Print this CSV file with the grades filled in, in place of the tables.",
)
@click.option("--column", metavar="NAME", help="The gradebook's column for the grades.")
@click.option(
    "--id-column", metavar="NAME", help="The gradebook's column of student ids, or of groups."
)
@click.option(
    "--trust-ids", is_flag=True, help="Go by the gradebook's ids, even where the names differ."
)
@click.option(
    "--out-of",
    metavar="N",
    type=float,
    help="Scale the grades of the gradebook and of the pages, so that full marks are N.",
)
@click.option(
    "--feedback-zip",
    metavar="FILE",
    type=shared.PATH,
    help="With --gradebook: zip the pages of feedback for Moodle.",
)
@shared.all_tables
@shared.settings_for("report", quiet="Print only the results and warnings.")
def command(
    records: tuple[str, ...],
    plot: str | None,
    html: str | None,
    anonymous: bool,
    feedback: str | None,
    gradebook: str | None,
    column: str | None,
    id_column: str | None,
    trust_ids: bool,
    out_of: float | None,
    feedback_zip: str | None,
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
    if feedback_zip and not gradebook:
        raise BadInput("--feedback-zip takes the students' ids from a sheet; add --gradebook FILE")
    if bool(gradebook) != bool(column or feedback_zip) or (id_column and not gradebook):
        raise BadInput("--gradebook FILE and --column NAME go together; give both")
    if trust_ids and not gradebook:
        raise BadInput("--trust-ids is for a gradebook's ids; add --gradebook FILE --column NAME")
    if out_of is not None and not (column or feedback or feedback_zip):
        raise BadInput(
            "--out-of scales grades; add --gradebook FILE --column NAME, or --feedback DIR"
        )
    if out_of is not None and not 0 < out_of < math.inf:
        raise BadInput("--out-of takes a number above 0, such as 20")
    if gradebook and style != Style():
        raise BadInput("--gradebook prints that file as it was; drop --show, --format and the like")
    merged = Merged(shared.expanded(records))
    publication = Publication(merged, html, plot, anonymous)
    archive = None
    if gradebook:
        sheet = Sheet(gradebook, column or id_column or "Identifier")
        tally = Tally(merged.game, Field.of(merged.headers))
        grades = grades_of(merged.headers, tally, "--gradebook")
        book = None
        if column:
            full_marks = sum(mark.points for mark in grades.header.marks)
            book = Gradebook(sheet, column, full_marks, out_of)
        place = book.place if book else None
        roster = Roster(sheet, grades.header.hand_ins, id_column, place, trust_ids)
        if feedback_zip:
            archive = FeedbackZip(feedback_zip, roster)
        pages = _feedback(feedback, merged, grades, out_of) if feedback or archive else None
        _read_games(merged, [tally.add, grades.add, publication.add], pages, details=False)
        lack = grades.lack()
        if lack:
            raise BadInput(f"--gradebook needs a finished match, and {lack}")
        if book:
            print_bytes(book.filled(roster, grades.rows()), sheet.encoding)
        else:
            roster.warn()
    else:
        results = Results(style, merged.headers)
        if results.pads_rows:
            games = sum(reader.count_lines() for reader in merged.readers)
            guests = [name for reader in merged.readers for name in reader.guests()]
            results.make_room(games, guests)
        tally = results.tally
        takers: list[_Taker] = [results.add, publication.add]
        pages = None
        if feedback:
            pages = _feedback(feedback, merged, Grades(merged.headers[0], tally), out_of)
            takers.append(pages.grades.add)
        try:
            _read_games(merged, takers, pages, results.needs_details)
        except (KeyboardInterrupt, BadInput):
            results.close_early()
            raise
        results.close(settings_from(given).quiet)
    publication.save(tally)
    if pages:
        _save_pages(pages.pages(), feedback, archive)


def _feedback(
    folder: str | None, merged: Merged, grades: Grades, out_of: float | None
) -> "Feedback":
    if len(merged.readers) > 1 or merged.headers[0].table:
        raise BadInput("--feedback takes the record of one match; for a late entry, use --reuse")
    from cardcli.course.feedback import Feedback, make_folder  # late: it brings in the coach

    if folder:
        make_folder(folder)
    return Feedback(grades, out_of)


def _save_pages(pages: dict[str, bytes], folder: str | None, archive: FeedbackZip | None) -> None:
    from cardcli.course.feedback import save_pages  # late: it brings in the coach

    if folder:
        save_pages(folder, pages)
    if archive:
        archive.save(pages)


def _read_games(
    merged: Merged, takers: list[_Taker], pages: "Feedback | None", details: bool
) -> None:
    """Give the records' games to each taker, a block at a time. The feedback pages see each too."""
    outcomes = merged.outcomes(details)
    if pages:
        games = pages.note_games(merged.readers[0])
        outcomes = (outcome_of(merged.game, game, details) for game in games)
    while block := list(islice(outcomes, 500)):
        with signals.uninterrupted():
            for take in takers:
                take(block)
