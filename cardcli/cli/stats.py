import click

from cardcli.cli import options as shared
from cardcli.coach import own_results
from cardcli.coach.history import History
from cardcli.coach.rows import as_shown
from cardcli.output import screen
from cardcli.output.formats import Style
from cardcli.output.stdout import is_on_screen, print_table, print_text
from cardcli.system import terminal
from cardcli.wording import counted

_FEW = 2  # games that are reviewed unasked; each takes a second if the core is plain


@click.command("stats")
@click.option(
    "--show",
    metavar="NAME",
    type=click.Choice(list(own_results.TABLES), case_sensitive=False),
    help="Which table: results (the default), games or kinds.",
)
@click.option(
    "--review-all",
    is_flag=True,
    help="First review all games that have no review (default: two of them).",
)
@shared.one_table
def command(show: str | None, review_all: bool, style: Style) -> None:
    """Show your own results, and the kinds of mistake that you make.

    \b
    Examples:
      cardcli stats
      cardcli stats --show games
    """
    on_screen = is_on_screen(style)
    history = History()
    unreviewed = history.unreviewed()
    history.review(unreviewed if review_all else unreviewed[:_FEW])
    columns, rows = own_results.TABLES[show or "results"](history)
    if not on_screen:
        print_table(style, columns, rows)
    elif rows:
        shown = as_shown(columns, rows)
        print_text(screen.within(terminal.width(), columns, shown, not style.no_header))
    if not history.games:
        terminal.show("You have no finished game yet; play one with `cardcli play koltsina`.")
    elif not show and style.format == "table":
        tell = print_text if on_screen else terminal.show
        tell(terminal.wrapped("\n".join(["", *own_results.remarks(history)])))
    waiting = len(history.unreviewed())
    if waiting:
        terminal.show(f"Not reviewed yet: {counted(waiting, 'game')}. Add --review-all for those.")
