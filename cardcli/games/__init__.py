"""Finding a game. Each has a folder here, and nothing else needs to know their names."""

import unicodedata
from functools import cache
from importlib import import_module
from pathlib import Path

from cardcli import parse
from cardcli.engine.game import Game
from cardcli.errors import BadInput
from cardcli.wording import brief, suggest


def names() -> list[str]:
    return sorted(file.parent.name for file in Path(__file__).parent.glob("*/game.py"))


def find(spelling: str) -> type[Game]:
    """Return the game with this name or other spelling, whatever its case and accents."""
    return _find(parse.text(spelling, "a game's name"))


@cache
def _find(spelling: str) -> type[Game]:
    wanted = _plain(spelling)
    known = names()
    for name in [wanted] if wanted in known else known:
        game: type[Game] = import_module(f"{__name__}.{name}.game").GAME
        if wanted in map(_plain, (game.name, *game.spellings)):
            return game
    raise BadInput(f"unknown game `{brief(spelling)}`; {suggest(spelling, known)}")


def _plain(spelling: str) -> str:
    letters = unicodedata.normalize("NFD", spelling.strip().casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
