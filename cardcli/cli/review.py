import sys
from itertools import chain, islice

import click

from cardcli.cli import options as shared
from cardcli.coach.history import own_game
from cardcli.coach.rows import ROWS, MoveRows, print_rows
from cardcli.coach.tasks import count_games, reviewable, tasks_of
from cardcli.coach.text import game_review
from cardcli.coach.viewer import save_page
from cardcli.entries.entry import HUMAN
from cardcli.errors import BadInput
from cardcli.games.koltsina.expert.robot import EFFORT, MOST_EFFORT
from cardcli.output.formats import Style
from cardcli.output.stdout import is_on_screen, print_text, results_stream
from cardcli.settings.keys import Given, settings_from
from cardcli.system import limits, terminal


@click.command("review")
@click.argument("record", required=False, type=shared.PATH)
@click.option(
    "--last",
    metavar="N",
    type=shared.Whole(1),
    help="One of your own games: 1 is the last (default), 2 the one before.",
)
@click.option("--html", metavar="FILE", type=shared.PATH, help="Write one game as a web page.")
@click.option(
    "--game", "number", metavar="N", type=shared.Whole(1), help="Only game number N of RECORD."
)
@click.option("--player", metavar="NAME", help="Only this player's moves.")
@click.option(
    "--effort",
    metavar="N",
    type=shared.Whole(1, MOST_EFFORT),
    default=EFFORT,
    help=f"From 1 to {MOST_EFFORT:,}. More is slower and more exact (default: {EFFORT}).",
)
@shared.settings_for("review", quiet="Hide the progress bar.")
@click.option(
    "--show",
    metavar="NAME",
    type=click.Choice(list(ROWS), case_sensitive=False),
    help="Which table: moves (the default in a pipe), players or kinds.",
)
@shared.one_table
def command(
    record: str | None,
    last: int | None,
    html: str | None,
    number: int | None,
    player: str | None,
    effort: int,
    given: Given,
    show: str | None,
    style: Style,
) -> None:
    """Find the moves that cost a game of Koltsina. Without RECORD, it takes your last game.

    \b
    Examples:
      cardcli review
      cardcli review --last 2 --html game.html
      cardcli review league.jsonl --game 7 --player ada
      cardcli review league.jsonl --show players
    """
    settings = settings_from(given)
    if last and record is not None:
        raise BadInput("--last picks one of your own games; for a game of a record, use --game")
    reader = reviewable(own_game(last or 1) if record is None else record)
    wanted = []
    if player is not None:
        wanted = [player]
    elif not record:
        wanted = [each.name for each in reader.header.players if each.fingerprint == HUMAN]
    tasks = tasks_of(reader, number, wanted, effort)
    first, *more = islice(tasks, 2)  # One game is shown otherwise than several are.
    if html:
        if more:
            raise BadInput(f"--html shows one game, and {reader.path} has more; add --game N")
        save_page(html, first)
        if not show and style.format == "table":
            terminal.say(f"Wrote {html}")
            return
    if not show and is_on_screen(style):
        if not more:
            text = game_review(first.game, first.recorded, first.players, effort=effort)
            print_text(terminal.wrapped(text), signs=True)
            return
        show = "players"
    rows = ROWS[show or "moves"](style)
    if more and isinstance(rows, MoveRows):
        rows.make_room(reader)
    jobs = 1
    count = 0
    if more:
        jobs = settings.jobs or limits.usable_cores()
        if not settings.quiet and _has_room_for_bar(show):
            count = count_games(reader, wanted)
    print_rows(rows, chain([first], more, tasks), jobs, count)


def _has_room_for_bar(show: str | None) -> bool:
    """Rows that arrive on the terminal show the progress, and a bar would be drawn across them."""
    are_in_the_way = show != "players" and results_stream().isatty()
    return terminal.is_terminal(sys.stderr) and not are_in_the_way
