"""Arguments and options that several commands share, declared once."""

import glob
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import wraps
from typing import Any

import click
from click.core import ParameterSource

from cardcli import games, parse
from cardcli.engine.game import Game, built_ins
from cardcli.errors import BadInput, at
from cardcli.output.formats import FORMATS, TABLES, Style
from cardcli.system import terminal

Command = Callable[..., None]
Decorator = Callable[[Command], Command]


def game_names(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    return [name for name in games.names() if name.startswith(typed.lower())]


def player_names(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    known = {"human"}
    for name in [ctx.params["game"]] if ctx.params.get("game") else games.names():
        with suppress(BadInput):
            game = games.find(name)()
            known.update(built_ins(game, croupier=False), built_ins(game, croupier=True))
    start = glob.escape(typed)
    files = glob.glob(f"{start}*.py") + glob.glob(f"{start}*/*.py")
    return sorted([name for name in known if name.startswith(typed)] + files)


def _read_with(read: Callable[[Any], object]) -> Callable[..., object]:
    """A callback that turns an option's text into its value, and keeps the text for a rerun."""

    def callback(ctx: click.Context, param: click.Parameter, typed: Any) -> object:
        ctx.meta[f"typed {param.name}"] = typed
        with at(param.opts[0]):
            return None if typed is None else read(typed)

    return callback


def _rules(texts: tuple[str, ...]) -> dict[str, str]:
    for text in texts:
        if "=" not in text:
            raise BadInput(f"write KEY=VALUE, as in {text}=true; `cardcli list` shows the rules")
    return dict(text.split("=", 1) for text in texts)


def _number(name: str, most: int, help: str) -> Decorator:
    read = _read_with(lambda text: parse.whole(text, "the number", 1, most))
    return click.option(name, metavar="N", callback=read, help=help)


def _text(name: str, metavar: str, read: Callable[[str], object], help: str) -> Decorator:
    return click.option(name, metavar=metavar, callback=_read_with(read), help=help)


def _flag(name: str, help: str, hidden: bool = False) -> Decorator:
    return click.option(name, is_flag=True, help=help, hidden=hidden)


def _file(name: str, help: str) -> Decorator:
    return click.option(name, metavar="FILE", type=click.Path(), help=help)


def _choice(name: str, choices: Collection[str], default: str | None, help: str) -> Decorator:
    kind, metavar = click.Choice(list(choices), case_sensitive=False), "NAME"
    return click.option(name, metavar=metavar, type=kind, default=default, help=help)


_OPTIONS: dict[str, Decorator] = {
    "players": _number("--players", 10**6, "Seats at the table (default: the fewest that fit)."),
    "games": _number("--games", 10**9, "Games at each table."),
    "seed": _text("--seed", "TEXT", parse.seed, "The same seed deals the same cards."),
    "rule": click.option(
        "--rule",
        metavar="KEY=VALUE",
        multiple=True,
        callback=_read_with(_rules),
        help="A house rule; `list` shows them. Repeatable.",
    ),
    "deck": _file("--deck", "Deal these packs instead of shuffling."),
    "move_time": _text("--move-time", "TIME", parse.duration, "For a move: 500ms, 5s, 2m or off."),
    "jobs": _number("--jobs", 1024, "Games at a time (default: one for each core)."),
    "cluster": _text("--cluster", "ADDRESS", str, "Play on this Dask scheduler, or `local`."),
    "isolate": _flag("--isolate", "No effect: each strategy has its own process.", hidden=True),
    "in_process": _flag("--in-process", "Faster, for your own bots: they share a process."),
    "record": _file("--record", "Keep every game in this file."),
    "resume": _flag("--resume", "Continue the record."),
    "reuse": _file("--reuse", "Take from this record the games that have not changed."),
    "logs": click.option(
        "--logs", metavar="DIR", type=click.Path(), help="Keep each bot's prints and faults there."
    ),
    "max_faults": _number("--max-faults", 10**9, "Retire an entry after so many faults."),
    "strict": _flag("--strict", "Stop at the first fault, with exit code 1."),
    "skip_broken": _flag("--skip-broken", "Play without the entries that cannot start."),
    "only": _number("--only", 10**18, "Play that game alone."),
    "debug": _flag("--debug", "No clock; `breakpoint()` works; show protocol lines."),
    "quiet": _flag("--quiet", "Say nothing but warnings and faults."),
    "format": _choice("--format", FORMATS, "table", f"{', '.join(FORMATS)}."),
    "show": _choice("--show", TABLES, None, f"One table: {', '.join(TABLES)}."),
    "no_header": _flag("--no-header", "Leave out the line of column names."),
    "bom": _flag("--bom", "Start with a byte order mark, for Excel."),
}


def options(*names: str) -> Decorator:
    """Add these options, each as an argument of the command."""

    def decorate(command: Command) -> Command:
        for name in reversed(names):
            _OPTIONS[name](command)
        return command

    return decorate


def gathered(into: str, build: Callable[..., object], *names: str) -> Decorator:
    """Add these options, and hand the command what `build` makes of them as one argument."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def gather(**given: object) -> None:
            own = {name: given.pop(name) for name in names}
            command(**given, **{into: build(**own)})

        return options(*names)(gather)

    return decorate


all_tables = gathered("style", Style, "format", "show", "no_header", "bom")
one_table = gathered("style", Style, "format", "no_header", "bom")


def game_name(required: bool = True) -> Decorator:
    return click.argument("game", required=required, shell_complete=game_names)


def game_with_rules(command: Command) -> Command:
    """The argument GAME and the option --rule, handed to the command as one `game`."""

    @wraps(command)
    def found(game: str, rule: dict[str, str], **rest: object) -> None:
        command(game=find_game(game, rule), **rest)

    return game_name()(options("rule")(found))


def find_game(name: str, rules: dict[str, str]) -> Game:
    game_type = games.find(name)
    with at("--rule"):
        return game_type(game_type.rules_type.of(rules))


def command_line(without: Collection[str], *more: str) -> str:
    """This run's command again, `without` some options and with `more` words, ready to paste."""
    ctx = click.get_current_context()
    words = [str(ctx.info_name)]
    for param in ctx.command.params:
        name = str(param.name)
        if name in without or ctx.get_parameter_source(name) != ParameterSource.COMMANDLINE:
            continue
        value = ctx.meta.get(f"typed {name}", ctx.params[name])
        for each in value if isinstance(value, tuple) else [value]:
            if isinstance(param, click.Option):
                words.append(param.opts[0])
            if each is not True:
                words.append(str(each))
    return terminal.command(*words, *more)
