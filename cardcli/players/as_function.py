"""A built-in or a strategy file becomes a function, which a user's own program can call."""

import os
from contextlib import nullcontext

from cardcli.engine.game import Game, Robot, names_a_croupier
from cardcli.entries.entry import BUILT_IN, FILE, Entry
from cardcli.entries.spec import parse_player, split_params
from cardcli.errors import BadInput
from cardcli.players.importing import OwnModules
from cardcli.players.strategy import crash, load
from cardcli.wording import brief, suggest

_WANTED = "a built-in's name or the path of a .py file"


def find_robot(name: object, game: Game) -> Entry:
    """Read a built-in's name, or the path of a strategy file. It runs none of the file's code."""
    if not isinstance(name, str | os.PathLike):
        raise BadInput(f"give {_WANTED}, not {brief(repr(name))}")
    text = os.fsdecode(name)
    if isinstance(name, os.PathLike) and not text.lower().endswith(".py"):
        raise BadInput(f"{text} is not a .py file; name one, or give a built-in's name as text")
    target, _, _ = split_params(text.strip())
    try:
        entry = parse_player(text, game, croupier=names_a_croupier(game, target))
    except BadInput:
        if target.lower().endswith(".py") or os.path.isdir(target):
            raise
        # A match's advice would offer `human` and `cmd:`.
        fix = suggest(target.lower(), {**game.robots, **game.croupiers})
        raise BadInput(f"`{brief(target)}` is not a built-in or a .py file; {fix}") from None
    if entry.kind not in (BUILT_IN, FILE) or entry.build:
        raise BadInput(f"`{text}` can play only in a match; give {_WANTED}")
    return entry


def as_function(entry: Entry, game: Game) -> Robot:
    """Return a new copy of the entry's `choose`, which shares no state with any other."""
    own_modules = OwnModules(entry.code).in_use if entry.kind == FILE else nullcontext
    try:
        with own_modules():
            function = load(entry, game)
    except (Exception, SystemExit) as error:
        fault = crash(error, entry)
        raise BadInput(f"{entry.stem} cannot start: {fault.cause}") from None

    def choose(view: object, rng: object) -> object:
        with own_modules():
            return function(view, rng)

    pairs = [f"{key}={value}" for key, value in entry.params.items()]
    choose.__name__ = f"{entry.stem}:{','.join(pairs)}" if pairs else entry.stem
    return choose
