import sys
from textwrap import fill

import click

from cardcli import terminal
from cardcli.cli import SAID_NO
from cardcli.cli import options as shared
from cardcli.errors import BadInput
from cardcli.game import BankingGame, Game, built_ins
from cardcli.match.check import Finding, examine, failure
from cardcli.output.formats import Style
from cardcli.output.results import print_table, print_text
from cardcli.players.entry import HUMAN, Entry, parse_player
from cardcli.players.names import with_names
from cardcli.players.sources import BadSyntax
from cardcli.seeds import new_seed
from cardcli.table_setup import BOT_TIME


@click.command("check")
@shared.game_with_rules
@click.argument(
    "players", metavar="PLAYER...", nargs=-1, required=True, shell_complete=shared.player_names
)
@click.option("--croupier", is_flag=True, help="Test them as croupiers, not as punters.")
@shared.options("games", "seed", "move_time")
@shared.one_table
def command(
    game: Game,
    players: tuple[str, ...],
    croupier: bool,
    games: int | None,
    seed: str | None,
    move_time: float | None,
    style: Style,
) -> None:
    """Test bots before a match. Exits 3 if one fails.

    A bot must load, play legally in every seat and table size, stay inside the time, play the same
    from one seed in two processes, and carry nothing from one game to the next.

    \b
    Example:
      cardcli check koltsina my-bots/bot.py "cmd:node bot.js"
    """
    made_seed = new_seed()
    if (games or 0) > 1000:
        raise BadInput("--games must be from 1 to 1,000")
    if croupier and not isinstance(game, BankingGame):
        raise BadInput(f"{game.name} has no croupier; drop --croupier")
    entries = [_entry(text, game, croupier) for text in players]
    rows = []
    for text, entry in zip(players, entries, strict=True):
        if isinstance(entry, BadSyntax):
            findings = failure("loads", str(entry))
        else:
            findings = examine(entry, game, seed or made_seed, move_time or BOT_TIME, games or 3)
        rows += [(text, step, result, detail or None) for step, result, detail, _ in findings]
        if style.format == "table":
            print_text("\n".join([text, *map(_line, findings)]))
        for trace in filter(None, (finding.trace for finding in findings)):
            terminal.quote(text, trace)
    if style.format != "table":
        print_table(style, ("player", "step", "result", "detail"), rows)
    if not seed:
        terminal.say(f"Seed: {made_seed}")
    if any(result == "failed" for _, _, result, _ in rows):
        if isinstance(game, BankingGame) and not croupier:
            terminal.say("These were tested as punters; for a croupier, add --croupier.")
        sys.exit(SAID_NO)


def _entry(text: str, game: Game, croupier: bool) -> Entry | BadSyntax:
    croupier = (
        croupier or text.lower() in built_ins(game, croupier=True).keys() - game.robots.keys()
    )
    try:
        (entry,) = with_names([parse_player(text, game, croupier=croupier)])
    except BadSyntax as error:
        return error
    if entry.kind == HUMAN:
        raise BadInput("`check` is for bots; name a built-in, a strategy file or a command")
    return entry


def _line(finding: Finding) -> str:
    line = f"  {finding.step:12} {finding.result}"
    detail = fill(
        finding.detail,
        78,
        initial_indent="    ",
        subsequent_indent="    ",
        break_long_words=False,
        break_on_hyphens=False,
    )
    return f"{line}\n{detail}" if detail else line
