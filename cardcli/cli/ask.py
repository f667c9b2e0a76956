from contextlib import closing
from random import Random
from typing import cast

import click

from cardcli.cli import options as shared
from cardcli.engine.seeds import derive, new_seed
from cardcli.engine.table_setup import TableSetup
from cardcli.entries.entry import BUILT_IN, HUMAN, with_names
from cardcli.entries.spec import parse_player
from cardcli.errors import BadInput, Fault, IllegalMove, RunFailed, at
from cardcli.games.koltsina.expert.advice import advice, in_lines
from cardcli.games.koltsina.expert.search import EFFORT
from cardcli.games.koltsina.game import Koltsina
from cardcli.games.koltsina.positions import position
from cardcli.games.koltsina.state import View
from cardcli.output.formats import Row, Style
from cardcli.output.results import print_table, print_text
from cardcli.players.bots import BotCache
from cardcli.players.player import Bot
from cardcli.records.file import Reader
from cardcli.records.replay import Replay
from cardcli.settings.table import Given
from cardcli.system import terminal


@click.command("ask")
@click.argument("game_name", metavar="GAME", shell_complete=shared.game_names)
@click.argument("player", required=False, shell_complete=shared.player_names)
@click.option("--hand", metavar="CARDS", default="", help="Your cards.")
@click.option("--table", metavar="CARDS", default="", help="The cards on the table.")
@click.option(
    "--pile", metavar="CARDS", multiple=True, help="Cards won: yours, then each next seat's."
)
@click.option("--seat", metavar="N", type=int, help="Your seat; those before you have played (0).")
@click.option("--record", metavar="FILE", type=shared.PATH, help="Take the position from a record.")
@click.option("--game", "number", metavar="N", type=click.IntRange(1), help="Its game (1).")
@click.option("--move", metavar="M", type=click.IntRange(1), help="The position before this move.")
@shared.settings_for("ask")
@shared.one_table
def command(
    game_name: str,
    player: str | None,
    hand: str,
    table: str,
    pile: tuple[str, ...],
    seat: int | None,
    record: str | None,
    number: int | None,
    move: int | None,
    given: Given,
    style: Style,
) -> None:
    """What would PLAYER do here? `expert`, the default, gives its best few moves and why.

    \b
    Examples:
      cardcli ask koltsina --hand "7H 2S" --table "3C 4D 2H"
      cardcli ask koltsina greedy --hand "7H 2S" --table "3C 4D 2H"
      cardcli ask koltsina --record league.jsonl --game 7 --move 12
    """
    game, settings = shared.find_game(game_name, given)
    players = settings.seats
    seed = settings.seed
    if not isinstance(game, Koltsina):
        raise BadInput(f"{game.name} has no hands to ask about; try `cardcli odds {game.name}`")
    with at("--players"):
        setup = TableSetup.of(game, players).timed(settings.move_time)
    if record:
        if hand or table or pile or players or seat is not None or game.rules != Koltsina().rules:
            raise BadInput("--record gives the position and the rules; drop the options for those")
        view = _recorded_view(record, number or 1, move)
        game = Koltsina(view.rules)
    elif number or move:
        raise BadInput("--game and --move pick a position in a record; add --record FILE")
    else:
        view = position(hand, table, pile or None, setup.seats, game.rules, seat or 0)
    (entry,) = with_names([parse_player(player or game.opponent, game)])
    if entry.kind == HUMAN:
        raise BadInput("`ask` is for bots; name a built-in, a strategy file or a command")
    if not seed:
        terminal.say(f"Seed: {(seed := new_seed())}")
    seed = derive(seed, "ask")
    rows: list[Row]
    with closing(BotCache(game, setup.bot_time, terminal.quote)) as bots:
        bots.require([entry])
        if entry.kind != BUILT_IN or entry.stem != game.opponent:
            chosen = _move_of(bots.seat([entry])[0], view, seed)
            rows = [(chosen, None, None)]
            text = chosen
        else:
            best = advice(
                view, Random(int(seed, 16)), cast(int, entry.params.get("effort", EFFORT))
            )
            rows = [(str(move), *rest) for move, *rest in best]
            text = "\n".join(in_lines(best))
    if style.format == "table":
        print_text(text)
    else:
        print_table(style, ("move", "points", "reason"), rows)


def _recorded_view(path: str, number: int, move: int | None) -> View:
    reader = Reader(path)
    if not isinstance(reader.header.game, Koltsina):
        raise BadInput(f"{path} is a record of {reader.header.game.name}; try `cardcli odds`")
    replay = Replay(reader.header.game, reader.game(number))
    for made, seat in enumerate(replay.turns(), start=1):
        if made == move:
            return cast(View, replay.referee.state.view(seat))
    raise BadInput(f"add --move with a number from 1 to {made}; `cardcli replay` numbers the moves")


def _move_of(bot: Bot, view: View, seed: str) -> str:
    """Its answer, put through the rules."""
    bot.start(view.seat, len(view.piles), seed)
    state = view.sample(Random(0))
    try:
        state.apply(str(bot.choose(state, view.seat)))
    except (Fault, IllegalMove) as error:
        cause = error.cause if isinstance(error, Fault) else error
        raise RunFailed(f"{bot.entry.name} would forfeit: {cause}") from None
    return str(state.log[-1][1])
