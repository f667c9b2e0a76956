"""Arguments and options that several commands share, declared once."""

import glob
import math
import os
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from functools import wraps
from typing import Any

import click
from click.core import ParameterSource

from cardcli import games, parse
from cardcli.engine.game import Game
from cardcli.errors import BadInput, Problems
from cardcli.output.formats import FORMATS, Style
from cardcli.output.tables import TABLES
from cardcli.settings.keys import SETTINGS, Given, Setting, Settings, keys_of, read_settings
from cardcli.settings.node import Node
from cardcli.settings.setup import game_of
from cardcli.system import terminal

Command = Callable[..., None]
Decorator = Callable[[Command], Command]

# These commands refuse every other game.
_ONLY_GAMES: dict[str | None, list[str]] = {"ask": ["koltsina"], "odds": ["schtoss"]}


class _Path(click.Path):
    """On Windows no shell expands `~`, so it is done here."""

    def convert(self, value: Any, param: Any, ctx: Any) -> Any:
        return super().convert(os.path.expanduser(value) if os.name == "nt" else value, param, ctx)


PATH = _Path(allow_dash=True)


class Choice(click.Choice[str]):
    """A Choice also takes some `unlisted` words, which help and completion leave out."""

    def __init__(self, choices: Collection[str], unlisted: Collection[str] = ()) -> None:
        super().__init__(list(choices), case_sensitive=False)
        self.unlisted = unlisted

    def convert(self, value: Any, param: Any, ctx: Any) -> str:
        word = str(value).lower()
        return word if word in self.unlisted else super().convert(value, param, ctx)


class Whole(click.types.IntParamType):
    """This is a whole number within limits. Click's own would print them as `x>=1`."""

    def __init__(self, low: int, high: float = math.inf) -> None:
        self.low = low
        self.high = high

    def convert(self, value: Any, param: Any, ctx: Any) -> int:
        number: int = super().convert(value, param, ctx)
        if number < self.low:
            self.fail(f"give {self.low} or more, not {number}.", param, ctx)
        if number > self.high:
            self.fail(f"give {self.high:,} or less, not {number}.", param, ctx)
        return number


class WithHeadings(click.Command):
    """The help of this command lists its options under headings. The last takes all the others."""

    def __init__(self, *args: Any, headings: Mapping[str, str], **more: Any) -> None:
        """Each of the `headings` has its options, with spaces between them."""
        super().__init__(*args, **more)
        self.headings = headings

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        rows = {}
        for param in self.get_params(ctx):
            row = param.get_help_record(ctx)
            if row and isinstance(param, click.Option):
                rows[param.opts[0]] = row
        width = max(len(option) for option, _ in rows.values())
        sections = {}
        for heading, options in self.headings.items():
            sections[heading] = [rows.pop(option) for option in options.split()]
        sections[heading] += rows.values()
        for heading, section in sections.items():
            with formatter.section(heading):
                formatter.write_dl([(option.ljust(width), about) for option, about in section])


def expanded(words: Sequence[str]) -> list[str]:
    """On Windows, expand patterns such as `*.jsonl`. Elsewhere a shell does that."""
    if os.name != "nt":
        return list(words)
    found = []
    for word in map(os.path.expanduser, words):
        if os.path.exists(word):
            found.append(word)
        else:
            found += sorted(glob.glob(word, recursive=True)) or [word]
    return found


