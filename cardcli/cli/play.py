import os
import sys
from collections import deque
from contextlib import closing, suppress
from dataclasses import replace

import click

from cardcli import games, parse
from cardcli.cli import options as shared
from cardcli.cli.running import print_games, summing_up
from cardcli.engine.game import Game
from cardcli.engine.seeds import new_seed
from cardcli.entries.entry import HUMAN, Entry, with_names
from cardcli.entries.spec import parse_player
from cardcli.errors import BadInput, Problems, Quit, at
from cardcli.match.schedule import Match
from cardcli.output.formats import Style
from cardcli.output.results import Results
from cardcli.output.stdout import is_on_screen, results_stream
from cardcli.play import unfinished
from cardcli.play.labels import robot_labels
from cardcli.play.opening import opening
from cardcli.play.series import Series
from cardcli.play.unfinished import Unfinished
from cardcli.settings.keys import MOST_GAMES, Given, Settings, settings_from
from cardcli.settings.setup import table_of
from cardcli.system import terminal


def _player_option(name: str, help: str, multiple: bool = False) -> shared.Decorator:
    return click.option(
        name, metavar="PLAYER", help=help, multiple=multiple, shell_complete=shared.player_names
    )


@click.command("play")
@shared.game_name(required=False)
@click.option(
    "--level",
    type=click.Choice(["easy", "medium", "hard"], case_sensitive=False),
    help="How well Koltsina's robots play (hard).",
)
@click.option("--tutor", is_flag=True, help="Ask before a move that is a mistake.")
@click.option("--no-list", is_flag=True, help="List no captures until you type `moves`.")
@click.option("--continue", "go_on", is_flag=True, help="Go on with the game that you left.")
@click.option(
    "--humans", metavar="N", type=click.IntRange(0, 99), help="People (default 1; 0 to watch)."
)
@click.option("--name", metavar="NAME", multiple=True, help="A person's name. Repeatable.")
@_player_option("--robot", "Who fills the other seats.")
@_player_option("--croupier", "Who holds the bank in Schtoss; may be `human`.")
@_player_option("--seat", "Repeat to name every seat, from seat 0.", multiple=True)
@click.option(
    "--to", metavar="POINTS", type=click.IntRange(1), help="Play until one side has these."
)
@shared.settings_for("play")
@shared.all_tables
def command(
    game: str | None,
    level: str | None,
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
    """Play GAME at the prompt, or watch robots play it.

    A PLAYER is `human`, a built-in's name, a .py strategy file, or `cmd:` and a command line.

    \b
    Examples:
      cardcli play koltsina --level easy --tutor
      cardcli play koltsina --players 4
      cardcli play koltsina --name Ada --name Ben --to 21
      cardcli play schtoss --croupier human
    """
    results_stream()
    settings = settings_from(given)
    if settings.record and os.path.lexists(settings.record):
        raise BadInput(f"{settings.record} exists; give --record another name")
    at_terminal = terminal.is_terminal(sys.stdin)
    left = None
    if go_on:
        sets_up = given.keys() - {"isolate", "record", "quiet"}
        if any((sets_up, level, name, robot, croupier, seat, to, humans is not None)):
            raise BadInput("--continue goes on as the game began; drop the options that set it up")
        if (left := unfinished.latest(game and games.find(game).name)) is None:
            raise BadInput("no game was left unfinished; start one with `cardcli play koltsina`")
        match = left.match
        offer = at_terminal and not (left.to or left.games)
        if left.games or not (offer or left.to):
            match = replace(match, games=left.games or left.place)
        robots = [entry for entry in match.entries if entry.kind != HUMAN]
        filler = robots[0] if robots else parse_player(match.game.opponent, match.game)
    elif game is None:
        raise BadInput(f"name a game ({' or '.join(games.names())}), or add --continue")
    else:
        found, _ = shared.find_game(game, given)
        named = _named_seats(found, seat, croupier, humans, len(name))
        filler = _robot(found, robot, level, at_terminal and _person_banks(named))
        match = _match(found, named, filler, name, settings, partners=not seat)
        offer = bool(match.people) and not (settings.games or settings.deck or to) and at_terminal
        match = replace(match, games=settings.games or (MOST_GAMES if to or offer else 1))
        match = match.fitted_to_deck(settings.games)
    first = (
        replace(left, match=match) if left else Unfinished(match, 1, 1, to=to, games=settings.games)
    )
    first.tutor |= tutor
    first.listing &= not no_list
    if tutor and not match.game.has_review:
        raise BadInput("the tutor knows only Koltsina; in Schtoss every stake has the same odds")

    on_screen = bool(match.people) and is_on_screen(style) and not style.show
    series = Series(
        first,
        filler,
        offer=offer,
        quiet=settings.quiet,
        casual=on_screen and at_terminal,
        labels=robot_labels(match) if on_screen else {},
        record=settings.record,
    )
    with closing(series):
        series.begin()
        if not settings.quiet:
            terminal.show(opening(match, series.labels))
        with summing_up(match, series.log, seed_was_made=not (settings.seed or left)):
            if series.casual:
                with suppress(Quit):
                    deque(series.outcomes(), maxlen=0)
            else:
                blocks = ([outcome] for outcome in series.outcomes())
                print_games(Results(style, [match.header()]), blocks, settings)


# In --help, a player's options come before those for bots and tables.
_FIRST = ("game", "level", "tutor", "no_list", "seats", "to", "go_on", "name", "humans", "rules")
command.params.sort(
    key=lambda each: _FIRST.index(each.name) if each.name in _FIRST else len(_FIRST)
)


def _person_banks(named: list[Entry]) -> bool:
    return any(entry.croupier and entry.kind == HUMAN for entry in named)


def _robot(game: Game, robot: str | None, level: str | None, person_banks: bool) -> Entry:
    if level and robot:
        raise BadInput("--level and --robot both choose the robots; keep one")
    if level and not game.levels:
        raise BadInput(f"{game.name} has no levels; drop --level")
    # The usual punter never stakes above the limit, which would leave a croupier nothing to do.
    usual = "random" if person_banks else game.opponent
    with at("--robot"):
        entry = parse_player(robot or level or usual, game)
        if entry.kind == HUMAN:
            raise BadInput("a robot cannot be `human`; use --humans")
    return entry


def _match(
    game: Game,
    named: list[Entry],
    filler: Entry,
    names: tuple[str, ...],
    settings: Settings,
    partners: bool,
) -> Match:
    """With `partners`, two people in teams sit opposite each other."""
    with Problems() as problems:
        fitting = None if settings.seats else game.seats_for(len(named))
        setup = table_of(settings, game, problems, fitting).one_to_a_seat()
    seats = setup.seats
    if len(named) > seats:
        raise BadInput(f"{len(named)} players do not fit {seats} seats; raise --players")
    if partners and len(named) == 2 and setup.teams:
        named = [named[0], filler, named[1]]
    lineup = with_names(_people_named(named + [filler] * (seats - len(named)), names))
    return Match.of(setup, lineup, seed=settings.seed or new_seed())


def _named_seats(
    game: Game, seat: tuple[str, ...], croupier: str | None, humans: int | None, names: int
) -> list[Entry]:
    """The seats that the options decide, from seat 0."""
    if croupier and not game.has_bank:
        raise BadInput(f"{game.name} has no croupier; drop --croupier")
    texts = list(seat)
    if game.has_bank and (croupier or not seat):
        texts.insert(0, croupier or game.house)
    named = [
        parse_player(text, game, croupier=game.has_bank and place == 0)
        for place, text in enumerate(texts)
    ]
    people = sum(entry.kind == HUMAN for entry in named)
    if humans is None:
        humans = people if seat else max(names, 1)
    if humans < people or (seat and humans > people):
        raise BadInput(f"--humans is {humans}, but {people} of the seats are `human`; drop it")
    return named + [parse_player(HUMAN, game)] * (humans - people)


def _people_named(lineup: list[Entry], names: tuple[str, ...]) -> list[Entry]:
    people = [place for place, entry in enumerate(lineup) if entry.kind == HUMAN]
    chosen = list(map(parse.player_name, names))
    if len(chosen) > len(people):
        raise BadInput(f"--name is given {len(chosen)} times, for {len(people)} people; drop some")
    if len(set(chosen)) < len(chosen):
        raise BadInput("two people have the same --name; change one")
    for number, place in enumerate(people):
        stem = "You" if len(people) == 1 else f"Player{number + 1}"
        lineup[place] = replace(lineup[place], stem=stem, name="".join(chosen[number : number + 1]))
    return lineup
