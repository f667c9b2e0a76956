import os
import sys
from collections import deque
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import click

from cardcli import games, parse
from cardcli.cli import options as shared
from cardcli.cli.running import print_results, running
from cardcli.engine.game import BankingGame, Game
from cardcli.engine.table_setup import TableSetup
from cardcli.entries.entry import HUMAN, Entry, with_names
from cardcli.entries.spec import levels, parse_player
from cardcli.errors import BadInput, Quit, at
from cardcli.games.koltsina.game import Koltsina
from cardcli.match.from_file import Overrides, UncheckedMatch
from cardcli.match.run import Options, Run
from cardcli.match.schedule import MOST_GAMES, Match
from cardcli.output.formats import Style
from cardcli.output.results import is_on_screen, results_stream
from cardcli.play import unfinished
from cardcli.play.labels import robot_labels
from cardcli.play.opening import opening
from cardcli.play.series import Series, SeriesOptions
from cardcli.settings.deck import read_deck
from cardcli.system import terminal
from cardcli.system.text import relative_to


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
@shared.gathered("overrides", Overrides, "players", "games", "seed", "rule", "deck", "move_time")
@shared.gathered("options", Options, "isolate", "record", "quiet")
@shared.all_tables
def command(
    game: str | None,
    level: str | None,
    tutor: bool,
    go_on: bool,
    humans: int | None,
    name: tuple[str, ...],
    robot: str | None,
    croupier: str | None,
    seat: tuple[str, ...],
    to: int | None,
    overrides: Overrides,
    options: Options,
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
    if options.record and os.path.lexists(options.record):
        raise BadInput(f"{options.record} exists; give --record another name")
    at_terminal, left = terminal.is_terminal(sys.stdin), None
    if go_on:
        if overrides != Overrides() or any(
            (level, name, robot, croupier, seat, to, humans is not None)
        ):
            raise BadInput("--continue goes on as the game began; drop the options that set it up")
        if (left := unfinished.latest(game and games.find(game).name)) is None:
            raise BadInput("no game was left unfinished; start one with `cardcli play koltsina`")
        match, tutor, offer = left.match, tutor or left.tutor, at_terminal
        match = match if offer else replace(match, games=left.place)
        robots = [entry for entry in match.entries if entry.kind != HUMAN]
        filler = robots[0] if robots else parse_player(match.game.opponent, match.game)
    elif game is None:
        raise BadInput(f"name a game ({' or '.join(games.names())}), or add --continue")
    else:
        found = shared.find_game(game, dict(overrides.rule))
        named = _named_seats(found, seat, croupier, humans, len(name))
        filler = _robot(found, robot, level, at_terminal and _person_banks(named))
        match = _match(found, named, filler, name, overrides, partners=not seat)
        offer = bool(match.people) and not (overrides.games or overrides.deck or to) and at_terminal
        match = replace(match, games=overrides.games or (MOST_GAMES if to or offer else 1))
        match = match.fitted_to_deck(overrides.games)
    if tutor and not isinstance(match.game, Koltsina):
        raise BadInput("the tutor knows only Koltsina; in Schtoss every stake has the same odds")

    on_screen = bool(match.people) and is_on_screen(style) and not style.show
    labels = robot_labels(match) if on_screen else {}
    casual = on_screen and at_terminal
    series = Series(
        match, SeriesOptions(filler, to, offer, options.quiet, tutor, casual, labels), left
    )
    with Run(UncheckedMatch(match, ""), options, series) as run:
        if not options.quiet:
            terminal.say(opening(match, labels))
        with running(run, repeatable=False):
            if casual:
                with suppress(Quit):
                    deque(run.outcomes(), maxlen=0)
            else:
                print_results(run, style, bar=False)


def _person_banks(named: list[Entry]) -> bool:
    return any(entry.croupier and entry.kind == HUMAN for entry in named)


def _robot(game: Game, robot: str | None, level: str | None, person_banks: bool) -> Entry:
    if level and robot:
        raise BadInput("--level and --robot both choose the robots; keep one")
    if level and not levels(game):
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
    given: Overrides,
    partners: bool,
) -> Match:
    """With `partners`, two people in teams sit opposite each other."""
    with at("--players" if given.players else ""):
        setup = TableSetup.of(game, given.players or game.seats_for(len(named))).one_to_a_seat()
    with at("--deck"):
        deck = read_deck(relative_to(Path(), given.deck), game) if given.deck else ()
    setup, seats = replace(setup, deck=deck).timed(given.move_time), setup.seats
    if len(named) > seats:
        raise BadInput(f"{len(named)} players do not fit {seats} seats; raise --players")
    if partners and len(named) == 2 and setup.teams:
        named = [named[0], filler, named[1]]
    lineup = with_names(_people_named(named + [filler] * (seats - len(named)), names))
    croupier = lineup[0] if setup.croupiers else None
    return Match(setup, tuple(lineup[setup.croupiers :]), croupier, seed=given.seed or "")


def _named_seats(
    game: Game, seat: tuple[str, ...], croupier: str | None, humans: int | None, names: int
) -> list[Entry]:
    """The seats that the options decide, from seat 0."""
    banking = isinstance(game, BankingGame)
    if croupier and not banking:
        raise BadInput(f"{game.name} has no croupier; drop --croupier")
    texts = list(seat)
    if isinstance(game, BankingGame) and (croupier or not seat):
        texts.insert(0, croupier or game.house)
    named = [
        parse_player(text, game, croupier=banking and place == 0)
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
