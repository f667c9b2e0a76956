from itertools import islice

import click

from cardcli import system, terminal
from cardcli.cli import options as shared
from cardcli.errors import BadInput
from cardcli.files.record import Reader
from cardcli.files.recorded import Recorded
from cardcli.output.formats import Style
from cardcli.output.plots import Plot
from cardcli.output.results import Results


@click.command("report")
@click.argument("records", metavar="RECORD...", nargs=-1, required=True, type=click.Path())
@click.option("--plot", metavar="FILE", type=click.Path(), help="Draw them too, as .png or .svg.")
@shared.all_tables
@shared.quiet_option
def command(records: tuple[str, ...], plot: str | None, style: Style, quiet: bool) -> None:
    """Print a match's tables from its record, or from several together.

    \b
    Examples:
      cardcli report league.jsonl --show head-to-head
      cardcli report monday.jsonl tuesday.jsonl --plot league.png
    """
    picture = Plot(plot) if plot else None
    readers = [Reader(path) for path in records]
    matches = [Recorded(reader.header, reader.path) for reader in readers]
    _check_alike(matches, records)
    unranked = {name for match in matches for name in match.unranked}
    unranked -= {name for match in matches for name in match.ranked}
    results = Results(style, matches[0].game, max(match.seats for match in matches), unranked)
    number = deal = 0  # a later record's games and deals count on from the one before
    try:
        for reader, match in zip(readers, matches, strict=True):
            outcomes = (match.outcome(line, where, results.details) for where, line in reader)
            games, deals = number, deal
            while block := list(islice(outcomes, 500)):
                if games:
                    block = [
                        o._replace(number=o.number + games, deal=o.deal + deals) for o in block
                    ]
                number, deal = block[-1].number, block[-1].deal
                with system.uninterrupted():
                    results.add(block)
                if picture:
                    picture.add(block)
    except (KeyboardInterrupt, BadInput):
        results.close(cut_short=True)
        raise
    results.close(quiet)
    if picture:
        picture.save(results.tally)


def _check_alike(matches: list[Recorded], paths: tuple[str, ...]) -> None:
    first, seeds = matches[0], dict[object, str]()
    for match, path in zip(matches, paths, strict=True):
        if match.game is not first.game:
            raise BadInput(
                f"{paths[0]} is {first.game.name} and {path} is {match.game.name}; "
                "report on each game by itself"
            )
        if match.rules != first.rules:
            terminal.warn(f"{path} has other house rules than {paths[0]}")
        if match.seed in seeds:
            terminal.warn(
                f"{path} has the seed of {seeds[match.seed]}, so their deals may repeat, "
                "which makes the intervals too narrow"
            )
        seeds[match.seed] = path
