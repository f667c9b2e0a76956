"""The files that `new` writes: a bot with its match, or a whole course."""

import io
import zipfile
from importlib.resources import files

from cardcli.engine.game import Game

Texts = dict[str, str]  # by path

BOT_FILES = {
    "python": ("bot.py", "strategy: bot.py\n"),
    "c": ("bot.c", "build: cc -O2 -o bot bot.c -lm\ncommand: ./bot\n"),
    "js": ("bot.js", "command: node bot.js\n"),
}
_MATCH = """\
game: {game}
games: 100        # at each table
seed: 1           # take this out for new cards in every run
players:
  - {bot:14}# paths are relative to this file
  - {filler}
  - random
"""
_MARKS = """\
against: [random, {filler}, {opponent}]
max_faults: 25%   # past this share of its games, a bot forfeits the rest
# No points at a margin of `from` or less, all at `to` or more, and a straight line between.
marks:
  - {{against: random, from: 0, to: 3, points: 40}}
  - {{against: {filler}, from: -1, to: 1, points: 40}}
  - {{against: {opponent}, from: -2, to: 0, points: 20}}
"""
_GRADES = """\
# With `marks`, hand-ins play in the sandbox. No seed is given, so that nobody can guess the cards.
name: {title} bots
game: {game}
games: 100        # against each reference; more games narrow the intervals
players: [class/*/]
"""
_PRACTICE = """\
# Grades your bot by the course's rules, with other cards.
game: {game}
games: 100
sandbox: false
players: [bot/]
"""
_KIT = """\
# Write a {title} bot

`cardcli rules {game}` tells how the game is played. Your bot is in `bot/`. Improve it, and then
hand in that folder as a zip file.

    cardcli check {game} bot/       # does it load, and play legally and in time?
    cardcli match practice.yaml       # what grade would it get?

Your bot is graded in a sandbox. It can read only its own folder, has no network, cannot start
other processes, and remembers nothing from one game to the next. On Linux, add `--sandbox` to
the first command to try that.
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
    if language == "python":
        code = game.starter_bot
    else:
        code = (files("cardcli.course") / "starters" / name).read_text("utf-8")
    return {name: code, "bot.yaml": config}


def bot_and_match(game: Game, language: str | None) -> Texts:
    if language:
        match = _MATCH.format(game=game.name, filler=game.filler, bot="./") + "sandbox: false\n"
    else:
        match = _MATCH.format(game=game.name, filler=game.filler, bot="bot.py")
    return bot(game, language) | {"match.yaml": match}


def course(game: Game, language: str | None) -> Texts:
    names = {"game": game.name, "title": game.name.title()}
    marks = _MARKS.format(filler=game.filler, opponent=game.opponent)
    worksheet = "Identifier,Full name,Grade\n"
    for student in _samples(game):
        name, _, id = student.partition("_")
        worksheet += f"Participant {id},{name},\n"
    return {
        "grades.yaml": _GRADES.format(**names) + marks,
        "kit/README.md": _KIT.format(**names),
        "kit/practice.yaml": _PRACTICE.format(**names) + marks,
        **{f"kit/bot/{name}": text for name, text in bot(game, language or "python").items()},
        "sample/worksheet.csv": worksheet,
    }


def _samples(game: Game) -> Texts:
    return _SAMPLES | {"Sample starter_9000003": game.starter_bot}


def sample_export(game: Game) -> bytes:
    """Return a zip file of the sample hand-ins, as Moodle would give it."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as export:
        for student, code in _samples(game).items():
            export.writestr(f"{student}_assignsubmission_file/bot.py", code)
    return data.getvalue()
