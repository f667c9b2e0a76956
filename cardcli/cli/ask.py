from contextlib import closing
from random import Random
from typing import Any

import click

from cardcli import terminal
from cardcli.chance import derive, new_seed
from cardcli.cli import options as shared
from cardcli.errors import BadInput, Fault, IllegalMove, RunFailed
from cardcli.files.nodes import Node
from cardcli.game import Game
from cardcli.match.settings import Settings, read_seed
from cardcli.output.formats import Style
from cardcli.output.results import print_table, print_text
from cardcli.players.bot import Bot
from cardcli.players.bot_cache import BotCache
from cardcli.players.entry import BUILT_IN, HUMAN, christened, parse_player
from cardcli.process.launcher import Launcher


@click.command("ask")
@shared.game_argument
@click.argument("player", required=False, shell_complete=shared.player_names)
@click.option("--hand", metavar="CARDS", default="", help="Your cards.")
@click.option("--table", metavar="CARDS", default="", help="The cards on the table.")
@click.option(
    "--pile", metavar="CARDS", multiple=True, help="Cards won: yours, then each next seat's."
)
@shared.settings("players", "seed", "rule", "move_time")
@shared.one_table
def command(
    game: Game,
    player: str | None,
    hand: str,
    table: str,
    pile: tuple[str, ...],
    overrides: dict[str, Node],
    style: Style,
) -> None:
    """What would PLAYER do here? `expert`, the default, gives its best few moves and why.

    \b
    Examples:
      cardcli ask koltsina --hand "7H 2S" --table "3C 4D 2H"
      cardcli ask koltsina greedy --hand "7H 2S" --table "3C 4D 2H"
    """
    given = Settings.of(overrides)
    rules = given.rules(game)
    seats = given.table(game, rules)[0]
    seed = given.get("seed", "", read_seed)
    move_time = given.move_time()
    given.problems.check()
    view = game.position(hand, table, pile, seats, rules)
    (entry,) = christened([parse_player(player or game.opponent, game)])
    if entry.kind == HUMAN:
        raise BadInput("`ask` is for bots; name a built-in, a strategy file or a command")
    if not seed:
        terminal.say(f"Seed: {(seed := new_seed())}")
    seed = derive(seed, "ask")
    rows: list[tuple[Any, ...]]
    with (
        closing(Launcher()) as launcher,
        closing(BotCache(game, move_time, terminal.quote, launcher)) as bots,
    ):
        if fault := bots.admit(entry):
            raise BadInput(f"{entry.name} cannot start: {fault.cause}")
        if entry.kind == BUILT_IN and entry.stem == game.opponent:
            rows = list(game.advice(view, Random(int(seed, 16)), **entry.params))
        else:
            rows = [(_move_of(bots.seat([entry])[0], view, seats, seed), None, None)]
    if style.format != "table":
        print_table(
            style, ("move", "points", "reason"), [(str(move), *rest) for move, *rest in rows]
        )
        return
    width = max(len(str(row[0])) for row in rows)
    for move, points, why in rows:
        print_text(f"{move!s:{width}}  {points:.1f} points  {why}" if why else str(move))


def _move_of(bot: Bot, view: Any, seats: int, seed: str) -> Any:
    """A built-in gives a move, and any other bot its text, which is put through the rules."""
    bot.start(view.seat, seats, view.rules, seed)
    game = view.sample(Random(0))
    try:
        game.apply(bot.choose(view))
    except (Fault, IllegalMove) as error:
        raise RunFailed(
            f"{bot.entry.name} would forfeit: {getattr(error, 'cause', error)}"
        ) from None
    return game.log[-1][1]
