import os
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, suppress
from itertools import chain, islice

import click

from cardcli.cli import options as shared
from cardcli.entries.entry import HUMAN
from cardcli.errors import BadInput
from cardcli.games.koltsina.expert.search import EFFORT, MOST_EFFORT
from cardcli.output.formats import Style
from cardcli.output.results import is_on_screen, print_text, results_stream
from cardcli.play.home import last_record
from cardcli.records.file import Reader
from cardcli.records.format import RecordedGame
from cardcli.review.many import Task, reviewed
from cardcli.review.tables import MovesTable, PlayersTable
from cardcli.review.text import game_review
from cardcli.settings.table import Given, settings_from
from cardcli.system import limits, signals, terminal
from cardcli.system.progress import progress
from cardcli.wording import brief, closest, counted

_TABLES: dict[str, type[MovesTable | PlayersTable]] = {"moves": MovesTable, "players": PlayersTable}


@click.command("review")
@click.argument("record", required=False, type=shared.PATH)
@click.option("--game", "number", metavar="N", type=click.IntRange(1), help="That game alone.")
@click.option("--player", metavar="NAME", help="That player's moves alone.")
@click.option(
    "--effort",
    metavar="N",
    type=click.IntRange(1, MOST_EFFORT),
    default=EFFORT,
    help=f"More is slower and more exact (default: {EFFORT}).",
)
@shared.settings_for("review")
@click.option(
    "--show",
    metavar="NAME",
    type=click.Choice(list(_TABLES), case_sensitive=False),
    help="One table: moves (the default in a pipe) or players.",
)
@shared.one_table
def command(
    record: str | None,
    number: int | None,
    player: str | None,
    effort: int,
    given: Given,
    show: str | None,
    style: Style,
) -> None:
    """Find the moves that cost a game of Koltsina. Without RECORD, your last game.

    \b
    Examples:
      cardcli review
      cardcli review league.jsonl --game 7 --player ada
      cardcli review league.jsonl --show players
    """
    settings = settings_from(given)
    reader = Reader(_last_game() if record is None else record)
    game = reader.header.game
    if not game.has_review:
        what = f"{record} is a record of" if record else "your last game was"
        raise BadInput(f"{what} {game.name}, which has no review; try `cardcli odds {game.name}`")
    people = [each.name for each in reader.header.players if each.fingerprint == HUMAN]
    wanted = [player] if player is not None else [] if record else people
    seen: dict[str, None] = {}
    games = [reader.game(number)] if number else reader
    tasks = (Task(game, *each, effort) for each in _with_players(games, wanted, seen))
    if not (first := list(islice(tasks, 2))):
        raise _nothing_to_review(f"game {number}" if number else reader.path, player, seen)
    on_screen = is_on_screen(style)
    if on_screen and not show and len(first) == 1:
        width = terminal.width()
        text = game_review(game, first[0].recorded, first[0].players, width, effort=effort)
        return print_text(text, signs=True)
    show = show or ("players" if on_screen else "moves")
    # Rows that arrive on the terminal show the progress, and a bar would be drawn across them.
    has_room = show == "players" or not results_stream().isatty()
    has_bar = len(first) > 1 and has_room and not settings.quiet
    count = _count_games(reader, wanted) if has_bar and terminal.is_terminal(sys.stderr) else 0
    jobs = 1 if len(first) == 1 else settings.jobs or limits.usable_cores()
    _print(_TABLES[show](style), chain(first, tasks), jobs, count)


def _last_game() -> str:
    if not (path := last_record()):
        raise BadInput(
            "there is no game of yours to review yet; play one with `cardcli play koltsina`, "
            "or name a record, as in `cardcli review league.jsonl`"
        )
    return str(path)


def _with_players(
    games: Iterable[RecordedGame], wanted: Collection[str], seen: dict[str, None]
) -> Iterator[tuple[RecordedGame, tuple[str, ...]]]:
    """Each game with its `wanted` players, or with all if none are named. Names go into `seen`."""
    for game in games:
        seen.update(names := dict.fromkeys(game.players))
        if players := tuple(name for name in names if not wanted or name in wanted):
            yield game, players


def _nothing_to_review(where: str, player: str | None, names: Collection[str]) -> BadInput:
    if player is None or not names:
        return BadInput(f"{where} has no game to review; name a record with a finished game")
    close = closest(player, names)
    fix = f"did you mean `{close}`?" if close else f"choose from {brief(', '.join(names), 200)}"
    return BadInput(f"{where} has no player `{brief(player)}`; {fix}")


def _count_games(reader: Reader, wanted: Collection[str]) -> int:
    """For the progress bar: 0 for a pipe, which can be read only once."""
    count = 0
    if os.path.isfile(reader.path):
        with suppress(BadInput):  # the review will come to that line, and say so
            for _ in _with_players(reader, wanted, {}):
                count += 1
    return count


def _print(table: MovesTable | PlayersTable, tasks: Iterable[Task], jobs: int, count: int) -> None:
    """With a progress bar, unless `count` is 0."""
    done = 0
    try:
        with closing(reviewed(tasks, jobs)) as games, progress(count, count > 0) as advance:
            for task, found in games:
                with signals.uninterrupted():
                    table.add(task, found)
                    done += 1
                advance(1)
    except (KeyboardInterrupt, BadInput) as error:
        if done:
            table.close()
            error.add_note(f"The review stopped after {counted(done, 'game')}.")
        raise
    table.close()
