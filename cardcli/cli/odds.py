import click

from cardcli.cli import options as shared
from cardcli.files.nodes import Node
from cardcli.game import Game
from cardcli.match.settings import Settings
from cardcli.output.formats import Style
from cardcli.output.results import print_table


@click.command("odds")
@shared.game_argument
@click.option("--left", metavar="N", type=int, help="Cards still to be shown; an even number.")
@click.option("--copies", metavar="K", default=4, help="How many of them are of your rank (4).")
@shared.settings("rule")
@shared.one_table
def command(
    game: Game, left: int | None, copies: int, overrides: dict[str, Node], style: Style
) -> None:
    """The exact odds on one stake, and the bank's edge.

    \b
    Examples:
      cardcli odds schtoss --rule pack=36 --rule plie=half
      cardcli odds schtoss --left 20 --copies 2
    """
    given = Settings.of(overrides)
    rules = given.rules(game)
    given.problems.check()
    odds = game.odds(rules, left, copies)
    columns, row = list(odds._fields), list(map(str, odds))
    if style.format == "table":
        columns += [f"{column}_%" for column in columns]
        row += [round(float(100 * part), 2) for part in odds]  # type: ignore[misc]
    print_table(style, columns, [row])
