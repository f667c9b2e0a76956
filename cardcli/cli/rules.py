import click

from cardcli.cli import options as shared
from cardcli.output.stdout import print_text
from cardcli.settings.keys import Given
from cardcli.system import terminal


@click.command("rules")
@shared.game_name()
@shared.settings_for("rules")
def command(game: str, given: Given) -> None:
    """Explain how to play GAME.

    \b
    Example:
      cardcli rules koltsina
    """
    print_text(terminal.wrapped(shared.find_game(game, given)[0].how_to_play()))
