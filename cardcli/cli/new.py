import os
from contextlib import suppress
from pathlib import Path

import click

from cardcli import games
from cardcli.cli import options as shared
from cardcli.errors import BadInput
from cardcli.system import terminal
from cardcli.system.writing import replace_file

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
@click.argument("folder", type=shared.PATH)
def command(game: str, folder: str) -> None:
    """Write a starter strategy and match file into FOLDER. Nothing is overwritten.

    \b
    Example:
      cardcli new koltsina my-bots
    """
    found = games.find(game)
    bot = Path(folder, "bot.py")
    match = Path(folder, "match.yaml")
    texts = {bot: found.starter_bot, match: MATCH.format(game=found.name, filler=found.filler)}
    for path in texts:
        if os.path.lexists(path):
            raise BadInput(f"{path} exists; choose another folder")
    try:
        bot.parent.mkdir(parents=True, exist_ok=True)
        for path, text in texts.items():
            replace_file(path, [text.encode()])
    except OSError as error:
        with suppress(OSError):  # half a starter would stop the next try
            bot.unlink()
        raise BadInput(
            f"cannot write in {folder}: {error.strerror}; choose another folder"
        ) from None
    steps = [["check", found.name, str(bot)], ["match", str(match)]]
    if not found.has_bank:
        steps.append(["compare", found.name, str(bot), found.filler])
    terminal.say(f"Wrote {bot} and {match}. Next:")
    for words in steps:
        terminal.say(f"  {terminal.command(*words)}")