def game_names(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    names = _ONLY_GAMES.get(ctx.command.name) or games.names()
    return [name for name in names if name.startswith(typed.lower())]


def player_names(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    known = set() if param.name == "robot" else {"human"}
    named = ctx.params.get("game") or ctx.params.get("game_name")
    for name in [named] if named else games.own_names():
        with suppress(BadInput):
            game = games.find(name)()
            if param.name != "croupier":
                known.update(game.robots)
            if param.name != "robot":
                known.update(game.croupiers)
    start = glob.escape(typed)
    files = glob.glob(f"{start}*.py") + glob.glob(f"{start}*/*.py")
    return sorted([name for name in known if name.startswith(typed)] + files)


def _option(key: str, setting: Setting, help: str) -> Decorator:
    """Make the option for one of the `Settings`."""
    return click.option(
        _option_name(key),
        key,
        is_flag=not setting.metavar,
        metavar=setting.metavar or None,
        multiple=key == "rules",
        type=PATH if setting.metavar in ("FILE", "DIR") else None,
        help=help,
        hidden=not help,
    )


def _option_name(key: str) -> str:
    return SETTINGS[key].option or f"--{key.replace('_', '-')}"


def _node(key: str, typed: str | bool | tuple[str, ...]) -> Node:
    where = _option_name(key)
    if not isinstance(typed, tuple):
        return Node(str(typed), where, plain=False)
    pairs = {}
    for text in typed:
        name, equals, value = text.partition("=")
        if not equals:
            raise BadInput(
                f"{where}: write KEY=VALUE, as in {text}=true; `cardcli list` shows the rules"
            )
        pairs[parse.keyword(name)] = Node(value, where, plain=False)
    return Node(pairs, where)


def settings_for(place: str, **own_help: str) -> Decorator:
    """Add the options of the settings that this command takes. It gets them as one `given`.

    A setting that has another meaning or default here gets its `own_help`.
    """
    keys = keys_of(place)

    def decorate(command: Command) -> Command:
        @wraps(command)
        def gather(**arguments: Any) -> None:
            given = {}
            for key in keys:
                typed = arguments.pop(key)
                if typed or (typed == "" and SETTINGS[key].metavar != "FILE"):
                    given[key] = _node(key, typed)
            command(**arguments, given=given)

        for key in reversed(keys):
            setting = SETTINGS[key]
            _option(key, setting, own_help.get(key, setting.help))(gather)
        return gather

    return decorate


def _choice(name: str, choices: Collection[str], default: str | None, help: str) -> Decorator:
    kind = click.Choice(list(choices), case_sensitive=False)
    return click.option(name, metavar="NAME", type=kind, default=default, help=help)


def _show(tables: Collection[str]) -> Decorator:
    return _choice("--show", tables, None, f"Which table: {', '.join(tables)}.")


_STYLE_OPTIONS: dict[str, Decorator] = {
    "format": _choice(
        "--format", FORMATS, "table", f"One of {', '.join(FORMATS)} (default: table)."
    ),
    "show": _show(TABLES),
    "no_header": click.option(
        "--no-header", is_flag=True, help="Leave out the line of column names."
    ),
    "bom": click.option(
        "--bom", is_flag=True, help="Mark the file as UTF-8, so that Excel shows all letters."
    ),
}


def _style(*names: str, **own: Decorator) -> Decorator:
    """Add these options, some in their `own` form. The command gets them as one `style`."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def gather(**arguments: Any) -> None:
            style = Style(**{name: arguments.pop(name) for name in names})
            command(**arguments, style=style)

        for name in reversed(names):
            own.get(name, _STYLE_OPTIONS[name])(gather)
        return gather

    return decorate


all_tables = _style("format", "show", "no_header", "bom")
_UNMARKED = [name for name in TABLES if name != "grades"]  # Only a match file has marks.
tables_of_play = _style("format", "show", "no_header", "bom", show=_show(_UNMARKED))
one_table = _style("format", "no_header", "bom")


def game_name(required: bool = True) -> Decorator:
    return click.argument("game", required=required, shell_complete=game_names)


def find_game(name: str, given: Given) -> tuple[Game, Settings]:
    """Return the game that GAME names, with its house rules, and the other settings."""
    with Problems() as problems:
        settings = read_settings({"game": Node(name, ""), **given}, problems)
        return game_of(settings, problems), settings


def command_line(without: Collection[str], *more: str) -> str:
    """Return this command, ready to paste, `without` some options and with `more` words."""
    ctx = click.get_current_context()
    words = [str(ctx.info_name)]
    for param in ctx.command.params:
        name = str(param.name)
        if name in without or ctx.get_parameter_source(name) != ParameterSource.COMMANDLINE:
            continue
        value = ctx.params[name]
        for each in value if isinstance(value, tuple) else [value]:
            if isinstance(param, click.Option):
                words.append(param.opts[0])
            if each is not True:
                words.append(str(each))
    return terminal.command(*words, *more)
