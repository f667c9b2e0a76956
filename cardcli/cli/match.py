import math
import os
from textwrap import fill

import click

from cardcli.cli import options as shared
from cardcli.cli.running import print_results, running
from cardcli.entries.entry import Entry
from cardcli.errors import BadInput
from cardcli.match.estimate import estimate
from cardcli.match.from_file import from_file
from cardcli.match.run import Run
from cardcli.match.schedule import Match
from cardcli.output.formats import Style
from cardcli.output.stdout import results_stream
from cardcli.output.tables import require_bank
from cardcli.settings.keys import Given
from cardcli.stats.interval import FEW_DEALS
from cardcli.system import terminal
from cardcli.wording import counted

_HEADINGS = {
    "Common options": "--games --seed --format --show --record --dry-run",
    "The game": "--rule --deck",
    "Limits and faults": "--move-time --game-time --memory --sandbox --max-faults --skip-broken",
    "Long runs": "--resume --reuse --jobs --cluster --in-process",
    "Finding a bug": "--logs --strict --only --debug",
    "Other options": "--no-header --bom --quiet",
}


@click.command("match", cls=shared.WithHeadings, headings=_HEADINGS)
@click.argument("file", type=shared.PATH)
@click.option(
    "--dry-run",
    is_flag=True,
    help="Only check the file and the bots, and say how long the run would take.",
)
@shared.settings_for(
    "match",
    move_time="Limit for a move, such as 500ms or off (default: 5s for bots, none for people).",
    sandbox="For other people's bots: no network, and none of your files. Linux only. "
    "A file with `marks` turns it on.",
)
@shared.all_tables
def command(file: str, dry_run: bool, given: Given, style: Style) -> None:
    """Run the games that a match file lists, and print the scores.

    FILE is in YAML; `-` reads it from stdin. An option replaces the value in the file, and a
    default counts only if neither has one.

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
    if style.show == "risk":
        require_bank(match.game)
    with Run(match, settings) as run:
        match = run.match
        if dry_run or not settings.quiet:
            terminal.say(_summary(match, settings.only))
        if not settings.only:
            _warn_of_incomplete_deal(match)
        if dry_run:
            terminal.say(_plan(match))
            for sentence in estimate(run):
                terminal.say(fill(sentence, 78))
            return
        with running(run):
            print_results(run, style)


def _summary(match: Match, only: int | None) -> str:
    games = counted(match.total, "game")
    if only:
        games = f"game {only:,} of {match.total:,}"
    players = counted(len(match.entries), "player")
    tables = counted(match.table_count, "table")
    summary = f"{games} of {match.game.name.title()}, {players}, {tables} of {match.setup.seats}."
    if match.name:
        summary = f"{match.name}: {summary}"
    return summary


def _warn_of_incomplete_deal(match: Match) -> None:
    if match.games % match.rotations:
        terminal.warn(
            f"the last deal is incomplete, as a table plays each deal {match.rotations} times; "
            f"{match.deals * match.rotations:,} games would be fair to all"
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
    if any(match.restrictions):
        lines.append(f"Each bot plays {match.restrictions}")
    if match.deals < FEW_DEALS and not match.game.has_bank:
        lines.append(f"Only {counted(match.deals, 'deal')}; raise `games` for sure results.")
    return "\n".join(
        [
            *(fill(line, 78, subsequent_indent="  ") for line in lines),
            "Players:",
            *players,
        ]
    )


def _source(entry: Entry, match: Match) -> str:
    path = entry.root + os.sep if entry.root else entry.path
    source = terminal.short_path(path) or " ".join(entry.words) or entry.kind
    if not entry.unranked:
        return source
    if match.references:
        return f"{source} (a reference)"
    return f"{source} (fills a seat)"
