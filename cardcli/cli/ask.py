import re
from contextlib import closing
from random import Random
from typing import cast

import click

from cardcli.cards import parse_cards
from cardcli.cli import options as shared
from cardcli.engine.referee import Referee
from cardcli.engine.seeds import derive, new_seed
from cardcli.engine.table_setup import TableSetup
from cardcli.entries.entry import BUILT_IN, HUMAN, with_names
from cardcli.entries.spec import parse_player
from cardcli.errors import BadInput, Fault, IllegalMove, Problems, RunFailed, at
from cardcli.games.koltsina.expert.robot import EFFORT
from cardcli.games.koltsina.game import Koltsina
from cardcli.games.koltsina.judging.advice import advice, in_lines
from cardcli.games.koltsina.positions import position
from cardcli.games.koltsina.state import View
from cardcli.match.sandbox_checks import restricted
from cardcli.output.formats import Row, Style
from cardcli.output.stdout import print_table, print_text
from cardcli.players.bots import BotCache
from cardcli.players.player import Bot, BotSetup
from cardcli.players.strategy_process import StrategyProcess
from cardcli.records.file import Reader
from cardcli.records.replay import Replay
from cardcli.settings.deck import whole_pack
from cardcli.settings.keys import Given
from cardcli.system import terminal


@click.command("ask")
@click.argument("game_name", metavar="GAME", shell_complete=shared.game_names)
@click.argument("player", required=False, shell_complete=shared.player_names)
@click.option("--hand", metavar="CARDS", default="", help="Your cards.")
@click.option("--table", metavar="CARDS", default="", help="The cards on the table.")
@click.option(
    "--pile",
    metavar="CARDS",
    multiple=True,
    help="The cards that you have won; repeat for each next seat.",
)
@click.option(
    "--seat", metavar="N", type=int, help="Your seat (default: 0). The seats before it have played."
)
@click.option("--record", metavar="FILE", type=shared.PATH, help="Take the position from a record.")
@click.option(
    "--game",
    "number",
    metavar="N",
    type=shared.Whole(1),
    help="With --record: the game's number (default: 1).",
)
@click.option(
    "--move", metavar="M", type=shared.Whole(1), help="With --record: the position before move M."
)
@click.option("--pack", metavar="CARDS", help="Deal this whole pack, and then make the --moves.")
@click.option(
    "--moves", metavar="LIST", default="", help="With --pack: the moves, with commas between them."
)
@click.option("--rng", metavar="HEX", help="The seed of PLAYER's rng, as a feedback page gives it.")
@shared.settings_for(
    "ask",
    seats="Seats at the table: 2 (default) or 4.",
    seed="The same seed gives the same answer (default: a new seed).",
)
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
    pack: str | None,
    moves: str,
    rng: str | None,
    given: Given,
    style: Style,
) -> None:
    """Ask what PLAYER would do in a position of Koltsina.

    The default is `expert`, which gives its best few moves and its reasons. Give the position with
    --hand and --table, or with --record, or with --pack.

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
        instead = "odds" if game.has_bank else "play"
        raise BadInput(f"`ask` knows only Koltsina; try `cardcli {instead} {game.name}`")
    with at("--players"):
        setup = TableSetup.of(game, players).timed(settings.move_time)
    earlier: list[View] = []
    if pack:
        if hand or table or pile or record or seat is not None:
            raise BadInput("--pack and --moves give the position; drop the other options for that")
        *earlier, view = _own_turns(game, setup.seats, pack, moves)
    elif moves:
        raise BadInput("--moves needs the cards too; add --pack")
    elif record:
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
    if rng is not None and not re.fullmatch("[0-9a-fA-F]{1,64}", rng):
        raise BadInput("--rng takes hexadecimal digits; for any other text, use --seed")
    if not seed and not rng:
        seed = new_seed()
        terminal.say(f"Seed: {seed}")
    seed = rng.lower() if rng else derive(seed, "ask")
    if settings.restrictions.memory:
        (entry,) = restricted([entry], settings, game)
        Problems(filter(None, [entry.problem])).check()
    rows: list[Row]
    with closing(
        BotCache(BotSetup(game, setup.bot_time, terminal.quote, restrictions=settings.restrictions))
    ) as bots:
        bots.require([entry])
        if entry.kind != BUILT_IN or entry.stem != game.opponent:
            chosen = _move_of(bots.seat([entry])[0], [*earlier, view], seed)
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
        raise BadInput(f"{path} is a record of {reader.header.game.name}; try `cardcli replay`")
    replay = Replay(reader.header.game, reader.game(number))
    seat = replay.play_to(move - 1) if move else None
    if seat is not None:
        return cast(View, replay.referee.state.view(seat))
    made = len(replay.finish().state.log)
    raise BadInput(f"add --move with a number from 1 to {made}; `cardcli replay` numbers the moves")


def _own_turns(game: Koltsina, seats: int, pack: str, moves: str) -> list[View]:
    """Return the view at each turn of the seat that is to move after the `moves`."""
    with at("--pack"):
        cards = whole_pack(parse_cards(pack), game.pack())
    referee = Referee(game, [""] * seats, lambda _: cards)
    state = referee.state
    views = []
    for made in filter(str.strip, moves.split(",")):
        views.append(state.view(state.turn or 0))
        try:
            referee.move(made)
        except Fault as fault:
            raise BadInput(f"--moves: at move {len(views)}, {fault.cause}") from None
    if state.turn is None:
        raise BadInput("--moves: the game is over after these; leave some out")
    views.append(state.view(state.turn))
    return [cast(View, view) for view in views if view.seat == state.turn]


def _move_of(bot: Bot, views: list[View], seed: str) -> str:
    """Return its answer to the last view, if legal. The others set its `rng` and its memory."""
    if isinstance(bot, StrategyProcess):  # It loads again, seeded as it is in the sandbox.
        bot.close()
        bot.seeds_globals = True
    bot.start(views[0].seat, len(views[0].piles), seed)
    try:
        for view in views:
            state = view.sample(Random(0))
            state.apply(str(bot.choose(state, view.seat)))
    except IllegalMove as error:
        raise RunFailed(f"{bot.entry.name} would forfeit: {error}") from None
    except Fault as fault:
        if fault.trace:
            terminal.quote(bot.entry.name, fault.trace)
        raise RunFailed(f"{bot.entry.name} would forfeit: {fault.cause}") from None
    return str(state.log[-1][1])
