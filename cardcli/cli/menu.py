"""What bare `cardcli` shows at a terminal."""

import sys
from collections.abc import Mapping

from cardcli import games
from cardcli.errors import Quit
from cardcli.play import home, unfinished
from cardcli.system import terminal
from cardcli.system.line_input import ask


def chosen_command() -> list[str]:
    """The words of the command that the person picks."""
    try:
        words = _pick_command()
    except Quit:
        sys.exit(0)
    terminal.say(f"\nNext time you can type: {terminal.command(*words)}\n")
    return words


def _pick_command() -> list[str]:
    choices = {name: f"play {games.find(name).summary}" for name in games.names()}
    left = unfinished.latest()
    if left:
        left.close()
    choices["continue"] = "go on with the game that you left" if left else "(no game was left)"
    choices["review"] = "look at your last game" if home.last_record() else "(no game yet)"
    terminal.say("Welcome to cardcli. `cardcli --help` lists all that it can do.")
    while True:
        name = _pick("What would you like?", choices, next(iter(choices)))
        if name in games.names():
            break
        if name == "continue" and left:
            return ["play", "--continue"]
        if name == "review" and home.last_record():
            return ["review"]
        terminal.say("There is no such game yet; play one first.")
    if not games.find(name).levels:
        return ["play", name]
    about = {"easy": "for your first games", "medium": "a fair fight", "hard": "the expert"}
    return ["play", name, "--level", _pick("Which level?", about, "easy")]


def _pick(question: str, choices: Mapping[str, str], default: str) -> str:
    """By number, by name or by the start of a name."""
    terminal.say()
    for number, (name, about) in enumerate(choices.items(), start=1):
        terminal.say(f"  {number}  {name:9} {about}")
    while True:
        answer = ask(f"{question} [{default}] ").strip().lower() or default
        if answer in ("q", "quit", "exit"):
            raise Quit
        for number, name in enumerate(choices, start=1):
            if answer == str(number) or name.startswith(answer):
                return name
        terminal.say(f"Type a number from 1 to {len(choices)}, or `quit`.")
