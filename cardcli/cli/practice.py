from contextlib import closing, suppress
from itertools import islice

import click

from cardcli.cli import options as shared
from cardcli.cli.review import count_games, reviewable, tasks_of
from cardcli.coach.history import History, mistakes_in
from cardcli.coach.many import reviewed
from cardcli.coach.practice import Exercise, due, practise
from cardcli.errors import BadInput, InputEnded, Quit
from cardcli.games.koltsina.expert.search import EFFORT
from cardcli.output.results import results_stream
from cardcli.system import limits, terminal
from cardcli.system.progress import progress
from cardcli.wording import counted

_FEW = 6  # older games that are reviewed first, if too few positions are due
_MOST_GAMES = 100  # of a record


@click.command("practice")
@click.argument("record", required=False, type=shared.PATH)
@click.option("--player", metavar="NAME", help="Whose mistakes to take from RECORD.")
@click.option("--count", metavar="N", type=click.IntRange(1), default=10, help="Positions (10).")
@click.option("--no-list", is_flag=True, help="List no captures until you type `moves`.")
def command(record: str | None, player: str | None, count: int, no_list: bool) -> None:
    """Try the positions again in which you went wrong, the worst first.

    \b
    Examples:
      cardcli practice
      cardcli practice league.jsonl --player ada
    """
    results_stream()
    if player is not None and record is None:
        raise BadInput("--player picks from a record; name one, or drop --player")
    exercises, waiting = due(_own(count) if record is None else _recorded(record, player))
    later = f" {counted(waiting, 'missed position')} will come back another day." if waiting else ""
    if not exercises:
        return terminal.show(
            f"There is nothing to practise now.{later} "
            "The positions come from games of Koltsina with one person."
        )
    terminal.show("Find the best move. Type `skip`, `hint`, `help` or `quit` at any time.")
    answers = []
    with suppress(Quit, InputEnded):
        for number, exercise in enumerate(exercises[:count], start=1):
            terminal.show(f"\nPosition {number} of {min(count, len(exercises))}.")
            answers.append(practise(exercise, listing=not no_list))
    tried = len(answers) - answers.count(None)
    terminal.show(f"\nYou got {answers.count(True)} of {tried} right.")


def _own(count: int) -> list[Exercise]:
    history = History()

    def exercises() -> list[Exercise]:
        return [Exercise(m, str(each.path)) for each in history.games for m in each.mistakes]

    if len(due(exercises())[0]) < count:
        history.review(history.unreviewed()[:_FEW])
    return exercises()


def _recorded(record: str, player: str | None) -> list[Exercise]:
    reader = reviewable(record)
    wanted = [] if player is None else [player]
    tasks = islice(tasks_of(reader, None, wanted, EFFORT), _MOST_GAMES)
    if (count := count_games(reader, wanted)) > _MOST_GAMES:
        terminal.show(f"The positions come from the first {_MOST_GAMES} of {count:,} games.")
    exercises = []
    with (
        closing(reviewed(tasks, limits.usable_cores())) as games,
        progress(min(count, _MOST_GAMES), count > 1) as advance,
    ):
        for task, found in games:
            source = task.game, task.recorded
            exercises += [Exercise(each, source) for each in mistakes_in(task.recorded, found)]
            advance(1)
    return exercises
