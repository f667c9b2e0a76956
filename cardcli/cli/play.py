import sys
from dataclasses import replace
from pathlib import Path
from textwrap import fill

import click

from cardcli import parse, terminal
from cardcli.cli import options as shared
from cardcli.cli.running import print_results, running
from cardcli.errors import BadInput, at
from cardcli.files.deck import read_deck
from cardcli.files.text import relative_to
from cardcli.game import BankingGame, Game
from cardcli.match.run import Options, Run
from cardcli.match.schedule import MOST_GAMES, Match
from cardcli.match.series import Series
from cardcli.match.settings import UncheckedMatch
from cardcli.output.formats import Style
from cardcli.output.results import results_stream
from cardcli.players.entry import HUMAN, Entry
from cardcli.players.names import with_names
from cardcli.players.spec import parse_player
from cardcli.table_setup import TableSetup
from cardcli.wording import counted, listed


def _player_option(name: str, help: str, multiple: bool = False) -> shared.Decorator:
    return click.option(
        name, metavar="PLAYER", help=help, multiple=multiple, shell_complete=shared.player_names
    )


@click.command("play")
@shared.game_with_rules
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
@shared.options("players", "games", "seed", "deck", "move_time")
@shared.gathered("options", Options, "isolate", "record", "quiet")
@shared.all_tables
def command(
    game: Game,
    humans: int | None,
    name: tuple[str, ...],
    robot: str | None,
    croupier: str | None,
    seat: tuple[str, ...],
    to: int | None,
    players: int | None,
    games: int | None,
    seed: str | None,
    deck: str | None,
    move_time: float | None,
    options: Options,
    style: Style,
) -> None:
    """Play GAME at the prompt, or watch robots play it.

    A PLAYER is `human`, a built-in's name, a .py strategy file, or `cmd:` and a command line.

    \b
    Examples:
      cardcli play koltsina --players 4
      cardcli play koltsina --name Ada --name Ben --to 21
      cardcli play schtoss --croupier human --robot random
    """
    results_stream()
    with at("--robot"):
        filler = parse_player(robot or game.opponent, game)
        if filler.kind == HUMAN:
            raise BadInput("a robot cannot be `human`; use --humans")
    named = _named_seats(game, seat, croupier, humans, len(name))
    with at("--players" if players else ""):
        setup = TableSetup.of(game, players or game.seats_for(len(named))).one_to_a_seat()
    with at("--deck"):
        packs = read_deck(relative_to(Path(), deck), game) if deck else ()
    setup, seats = replace(setup, deck=packs).timed(move_time), setup.seats
    if len(named) > seats:
        raise BadInput(f"{len(named)} players do not fit {seats} seats; raise --players")
    if not seat and len(named) == 2 and setup.teams:
        named.insert(1, filler)  # two people are partners
    lineup = with_names(_people_named(named + [filler] * (seats - len(named)), name))

    people = any(entry.kind == HUMAN for entry in lineup)
    offer = people and not (games or deck or to) and terminal.is_terminal(sys.stdin)
    match = Match(
        setup,
        tuple(lineup[setup.croupiers :]),
        lineup[0] if setup.croupiers else None,
        games=games or (MOST_GAMES if to or offer else 1),
        seed=seed or "",
    ).fitted_to_deck(games)
    series = Series(match, filler, to, offer, options.quiet)
    with Run(UncheckedMatch(match, ""), options, series) as run:
        if not options.quiet:
            terminal.say(_opening(match))
        with running(run, repeatable=False):
            print_results(run, style, bar=False)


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


def _opening(match: Match) -> str:
    game, everyone = match.game, match.everyone
    people = [entry.name for entry in everyone if entry.kind == HUMAN]
    robots = [entry.name for entry in everyone if entry.kind != HUMAN]
    who = [*people, f"{counted(len(robots), 'robot')} ({', '.join(robots)})"] if robots else people
    how = ["--robot PLAYER for other robots", "--players N for another table"]
    if match.croupier:
        how[:1] = ["--humans N for more people", "--croupier human to hold the bank"]
    elif robots:
        how.insert(0, f"--humans {match.setup.seats} for {match.setup.seats} people")
    lines = [
        f"{game.name.title()}: {listed(who)}.",
        f"Use {', '.join(how)}.",
        f"House rules: {game.rules}. Change one with --rule KEY=VALUE.",
    ]
    if people:
        lines += ["", game.how_to_play(short=True), "Type `rules`, `help` or `hint` at any move."]
    return "\n".join(fill(line, 78, break_on_hyphens=False) for line in lines)
