import os
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from itertools import chain, islice

import click

from cardcli import games
from cardcli.cli import options as shared
from cardcli.coach.history import History
from cardcli.coach.many import Task, reviewed
from cardcli.coach.tables import KindsTable, MovesTable, PlayersTable
from cardcli.coach.text import game_review
from cardcli.coach.viewer import review_page
from cardcli.entries.entry import HUMAN
from cardcli.errors import BadInput
from cardcli.games.koltsina.expert.search import EFFORT, MOST_EFFORT
from cardcli.output.formats import Style
from cardcli.output.results import is_on_screen, print_text, results_stream
from cardcli.records.file import Reader
from cardcli.records.format import RecordedGame
from cardcli.settings.keys import Given, settings_from
from cardcli.system import limits, signals, terminal, writing
from cardcli.system.progress import progress
from cardcli.wording import brief, closest, counted

_TABLES: dict[str, type[MovesTable | PlayersTable]] = {
    "moves": MovesTable,
    "players": PlayersTable,
    "kinds": KindsTable,
}


@click.command("review")
@click.argument("record", required=False, type=shared.PATH)
@click.option("--last", metavar="N", type=click.IntRange(1), help="Your Nth latest game (1).")
@click.option("--html", metavar="FILE", type=shared.PATH, help="Write one game as a web page.")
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
    help="One table: moves (the default in a pipe), players or kinds.",
)
@shared.one_table
def command(
    record: str | None,
    last: int | None,
    html: str | None,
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
      cardcli review --last 2 --html game.html
      cardcli review league.jsonl --game 7 --player ada
      cardcli review league.jsonl --show players
    """
    settings = settings_from(given)
    if last and record is not None:
        raise BadInput("--last picks one of your own games; for a game of a record, use --game")
    reader = reviewable(_own_game(last or 1) if record is None else record)
    people = [each.name for each in reader.header.players if each.fingerprint == HUMAN]
    wanted = [player] if player is not None else [] if record else people
    tasks = tasks_of(reader, number, wanted, effort)
    first = list(islice(tasks, 2))
    game, recorded, players, *_ = first[0]
    if html:
        if len(first) > 1:
            raise BadInput(f"--html shows one game, and {reader.path} has more; add --game N")
        if os.path.exists(html) and os.path.samefile(html, reader.path):
            raise BadInput("--html would replace the record; give it another name")
        writing.save(html, review_page(game, recorded, players, effort))
        if not show and style.format == "table":
            return terminal.say(f"Wrote {html}")
    on_screen = is_on_screen(style)
    if on_screen and not show and len(first) == 1:
        text = game_review(game, recorded, players, effort=effort)
        return print_text(terminal.wrapped(text), signs=True)
    show = show or ("players" if on_screen else "moves")
    # Rows that arrive on the terminal show the progress, and a bar would be drawn across them.
    has_room = show == "players" or not results_stream().isatty()
    has_bar = len(first) > 1 and has_room and not settings.quiet
    count = count_games(reader, wanted) if has_bar and terminal.is_terminal(sys.stderr) else 0
    jobs = 1 if len(first) == 1 else settings.jobs or limits.usable_cores()
    _print(_TABLES[show](style), chain(first, tasks), jobs, count)


def _own_game(last: int) -> str:
    own = [each for each in History().games if games.find(each.game).has_review]
    if not own:
        raise BadInput(
            "there is no game of yours to review yet; play one with `cardcli play koltsina`, "
            "or name a record, as in `cardcli review league.jsonl`"
        )
    if last > len(own):
        raise BadInput(
            f"--last: you have {counted(len(own), 'game')} of Koltsina; "
            "`cardcli stats --show games` lists them"
        )
    return str(own[-last].path)


def reviewable(record: str) -> Reader:
    reader = Reader(record)
    if not (game := reader.header.game).has_review:
        raise BadInput(
            f"{record} is a record of {game.name}, which has no review; "
            f"try `cardcli odds {game.name}`"
        )
    return reader


def tasks_of(
    reader: Reader, number: int | None, wanted: Sequence[str], effort: int
) -> Iterator[Task]:
    """One at least, or it raises BadInput."""
    seen: dict[str, None] = {}
    task = None
    for game, players in _with_players([reader.game(number)] if number else reader, wanted, seen):
        yield (task := Task(reader.header.game, game, players, effort))
    if not task:
        where = f"game {number}" if number else reader.path
        raise _nothing_to_review(where, next(iter(wanted), None), seen)


def _with_players(
    recorded: Iterable[RecordedGame], wanted: Collection[str], seen: dict[str, None]
) -> Iterator[tuple[RecordedGame, tuple[str, ...]]]:
    """Each game with its `wanted` players, or with all if none are named. Names go into `seen`."""
    for game in recorded:
        seen.update(names := dict.fromkeys(game.players))
        if players := tuple(name for name in names if not wanted or name in wanted):
            yield game, players


def _nothing_to_review(where: str, player: str | None, names: Collection[str]) -> BadInput:
    if player is None or not names:
        return BadInput(f"{where} has no game to review; name a record with a finished game")
    close = closest(player, names)
    fix = f"did you mean `{close}`?" if close else f"choose from {brief(', '.join(names), 200)}"
    return BadInput(f"{where} has no player `{brief(player)}`; {fix}")


def count_games(reader: Reader, wanted: Collection[str]) -> int:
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
        with closing(reviewed(tasks, jobs)) as results, progress(count, count > 0) as advance:
            for task, found in results:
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
