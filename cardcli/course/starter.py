"""The files that `new` writes: a bot with its match, or a whole course."""

import io
import math
import zipfile
from string import Template

from cardcli.course import kit
from cardcli.engine.game import Game

Texts = dict[str, str]  # by path

BOT_FILES = {
    "python": ("bot.py", "strategy: bot.py\n"),
    "c": ("bot.c", "build: cc -O2 -o bot bot.c -lm\ncommand: ./bot\n"),
    "js": ("bot.js", "command: node bot.js\n"),
}
_MATCH = """\
game: {game}
games: {games:<11}# at each table
seed: 1           # take this out for new cards in every run
players:
  - {bot:14}# paths are relative to this file
"""
_SAMPLES = {
    "Sample crasher_9000001": "def choose(view, rng):\n"
    "    return [move for move in view.moves if move.take or view.table][-1]\n",
    "Sample dropper_9000002": "def choose(view, rng):\n    return view.moves[0]\n",
}


def bot(game: Game, language: str | None) -> Texts:
    if language is None:
        return {"bot.py": game.starter_bot}
    name, config = BOT_FILES[language]
    code = game.starter_bot if language == "python" else _text(name)
    return {name: code, "bot.yaml": config}


def bot_and_match(game: Game, language: str | None) -> Texts:
    seats = game.seats_for(1)
    games = seats * math.ceil(100 / seats)  # Each deal is played once from each seat.
    match = _MATCH.format(game=game.name, games=games, bot="./" if language else "bot.py")
    for robot in dict.fromkeys([game.filler, "random"]):
        match += f"  - {robot}\n"
    if language:
        match += "sandbox: false\n"
    return bot(game, language) | {"match.yaml": match}


def course(game: Game, language: str | None) -> Texts:
    names = {
        "game": game.name,
        "title": game.name.title(),
        "filler": game.filler,
        "opponent": game.opponent,
    }
    grades = Template(_text("grades.yaml")).substitute(names)
    worksheet = "Identifier,Full name,Grade\n"
    for student in _samples(game):
        name, _, id = student.partition("_")
        worksheet += f"Participant {id},{name},\n"
    return {
        "grades.yaml": grades,
        "kit/README.md": kit.readme(game, grades),
        "kit/practice.yaml": kit.practice(grades),
        **{f"kit/bot/{name}": text for name, text in bot(game, language or "python").items()},
        "sample/worksheet.csv": worksheet,
    }


def _text(name: str) -> str:
    return (kit.STARTERS / name).read_text("utf-8")


def _samples(game: Game) -> Texts:
    return _SAMPLES | {"Sample starter_9000003": game.starter_bot}


def sample_export(game: Game) -> bytes:
    """Return a zip file of the sample hand-ins, as Moodle would give it."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as export:
        for student, code in _samples(game).items():
            export.writestr(f"{student}_assignsubmission_file/bot.py", code)
    return data.getvalue()
