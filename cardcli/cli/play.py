import os
from contextlib import closing, suppress

import click

from cardcli import games
from cardcli.cli import options as shared
from cardcli.cli.running import print_games, summing_up
from cardcli.engine.game import Game
from cardcli.errors import BadInput, Quit
from cardcli.output.formats import Style
from cardcli.output.results import Results
from cardcli.output.stdout import is_on_screen, results_stream
from cardcli.output.tables import require_bank
from cardcli.play.plan import Plan, Seating
from cardcli.play.series import Series
from cardcli.settings.keys import Given, Settings, settings_from


def _player_option(name: str, help: str, multiple: bool = False) -> shared.Decorator:
    return click.option(
        name, metavar="PLAYER", help=help, multiple=multiple, shell_complete=shared.player_names
    )


_HEADINGS = {
    "Common options": "--level --tutor --players --teams --to --continue",
    "Who plays": "--name --humans --robot --croupier --seat",
    "The game": "--games --rule --seed --deck --move-time --no-list",
    "Results": "--record --format --show",
}


@click.command("play", cls=shared.WithHeadings, headings=_HEADINGS)
@shared.game_name(required=False)
@click.option(
    "--level",
    metavar="LEVEL",
    type=shared.Choice(["easy", "medium", "expert"], unlisted=["hard"]),
    help="Koltsina's robots: easy, medium or expert (default).",
)
@click.option("--teams", is_flag=True, help="Play Koltsina two against two.")
@click.option("--tutor", is_flag=True, help="In Koltsina, warn before you make a mistake.")
@click.option("--no-list", is_flag=True, help="List no captures until you type `moves`.")
@click.option("--continue", "go_on", is_flag=True, help="Go on with the game that you left.")
@click.option(
    "--humans",
    metavar="N",
    type=shared.Whole(0, 99),
    help="How many people play; 0 to watch (default: 1, or one for each --name).",
)
@click.option("--name", metavar="NAME", multiple=True, help="A person's name; repeat for more.")
@_player_option("--robot", "The bot for every seat that is left.")
@_player_option("--croupier", "Who holds the bank in Schtoss (default: house).")
@_player_option("--seat", "Who sits in seat 0; repeat for the next seats.", multiple=True)
@click.option(
    "--to", metavar="POINTS", type=shared.Whole(1), help="Play until one side has this total."
)
@shared.settings_for(
    "play",
    games="Play N games (default: 1, and a person is asked about another).",
    move_time="Limit for a move, such as 30s or off (default: 5s for bots, none for people).",
    quiet="Leave out the introduction, and the moves of a game with no people.",
)
@shared.tables_of_play
def command(
    game: str | None,
    level: str | None,
    teams: bool,
    tutor: bool,
    no_list: bool,
    go_on: bool,
    humans: int | None,
    name: tuple[str, ...],
    robot: str | None,
    croupier: str | None,
    seat: tuple[str, ...],
    to: int | None,
    given: Given,
    style: Style,
) -> None:
    """Play GAME yourself, or watch robots play it. `cardcli list` shows the games.

    A PLAYER is `human`, a built-in bot's name, a .py file, or `cmd:` and a command line.

    \b
    Examples:
      cardcli play koltsina --level easy --tutor
      cardcli play koltsina --players 4
      cardcli play koltsina --teams
      cardcli play koltsina --name Ada --name Ben --to 21
      cardcli play schtoss --croupier human
    """
    results_stream()
    settings = settings_from(given)
    if settings.record and os.path.lexists(settings.record):
        raise BadInput(f"{settings.record} exists; give --record another name")
    seating = Seating(level, robot, croupier, humans, names=name, seats=seat)
    if go_on:
        set_up = given.keys() - {"isolate", "record", "quiet"}
        if seating.is_given() or to or teams or set_up:
            raise BadInput("--continue goes on as the game began; drop the options that set it up")
        plan = Plan.continued(game and games.find(game).name)
    elif game is None:
        raise BadInput(f"name a game ({' or '.join(games.names())}), or add --continue")
    else:
        found, _ = shared.find_game(game, given)
        if teams:
            found = _in_teams(found, settings)
        plan = Plan.new(found, seating, settings, to)
    match = plan.first.match
    if style.show == "risk":
        require_bank(match.game)
    if tutor:
        if not match.game.has_review:
            raise BadInput("the tutor knows only Koltsina; drop --tutor")
        plan.first.tutor = True
    if no_list:
        plan.first.listing = False

    series = Series(plan, settings, on_screen=is_on_screen(style) and not style.show)
    with closing(series):
        series.begin()
        with summing_up(match, series.log, seed_was_made=not (settings.seed or go_on)):
            if series.is_casual:
                with suppress(Quit):
                    series.play()
            else:
                results = Results(style, [match.header()])
                results.make_room(plan.likely_games)
                blocks = ([outcome] for outcome in series.outcomes())
                print_games(results, blocks, settings)


def _in_teams(game: Game, settings: Settings) -> Game:
    if "teams" not in game.rules:
        raise BadInput(f"{game.name} has no teams; drop --teams")
    if settings.rules and "teams" in settings.rules.pairs("--rule") and not game.rules["teams"]:
        raise BadInput("--teams and --rule teams=false disagree; keep one")
    return type(game)(game.rules.of({**game.rules, "teams": True}))
