"""Shows the menu that bare `cardcli` opens at a terminal."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from cardcli import games
from cardcli.engine.prompt import QUIT
from cardcli.errors import BadInput, Quit
from cardcli.lobby.protocol import parse_address
from cardcli.play import unfinished
from cardcli.records import home
from cardcli.records.file import Reader
from cardcli.system import terminal
from cardcli.system.line_input import ask
from cardcli.wording import wrong_layout


class Choice(NamedTuple):
    """A Choice is a line of the menu, with the words of the command that it runs."""

    about: str
    words: list[str]


_MORE = {
    "four": Choice("Koltsina for four", ["play", "koltsina", "--players", "4"]),
    "teams": Choice("Koltsina with a partner", ["play", "koltsina", "--teams"]),
    "series": Choice("Koltsina, first to 11 points", ["play", "koltsina", "--to", "11"]),
    "tutor": Choice("Koltsina, with a warning before a mistake", ["play", "koltsina", "--tutor"]),
    "host": Choice("open a lobby, and invite friends", ["serve", "--join"]),
    "join": Choice("sit at a table in a lobby", ["join"]),
    # These appear once there is a game for them. They are last, so the rest keep their numbers.
    "continue": Choice("go on with the game that you left", ["play", "--continue"]),
    "review": Choice("look at your last game", ["review"]),
    "practice": Choice("try your worst positions again", ["practice"]),
    "stats": Choice("your results so far", ["stats"]),
}
_LEVELS = {"easy": "for your first games", "medium": "a fair fight", "expert": "the hardest"}


def chosen_command() -> list[str]:
    """Return the words of the command that the person picks."""
    try:
        words = _pick_command()
    except Quit:
        sys.exit(0)
    terminal.say(f"\nNext time you can type: {terminal.command(*words)}\n")
    return words


def _pick_command() -> list[str]:
    earlier = home.read_lines("menu")
    last_time = earlier[-1] if earlier else {}
    choices = {}
    for game in games.usable(complain=terminal.warn):
        label = f"play {game.name}" if game.name in _MORE else game.name
        choices[label] = Choice(game.summary, ["play", game.name])
    choices |= _MORE
    name = _pick_choice(choices, usual=str(last_time.get("choice")))
    words = list(choices[name].words)
    level = games.find("koltsina").level_named(str(last_time.get("level"))) or "easy"
    if words[0] == "play" and name != "continue" and games.find(words[1]).levels:
        level = _pick("Which level?", _LEVELS, level, games.find(words[1]).level_spellings)
        words += ["--level", level]
    if name == "join":
        words += _address()
    if (name, level) != (last_time.get("choice"), last_time.get("level")):
        home.add_lines("menu", [{"choice": name, "level": level}])
    return words


def _pick_choice(choices: Mapping[str, Choice], usual: str) -> str:
    lacking = _lacking_a_game()
    abouts = {name: choice.about for name, choice in choices.items() if name not in lacking}
    if usual not in abouts:
        usual = next(iter(abouts))
    terminal.show("Welcome to cardcli. `cardcli --help` lists all that it can do.")
    while True:
        name = _pick("What would you like?", abouts, usual, {name: name for name in lacking})
        if name not in lacking:
            return name
        terminal.show(f"There is no game for `{name}` yet; play one first.")


def _lacking_a_game() -> list[str]:
    """Return the choices that need a game which the person does not have yet."""
    lacking = []
    left = unfinished.latest()
    if left:
        left.close()
    else:
        lacking.append("continue")
    finished = home.newest_first("games")
    if not any(map(_has_review, finished)):
        lacking += ["review", "practice"]
    if not finished:
        lacking.append("stats")
    return lacking


def _has_review(record: Path) -> bool:
    try:
        return Reader(str(record)).header.game.has_review
    except (OSError, BadInput):
        return True  # `review` says what is wrong with it.


def _address() -> list[str]:
    while True:
        address = _answer("Its address, as HOST:PORT? [this machine] ")
        if not address:
            return []
        try:
            parse_address(address)
            return [address]
        except BadInput as error:
            terminal.show(f"No: {error}.")


def _answer(question: str) -> str:
    answer = ask(question).strip().lower()
    if answer in ("q", *QUIT):
        raise Quit
    return answer


def _pick(
    question: str, choices: Mapping[str, str], default: str, unlisted: Mapping[str, str]
) -> str:
    """Let the person pick by number, by name or by the start of a name.

    `unlisted` has further words that may be typed, with the name that each stands for.
    """
    terminal.say()
    for number, (name, about) in enumerate(choices.items(), start=1):
        terminal.show(f" {number:2} {name:8}  {about}")
    while True:
        answer = _answer(f"{question} [{default}] ") or default
        for number, name in enumerate(choices, start=1):
            if answer == str(number) or name.startswith(answer):
                return name
        for word, name in unlisted.items():
            if word.startswith(answer):
                return name
        terminal.show(f"Type a number from 1 to {len(choices)}, or `quit`. {wrong_layout(answer)}")
