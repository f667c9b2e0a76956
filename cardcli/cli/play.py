import sys
from dataclasses import replace
from textwrap import fill

import click

from cardcli import terminal, values
from cardcli.cli import options as shared
from cardcli.cli.running import print_results, running
from cardcli.errors import BadInput, Problems, at
from cardcli.files.nodes import Node
from cardcli.game import Game
from cardcli.match.run import Options, Run
from cardcli.match.schedule import MOST_GAMES, Match
from cardcli.match.series import Series
from cardcli.match.settings import Draft, Settings, fitted_to_deck, read_games, read_seed
from cardcli.output.formats import Style
from cardcli.output.results import results_stream
from cardcli.players.entry import HUMAN, Entry, christened, parse_player


def _player_option(name: str, help: str, multiple: bool = False) -> shared.Decorator:
    return click.option(
        name, metavar="PLAYER", help=help, multiple=multiple, shell_complete=shared.player_names
    )


@click.command("play")
@shared.game_argument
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
@shared.settings("players", "games", "seed", "rule", "deck", "move_time")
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
    overrides: dict[str, Node],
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
            raise BadInput("a person is no robot; use --humans")
    named = _named_seats(game, seat, croupier, humans, len(name))
    given = Settings.of(overrides)
    rules = given.rules(game)
    seats = (
        given.table(game, rules)[0] if "seats" in overrides else game.table_for(len(named), rules)
    )
    if len(named) > seats:
        raise BadInput(f"{len(named)} players do not fit {seats} seats; raise --players")
    if not seat and len(named) == 2 and len(set(game.sides(seats, rules))) < seats:
        named.insert(1, filler)  # two people are partners
    seated = christened(_with_names(named + [filler] * (seats - len(named)), name))

    apart = bool(game.croupiers)
    people = any(entry.kind == HUMAN for entry in seated)
    open_ended = not {"games", "deck"} & set(overrides)
    offer = open_ended and people and to is None and terminal.is_terminal(sys.stdin)
    match = Match(
        game,
        rules,
        seats,
        seats - apart,
        seats - apart,
        tuple(seated[apart:]),
        seated[0] if apart else None,
        games=given.get("games", MOST_GAMES if to or offer else 1, read_games),
        seed=given.get("seed", "", read_seed),
        bot_time=given.move_time(),
        people_time=given.move_time(None),
        deck=given.deck(game, rules),
    )
    given.problems.check()
    match = fitted_to_deck(match, "games" in overrides)
    series = Series(match, filler, to, offer, options.quiet)
    with Run(Draft(match, Problems(), ""), options, series) as run:
        if not options.quiet:
            terminal.say(_opening(match))
        with running(run, repeatable=False):
            print_results(run, style, bar=False)


def _named_seats(
    game: Game, seat: tuple[str, ...], croupier: str | None, humans: int | None, names: int
) -> list[Entry]:
    """The seats that the options decide, from seat 0."""
    if croupier and not game.croupiers:
        raise BadInput(f"{game.name} has no croupier; drop --croupier")
    texts = list(seat)
    if game.croupiers and (croupier or not seat):
        texts.insert(0, croupier or next(iter(game.croupiers)))
    named = [
        parse_player(text, game, croupier=bool(game.croupiers) and place == 0)
        for place, text in enumerate(texts)
    ]
    people = sum(entry.kind == HUMAN for entry in named)
    if humans is None:
        humans = people if seat else max(names, 1)
    if humans < people or (seat and humans > people):
        raise BadInput(f"--humans is {humans}, but {people} of the seats are `human`; drop it")
    return named + [parse_player(HUMAN, game)] * (humans - people)


def _with_names(seated: list[Entry], names: tuple[str, ...]) -> list[Entry]:
    people = [place for place, entry in enumerate(seated) if entry.kind == HUMAN]
    chosen = list(map(values.player_name, names))
    if len(chosen) > len(people):
        raise BadInput(f"--name is given {len(chosen)} times, for {len(people)} people; drop some")
    if len(set(chosen)) < len(chosen):
        raise BadInput("two people have the same --name; change one")
    for number, place in enumerate(people):
        stem = "You" if len(people) == 1 else f"Player{number + 1}"
        seated[place] = replace(seated[place], stem=stem, name="".join(chosen[number : number + 1]))
    return seated


def _opening(match: Match) -> str:
    game, everyone = match.game, match.everyone
    people = [entry.name for entry in everyone if entry.kind == HUMAN]
    robots = [entry.name for entry in everyone if entry.kind != HUMAN]
    who = people + [f"{values.counted(len(robots), 'robot')} ({', '.join(robots)})"] * bool(robots)
    how = ["--robot PLAYER for other robots", "--players N for another table"]
    if match.croupier:
        how[:1] = ["--humans N for more people", "--croupier human to hold the bank"]
    elif robots:
        how.insert(0, f"--humans {match.seats} for {match.seats} people")
    lines = [
        f"{game.name.title()}: {' and '.join(who)}.",
        f"Use {', '.join(how)}.",
        f"House rules: {match.rules}. Change one with --rule KEY=VALUE.",
    ]
    if people:
        lines += ["", game.in_short(match.rules), "Type `rules`, `help` or `hint` at any move."]
    return "\n".join(fill(line, 78, break_on_hyphens=False) for line in lines)
