import math
import os
from textwrap import fill

import click

from cardcli.cli import options as shared
from cardcli.cli.running import print_results, running
from cardcli.entries.entry import Entry
from cardcli.errors import BadInput
from cardcli.match.from_file import from_file
from cardcli.match.run import Run
from cardcli.match.schedule import Match
from cardcli.output.formats import Style
from cardcli.output.results import results_stream
from cardcli.settings.keys import Given
from cardcli.stats.interval import FEW_DEALS
from cardcli.system import terminal
from cardcli.wording import counted


@click.command("match")
@click.argument("file", type=shared.PATH)
@click.option(
    "--dry-run", is_flag=True, help="Check the file and the bots, show the plan, and stop."
)
@shared.settings_for("match")
@shared.all_tables
def command(file: str, dry_run: bool, given: Given, style: Style) -> None:
    """Run a match file; `-` reads it from stdin. An option overrides the file.

    \b
    Examples:
      cardcli new koltsina my-bots
      cardcli match my-bots/match.yaml
      cardcli match my-bots/match.yaml --games 1000 --format csv > games.csv
      cardcli match my-bots/match.yaml --record league.jsonl --resume
    """
    results_stream()
    match, settings = from_file(file, given)
    if style.show == "grades" and not match.marks:
        raise BadInput("--show grades needs `marks`; add them to the match file")
    with Run(match, settings) as run:
        match = run.match
        if dry_run or not settings.quiet:
            terminal.say(_summary(match, settings.only))
        if match.games % match.rotations and not settings.only:
            whole = match.games + -match.games % match.rotations
            terminal.warn(
                f"the last deal is incomplete, as a table plays each deal {match.rotations} times; "
                f"{whole:,} games would be fair to all"
            )
        if dry_run:
            terminal.say(_plan(match))
            return
        with running(run):
            print_results(run, style)


def _summary(match: Match, only: int | None) -> str:
    few = match.deals < FEW_DEALS and not only and not match.game.has_bank
    games = f"game {only:,} of {match.total:,}" if only else counted(match.total, "game")
    return (
        (f"{match.name}: " if match.name else "")
        + f"{games} of {match.game.name.title()}, {counted(len(match.entries), 'player')}, "
        + f"{counted(match.table_count, 'table')} of {match.setup.seats}."
        + (f" Only {counted(match.deals, 'deal')}; raise `games` for sure results." if few else "")
    )


def _plan(match: Match) -> str:
    width = max(len(entry.name) for entry in match.everyone)
    players = [f"  {entry.name:{width}}  {_source(entry, match)}" for entry in match.everyone]
    limit = match.setup.bot_time
    clock = f"{limit:g} s a move" if limit < math.inf else "no time limit"
    deals = counted(match.deals, "duplicate deal" if match.duplicate else "deal")
    lines = [
        f"House rules: {match.game.rules}",
        f"Schedule: {match.schedule}; {deals} at each table; {clock}",
    ]
    if match.restrictions.memory:
        lines.append(f"Each bot plays {match.restrictions}")
    return "\n".join(
        [
            *(fill(line, 78, subsequent_indent="  ") for line in lines),
            "Players:",
            *players,
            "Nothing was played.",
        ]
    )


def _source(entry: Entry, match: Match) -> str:
    path = entry.root + os.sep if entry.root else entry.path
    source = terminal.short_path(path) or " ".join(entry.words) or entry.kind
    if entry.unranked:
        return f"{source} ({'a reference' if match.references else 'fills a seat'})"
    return source
