import click

from cardcli.cli import options as shared
from cardcli.errors import BadInput
from cardcli.games.schtoss.game import Schtoss
from cardcli.games.schtoss.odds import odds
from cardcli.output.formats import Style
from cardcli.output.stdout import print_table
from cardcli.settings.keys import Given


@click.command("odds")
@shared.game_name()
@shared.settings_for("odds")
@click.option(
    "--left",
    metavar="N",
    type=int,
    help="Cards still to be shown, an even number (default: the whole pack).",
)
@click.option(
    "--copies", metavar="K", default=4, help="How many of them are of your rank (default: 4)."
)
@shared.one_table
def command(game: str, given: Given, left: int | None, copies: int, style: Style) -> None:
    """Show the exact odds on one stake in Schtoss.

    The `edge` is the share of a stake that the bank wins on average.

    \b
    Examples:
      cardcli odds schtoss --rule pack=36 --rule plie=half
      cardcli odds schtoss --left 20 --copies 2
    """
    found, _ = shared.find_game(game, given)
    if not isinstance(found, Schtoss):
        raise BadInput(f"{found.name} has no exact odds; `cardcli compare` measures its players")
    exact = odds(found.rules, left, copies)
    columns = [*exact._fields, *(f"{column}_%" for column in exact._fields)]
    fractions = [str(part) for part in exact]
    percentages = [round(float(100 * part), 2) for part in exact]
    print_table(style, columns, [[*fractions, *percentages]])
