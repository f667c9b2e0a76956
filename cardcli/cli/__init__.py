"""The `cardcli` command. A subcommand's module is imported only when it is used."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import click

from cardcli import __version__
from cardcli.errors import BadInput, IllegalMove, RunFailed
from cardcli.wording import suggest

_GROUPS = {
    "Start here": {
        "play": "Play a game yourself, or watch robots play.",
        "match": "Run the games that a match file lists, and print the scores.",
    },
    "For players": {
        "review": "Find the moves that cost you a game of Koltsina.",
        "practice": "Try your worst positions again.",
        "stats": "Show your own results, and your kinds of mistake.",
        "rules": "Explain how to play a game.",
        "list": "List the games, their built-in players and their house rules.",
        "ask": "Ask what a bot would do in a position of Koltsina.",
        "odds": "Show the exact odds of Schtoss.",
        "serve": "Open a lobby, where people play together over a network.",
        "join": "Play or watch in a lobby.",
    },
    "For bot authors": {
        "new": "Write a first bot and a match file, or a whole course.",
        "check": "Test bots before a match.",
        "compare": "Play until it is clear which of two bots is stronger.",
    },
    "For instructors and researchers": {
        "unpack": "Make a folder for each hand-in in a learning system's zip.",
        "report": "Make tables, plots, pages and grades from recorded games.",
        "replay": "Show recorded games, or check them.",
    },
}
COMMANDS = [name for group in _GROUPS.values() for name in group]
FAILED = 1
BAD_INPUT = 2
SAID_NO = 3
INTERRUPTED = 130
STDOUT_CLOSED = 141


@contextmanager
def _exit_codes() -> Iterator[None]:
    """Click would exit 1 alike for Ctrl-C and a closed pipe, so these are caught before it can."""
    try:
        yield
    except (BadInput, IllegalMove, RunFailed) as error:
        _complain(error, str(error))
        sys.exit(FAILED if isinstance(error, RunFailed) else BAD_INPUT)
    except KeyboardInterrupt as error:
        _complain(error, "")
        sys.exit(INTERRUPTED)
    except BrokenPipeError:
        os._exit(STDOUT_CLOSED)  # an ordinary exit would try to flush stdout, and complain
    except OSError as error:
        if os.name == "nt" and error.errno == errno.EINVAL and not error.filename:
            os._exit(STDOUT_CLOSED)  # which is how Windows reports a closed pipe
        _complain(error, f"{error.filename or 'the run failed'}: {error.strerror or error}")
        os._exit(FAILED)
    except Exception as error:
        failure = _failure_of_a_plug_in(error)
        if failure is None:
            raise
        _complain(error, str(failure))
        sys.exit(FAILED)


def _failure_of_a_plug_in(error: Exception) -> RunFailed | None:
    installed = sys.modules.get("cardcli.games.installed")  # Without it, none has been loaded.
    return installed.failure_behind(error) if installed else None


def _complain(error: BaseException, message: str) -> None:
    from cardcli.system.terminal import say

    for line in message.splitlines():
        say(line if line.startswith(" ") else f"Error: {line}")
    for note in getattr(error, "__notes__", ()):
        say(note)


def _is_at_a_terminal() -> bool:
    from cardcli.system.terminal import is_terminal

    return all(map(is_terminal, (sys.stdin, sys.stdout, sys.stderr)))


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            if ctx.resilient_parsing:
                return None
            ctx.fail(f"unknown command `{cmd_name}`; {suggest(cmd_name, COMMANDS)}")
        command: click.Command = import_module(f"{__name__}.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in _GROUPS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(8), about) for name, about in commands.items()])

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _exit_codes():
            if not args and not ctx.resilient_parsing and _is_at_a_terminal():
                args = import_module(f"{__name__}.menu").chosen_command()
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        from cardcli.system.signals import exit_when_asked

        exit_when_asked()
        with _exit_codes():
            return super().invoke(ctx)


def _show_version(ctx: click.Context, param: click.Parameter, is_asked: bool) -> None:
    if not is_asked or ctx.resilient_parsing:
        return
    from cardcli.compiling import compiled

    click.echo(f"cardcli {__version__}")
    if not compiled():
        click.echo(
            "Koltsina's core is not compiled, so `expert` and the coach play the same but are "
            "slower. To compile it, install a C compiler, and then install cardcli again.",
            err=True,
        )
    ctx.exit()


@click.group(cls=_Commands, context_settings={"help_option_names": ["--help", "-h"]})
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_version,
    help="Show the version and exit.",
)
def cli() -> None:
    """Play Koltsina and Schtoss, and run matches between people and bots.

    With no command, it shows a menu. `cardcli COMMAND --help` explains one command.

    \b
    Examples:
      cardcli
      cardcli play koltsina --players 4
      cardcli new koltsina my-bots
      cardcli match my-bots/match.yaml
    """


def main() -> None:
    from cardcli.system.limits import open_standard_files

    open_standard_files()
    # Click would expand patterns and %VAR% in every argument on Windows, even in a seed.
    cli(prog_name="cardcli", windows_expand_args=False)
