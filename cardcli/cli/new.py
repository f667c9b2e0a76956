import os
from pathlib import Path

import click

from cardcli import games
from cardcli.cli import options as shared
from cardcli.engine.game import BankingGame
from cardcli.errors import BadInput
from cardcli.system import terminal

MATCH = """\
game: {game}
games: 100        # at each table
seed: 1           # take this out for new cards in every run
players:
  - bot.py        # paths are relative to this file
  - {filler}
  - random
"""


@click.command("new")
@shared.game_name()
@click.argument("folder", type=click.Path(path_type=Path))
def command(game: str, folder: Path) -> None:
    """Write a starter strategy and match file into FOLDER. Nothing is overwritten.

    \b
    Example:
      cardcli new koltsina my-bots
    """
    found = games.find(game)
    bot, match = folder / "bot.py", folder / "match.yaml"
    for path in filter(os.path.lexists, (bot, match)):
        raise BadInput(f"{path} exists; choose another folder")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        bot.write_text(found.starter_bot, encoding="utf-8")
        match.write_text(MATCH.format(game=found.name, filler=found.filler), encoding="utf-8")
    except OSError as error:
        raise BadInput(
            f"cannot write in {folder}: {error.strerror}; choose another folder"
        ) from None
    steps = [["check", found.name, str(bot)], ["match", str(match)]]
    if not issubclass(found, BankingGame):
        steps.append(["compare", found.name, str(bot), found.filler])
    terminal.say(f"Wrote {bot} and {match}. Next:")
    for words in steps:
        terminal.say(f"  {terminal.command(*words)}")
