from itertools import islice

import click

from cardcli import signals, terminal
from cardcli.cli import options as shared
from cardcli.errors import BadInput
from cardcli.files.record import Header
from cardcli.files.record_file import Reader
from cardcli.files.replay import outcome_of
from cardcli.output.formats import Style
from cardcli.output.plots import Plot
from cardcli.output.results import Results


@click.command("report")
@click.argument("records", metavar="RECORD...", nargs=-1, required=True, type=click.Path())
@click.option("--plot", metavar="FILE", type=click.Path(), help="Draw them too, as .png or .svg.")
@shared.all_tables
@shared.options("quiet")
def command(records: tuple[str, ...], plot: str | None, style: Style, quiet: bool) -> None:
    """Print a match's tables from its record, or from several together.

    \b
    Examples:
      cardcli report league.jsonl --show head-to-head
      cardcli report monday.jsonl tuesday.jsonl --plot league.png
    """
    picture = Plot(plot) if plot else None
    readers = [Reader(path) for path in records]
    headers = [reader.header for reader in readers]
    _check_alike(headers, records)
    players = [player for header in headers for player in header.players]
    unranked = {each.name for each in players} - {each.name for each in players if not each.filler}
    results = Results(style, headers[0].game, max(header.seats for header in headers), unranked)
    number = deal = 0  # a later record's games and deals count on from the one before
    try:
        for reader in readers:
            outcomes = (outcome_of(reader.header.game, game, results.details) for game in reader)
            games, deals = number, deal
            while block := list(islice(outcomes, 500)):
                if games:
                    block = [
                        o._replace(number=o.number + games, deal=o.deal + deals) for o in block
                    ]
                number, deal = block[-1].number, block[-1].deal
                with signals.uninterrupted():
                    results.add(block)
                if picture:
                    picture.add(block)
    except (KeyboardInterrupt, BadInput):
        results.close(cut_short=True)
        raise
    results.close(quiet)
    if picture:
        picture.save(results.tally)


def _check_alike(headers: list[Header], paths: tuple[str, ...]) -> None:
    first, seeds = headers[0], dict[object, str]()
    for header, path in zip(headers, paths, strict=True):
        if header.game.name != first.game.name:
            raise BadInput(
                f"{paths[0]} is {first.game.name} and {path} is {header.game.name}; "
                "report on each game by itself"
            )
        if header.game.rules != first.game.rules:
            terminal.warn(f"{path} has other house rules than {paths[0]}")
        if header.seed in seeds:
            terminal.warn(
                f"{path} has the seed of {seeds[header.seed]}, so their deals may repeat, "
                "which makes the intervals too narrow"
            )
        seeds[header.seed] = path
