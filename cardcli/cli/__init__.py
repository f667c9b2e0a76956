"""The `cardcli` command. A subcommand's module is imported only when it is used."""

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

COMMANDS = {
    "play": "Play at the prompt, or watch robots play.",
    "review": "Find the moves that cost a game.",
    "rules": "How to play a game.",
    "list": "The games, their built-in players and their house rules.",
    "ask": "What would a player do in this position?",
    "odds": "The exact odds of Schtoss.",
    "match": "Run a match file.",
    "compare": "Play until it is clear which of two players is stronger.",
    "new": "Write a starter strategy and match file.",
    "check": "Test bots before a match.",
    "report": "Tables and plots from records.",
    "replay": "Show or audit recorded games.",
    "serve": "Host shared tables.",
    "join": "Sit at a shared table.",
}
FAILED, BAD_INPUT, SAID_NO, INTERRUPTED, STDOUT_CLOSED = 1, 2, 3, 130, 141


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
        _complain(error, f"{error.filename or 'the run failed'}: {error.strerror or error}")
        os._exit(FAILED)


def _complain(error: BaseException, message: str) -> None:
    from cardcli.terminal import say

    for line in message.splitlines():
        say(line if line.startswith(" ") else f"Error: {line}")
    for note in getattr(error, "__notes__", ()):
        say(note)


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
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _exit_codes():
            if not args and not ctx.resilient_parsing and all(map(os.isatty, (0, 1, 2))):
                args = import_module(f"{__name__}.menu").chosen_command()
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        from cardcli.signals import exit_when_asked

        exit_when_asked()
        with _exit_codes():
            return super().invoke(ctx)


@click.group(cls=_Commands, context_settings={"help_option_names": ["--help", "-h"]})
@click.version_option(__version__, prog_name="cardcli", message="%(prog)s %(version)s")
def cli() -> None:
    """Play Koltsina and Schtoss, and run matches between people and bots.

    \b
    Examples:
      cardcli play koltsina --players 4
      cardcli new koltsina my-bots
      cardcli match my-bots/match.yaml
    """


def main() -> None:
    cli(prog_name="cardcli")
