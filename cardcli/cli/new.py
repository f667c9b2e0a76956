import io
import os
from contextlib import suppress
from pathlib import Path

import click

from cardcli import games
from cardcli.cli import options as shared
from cardcli.course import kit, starter
from cardcli.course.unpack import unpack
from cardcli.engine.game import Game
from cardcli.engine.plug_in import is_plug_in
from cardcli.errors import BadInput
from cardcli.system import terminal
from cardcli.system.writing import replace_file
from cardcli.wording import listed


@click.command("new")
@shared.game_name()
@click.argument("folder", type=shared.PATH)
@click.option(
    "--language",
    metavar="NAME",
    type=click.Choice(list(starter.BOT_FILES), case_sensitive=False),
    help=f"The bot's language: {', '.join(starter.BOT_FILES)} (default: python). "
    "With this option, the bot gets a bot.yaml too.",
)
@click.option(
    "--course",
    is_flag=True,
    help="Write a graded course, with a kit for students and sample hand-ins.",
)
def command(game: str, folder: str, language: str | None, course: bool) -> None:
    """Write a first bot and a match file into FOLDER. Nothing is overwritten.

    \b
    Examples:
      cardcli new koltsina my-bots
      cardcli new koltsina my-c-bot --language c
      cardcli new koltsina course --course
    """
    found = games.find(game)()
    if course:
        steps = _write_course(found, Path(folder), language)
    else:
        steps = _write_bot(found, Path(folder), language)
    for words in steps:
        terminal.say(f"  {terminal.command(*words)}")


def _write_bot(game: Game, folder: Path, language: str | None) -> list[list[str]]:
    """Write a bot with its match file, and return the commands to try next."""
    texts = starter.bot_and_match(game, language)
    _write(folder, {name: text.encode() for name, text in texts.items()})
    terminal.say(f"Wrote {listed([str(folder / name) for name in texts])}. Next:")
    bot = f"{folder}{os.sep}" if language else str(folder / "bot.py")
    steps = [["check", game.name, bot], ["match", str(folder / "match.yaml")]]
    if not game.has_bank:
        steps.append(["compare", game.name, bot, game.filler])
    return steps


def _write_course(game: Game, folder: Path, language: str | None) -> list[list[str]]:
    """Write a course with its kit and samples, and return the commands to try next."""
    if is_plug_in(game):
        raise BadInput(
            f"--course has no kit and no marks for {game.name}, which is from another package; "
            "drop --course, and add `against` and `marks` to the match file"
        )
    if game.has_bank:
        raise BadInput(
            f"in {game.name.title()} every stake has the same edge, so a grade would be luck; "
            "choose another game"
        )
    if os.path.lexists(folder / "class"):
        raise BadInput(f"{folder / 'class'} exists; choose another folder")
    export = starter.sample_export(game)
    texts = {name: text.encode() for name, text in starter.course(game, language).items()}
    _write(folder, texts | {"kit/cardcli.zip": kit.source_archive(), "sample/export.zip": export})
    unpack(io.BytesIO(export), "the samples", folder / "class", as_samples=True)
    terminal.say(
        f"Wrote {folder / 'grades.yaml'}, a kit to hand out in {folder / 'kit'}, and sample "
        f"hand-ins in {folder / 'class'}, which your own export will replace. Next:"
    )
    return [
        ["unpack", "export.zip", str(folder / "class")],
        ["match", str(folder / "grades.yaml"), "--skip-broken", "--record", "marks.jsonl"],
        ["report", "marks.jsonl", "--feedback", "feedback"],
    ]


def _write(folder: Path, files: dict[str, bytes]) -> None:
    """Write all of the files or none, and replace nothing."""
    for name in files:
        if os.path.lexists(folder / name):
            raise BadInput(f"{folder / name} exists; choose another folder")
    try:
        for name, data in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            replace_file(folder / name, [data])
    except OSError as error:
        for name in files:
            with suppress(OSError):  # half a starter would stop the next try
                (folder / name).unlink()
        raise BadInput(
            f"cannot write in {folder}: {error.strerror}; choose another folder"
        ) from None
