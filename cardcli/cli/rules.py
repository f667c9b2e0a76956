import click

from cardcli.cli import options as shared
from cardcli.engine.game import Game
from cardcli.output.results import print_text


@click.command("rules")
@shared.game_with_rules
def command(game: Game) -> None:
    """How to play GAME, on one screen.

    \b
    Example:
      cardcli rules koltsina
    """
    print_text(game.how_to_play())
