"""Finding a game. Each of ours has a folder here, and `installed` has those of other packages."""

import unicodedata
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path

from cardcli import parse
from cardcli.engine.game import Game
from cardcli.errors import GameUnavailable
from cardcli.wording import brief, suggest


def own_names() -> list[str]:
    return sorted(file.parent.name for file in Path(__file__).parent.glob("*/game.py"))


def names() -> list[str]:
    """Return our games' names, and then those that other packages claim. No plug-in is loaded."""
    from cardcli.games import installed  # late: it would slow the start of our own games

    try:
        others = [name for name in installed.declared() if not _own(name)]
    except GameUnavailable:
        others = []
    return own_names() + others


def usable(complain: Callable[[str], None]) -> list[type[Game]]:
    """Return every game that works, ours first, and `complain` of each that does not."""
    from cardcli.games import installed

    found = [find(name) for name in own_names()]
    try:
        declared = installed.declared()
    except GameUnavailable as error:
        complain(str(error))
        return found
    for name in declared:
        try:
            ours = _own(name)
            if ours:
                raise installed.refusal(name, f"that name means cardcli's {ours.name}; rename it")
            found.append(installed.load(name))
        except GameUnavailable as error:
            complain(str(error))
    return found


def find(spelling: str) -> type[Game]:
    """Return the game with this name or other spelling, whatever its case and accents."""
    spelling = parse.text(spelling, "a game's name")
    return _own(spelling) or _plug_in(spelling)


def find_recorded(name: str) -> type[Game]:
    """Return the game that a stored file names. There, an unknown name is no slip of the hand."""
    name = parse.text(name, "a game's name")
    fix = "it is not installed here, so install the package that adds it"
    return _own(name) or _plug_in(name, fix)


@cache
def _own(spelling: str) -> type[Game] | None:
    wanted = _plain(spelling)
    known = own_names()
    for name in [wanted] if wanted in known else known:
        game: type[Game] = import_module(f"{__name__}.{name}.game").GAME
        if wanted in map(_plain, (game.name, *game.spellings)):
            return game
    return None


def _plug_in(spelling: str, fix: str = "") -> type[Game]:
    from cardcli.games import installed

    wanted = _plain(spelling)
    if wanted in installed.declared():
        return installed.load(wanted)
    for name in installed.declared():
        if _plain(name) == wanted:
            return installed.load(name)  # which says what is wrong with that name
    raise GameUnavailable(f"unknown game `{brief(spelling)}`; {fix or suggest(spelling, names())}")


def _plain(spelling: str) -> str:
    letters = unicodedata.normalize("NFD", spelling.strip().casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
