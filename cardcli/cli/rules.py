import click

from cardcli.cli import options as shared
from cardcli.files.nodes import Node
from cardcli.game import Game
from cardcli.match.settings import Settings
from cardcli.output.results import print_text


@click.command("rules")
@shared.game_argument
@shared.settings("rule")
def command(game: Game, overrides: dict[str, Node]) -> None:
    """How to play GAME, on one screen.

    \b
    Example:
      cardcli rules koltsina
    """
    given = Settings.of(overrides)
    rules = given.rules(game)
    given.problems.check()
    print_text(game.sheet(rules))
