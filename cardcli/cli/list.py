from dataclasses import fields
from textwrap import fill

import click

from cardcli import games
from cardcli.cli import options as shared
from cardcli.engine.game import Game, built_ins
from cardcli.output.stdout import print_text
from cardcli.system import terminal


@click.command("list")
@shared.game_name(required=False)
def command(game: str | None) -> None:
    """List the games, their built-in players and their house rules.

    \b
    Example:
      cardcli list koltsina
    """
    found = [games.find(game)] if game else games.usable(complain=terminal.warn)
    print_text("\n\n".join(_about(each()) for each in found))


def _about(game: Game) -> str:
    robots = {**game.robots, **built_ins(game, croupier=True)}
    lines = [f"{game.name}: {game.summary}", "  Players"]
    lines += [
        _item(name, (robot.__doc__ or "").partition("\n")[0]) for name, robot in robots.items()
    ]
    if game.rules:
        lines.append("  House rules (--rule KEY=VALUE), with their defaults")
    for rule in fields(game.rules):
        lines.append(_item(f"{rule.name}={rule.metadata['shown']}", rule.metadata["meaning"]))
    return "\n".join(lines)


def _item(name: str, meaning: str) -> str:
    if not meaning:
        return f"    {name}"
    return fill(meaning, 78, initial_indent=f"    {name:23}", subsequent_indent=" " * 27)
