"""Arguments and options that several commands share, declared once."""

import glob
import os
import shlex
import subprocess
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import fields
from functools import wraps
from typing import Any

import click
from click.core import ParameterSource

from cardcli import games
from cardcli.errors import BadInput
from cardcli.files.nodes import Node
from cardcli.output.formats import FORMATS, Style

Command = Callable[..., None]
Decorator = Callable[[Command], Command]


def _game_names(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    return [name for name in games.names() if name.startswith(typed.lower())]


def player_names(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    known = {"human"}
    for name in [ctx.params["game"]] if ctx.params.get("game") else games.names():
        with suppress(BadInput):
            known.update(games.find(name).robots, games.find(name).croupiers)
    start = glob.escape(typed)
    files = glob.glob(f"{start}*.py") + glob.glob(f"{start}*/*.py")
    return sorted([name for name in known if name.startswith(typed)] + files)


def game_argument(command: Command) -> Command:
    @click.argument("game", shell_complete=_game_names)
    @wraps(command)
    def found(game: str, **rest: Any) -> None:
        command(game=games.find(game), **rest)

    return found


optional_game_argument = click.argument("game", required=False, shell_complete=_game_names)
quiet_option = click.option("--quiet", is_flag=True, help="Say nothing but warnings and faults.")


def _option(name: str, metavar: str | None, help: str, **more: Any) -> tuple[str, Any]:
    kind = {"metavar": metavar} if metavar else {"is_flag": True}
    return name.replace("-", "_"), click.option(f"--{name}", help=help, **kind, **more)


_OPTIONS = dict(
    [
        _option("players", "N", "Seats at the table (default: the fewest that fit)."),
        _option("games", "N", "Games at each table."),
        _option("seed", "TEXT", "The same seed deals the same cards."),
        _option("rule", "KEY=VALUE", "A house rule; `list` shows them. Repeatable.", multiple=True),
        _option("deck", "FILE", "Deal these packs instead of shuffling.", type=click.Path()),
        _option("move-time", "TIME", "Limit on a move: 500ms, 5s, 2m or off."),
        _option(
            "jobs", "N", "Worker processes (default: one a core).", type=click.IntRange(1, 1024)
        ),
        _option("cluster", "ADDRESS", "Play on this Dask scheduler's workers, or `local`."),
        _option("isolate", None, "No effect: each strategy has a process of its own.", hidden=True),
        _option("in-process", None, "Faster, for your own bots: strategies share a process."),
        _option("record", "FILE", "Keep every game in this file.", type=click.Path()),
        _option("resume", None, "Continue the record."),
        _option("strict", None, "Stop at the first fault, with exit code 1."),
        _option("skip-broken", None, "Play without the entries that cannot start."),
        _option("only", "N", "Play that game alone.", type=click.IntRange(1)),
        _option("debug", None, "No clock; `breakpoint()` works; show protocol lines."),
        _option(
            "format",
            "FORMAT",
            f"{', '.join(FORMATS)}.",
            type=click.Choice(FORMATS, case_sensitive=False),
            default="table",
        ),
        _option(
            "show",
            "TABLE",
            "One of scores, games, standings, head-to-head.",
            type=click.Choice(
                ["scores", "games", "standings", "head-to-head"], case_sensitive=False
            ),
        ),
        _option("no-header", None, "Leave out the line of column names."),
        _option("bom", None, "Start with a byte order mark, for Excel."),
    ],
    quiet=quiet_option,
)


def gathered(into: str, build: Callable[..., Any], *names: str) -> Decorator:
    """Add these options, and hand the command what `build` makes of them as one argument."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def gather(**given: Any) -> None:
            own = {name: given.pop(name) for name in names}
            command(**given, **{into: build(**own)})

        for name in reversed(names):
            _OPTIONS[name](gather)
        return gather

    return decorate


def _overrides(rule: tuple[str, ...] = (), **given: str | None) -> dict[str, Node]:
    nodes = {
        "seats" if key == "players" else key: Node(text, f"--{key.replace('_', '-')}")
        for key, text in given.items()
        if text is not None
    }
    rules = {}
    for text in rule:
        key, equals, value = text.partition("=")
        if not equals:
            raise BadInput(f"--rule takes KEY=VALUE, as in {key}=true; `cardcli list` shows them")
        rules[key] = Node(value, "--rule")
    return nodes | ({"rules": Node(rules, "--rule")} if rules else {})


def settings(*names: str) -> Decorator:
    """Options that stand for keys of a match file, gathered into `overrides`."""
    return gathered("overrides", _overrides, *names)


all_tables = gathered("style", Style, *(each.name for each in fields(Style)))
one_table = gathered("style", Style, "format", "no_header", "bom")


def command_line(without: Collection[str], *more: str) -> str:
    """This run's command again, `without` some options and with `more` words, ready to paste."""
    ctx = click.get_current_context()
    words = ["cardcli", str(ctx.info_name)]
    for param in ctx.command.params:
        name = str(param.name)
        if name in without or ctx.get_parameter_source(name) != ParameterSource.COMMANDLINE:
            continue
        value = ctx.params[name]
        for each in value if isinstance(value, tuple) else [value]:
            words += param.opts[:1] * isinstance(param, click.Option)
            words += [] if each is True else [str(each)]
    return (subprocess.list2cmdline if os.name == "nt" else shlex.join)([*words, *more])
