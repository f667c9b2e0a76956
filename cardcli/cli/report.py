from contextlib import suppress
from itertools import islice
from pathlib import Path

import click

from cardcli.cli import options as shared
from cardcli.errors import BadInput
from cardcli.output.formats import Style
from cardcli.output.page import Page
from cardcli.output.plots import Plot, check_path
from cardcli.output.results import Results
from cardcli.records.merged import Merged
from cardcli.settings.table import Given, settings_from
from cardcli.system import signals
from cardcli.wording import brief


@click.command("report")
@click.argument("records", metavar="RECORD...", nargs=-1, required=True, type=shared.PATH)
@click.option("--plot", metavar="FILE", type=shared.PATH, help="Draw them too, as .png or .svg.")
@click.option("--html", metavar="FILE", type=shared.PATH, help="Also write them as one web page.")
@shared.all_tables
@shared.settings_for("report")
def command(
    records: tuple[str, ...], plot: str | None, html: str | None, style: Style, given: Given
) -> None:
    """Print a match's tables from its record, or from several together.

    \b
    Examples:
      cardcli report league.jsonl --show head-to-head
      cardcli report league.jsonl --html standings.html
      cardcli report monday.jsonl tuesday.jsonl --plot league.png
    """
    if plot:
        check_path(plot)
    page = Page(html) if html else None
    picture = Plot() if plot else None
    if page and not picture:
        with suppress(BadInput):  # without matplotlib, the page has no plot
            picture = Plot()
    paths = shared.expanded(records)
    merged = Merged(paths)
    results = Results(style, merged.headers)
    outcomes = merged.outcomes(results.details)
    try:
        while block := list(islice(outcomes, 500)):
            with signals.uninterrupted():
                results.add(block)
            for each in picture, page:
                if each:
                    each.add(block)
    except (KeyboardInterrupt, BadInput):
        results.close(cut_short=True)
        raise
    results.close(settings_from(given).quiet)
    tally = results.tally
    if picture and plot:
        picture.save(tally, plot)
    if page:
        title = f"{merged.game.name.title()}: {brief(', '.join(Path(path).stem for path in paths))}"
        page.save(title, tally, picture.drawn(tally, "svg") if picture and tally.games else None)
