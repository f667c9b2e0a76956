import click

from cardcli.cli import options as shared
from cardcli.coach.practice import exercises_in, own_exercises, practise
from cardcli.errors import BadInput
from cardcli.output.stdout import results_stream


@click.command("practice")
@click.argument("record", required=False, type=shared.PATH)
@click.option("--player", metavar="NAME", help="Whose mistakes to take from RECORD.")
@click.option(
    "--count",
    metavar="N",
    type=shared.Whole(1),
    default=10,
    help="At most N positions (default: 10).",
)
@click.option("--no-list", is_flag=True, help="List no captures until you type `moves`.")
def command(record: str | None, player: str | None, count: int, no_list: bool) -> None:
    """Try again the positions of Koltsina in which you made a mistake.

    Those that you tried on an earlier day come first, and then the worst of the new ones. With
    RECORD, the positions come from its games.

    \b
    Examples:
      cardcli practice
      cardcli practice league.jsonl --player ada
    """
    results_stream()
    if player is not None and record is None:
        raise BadInput("--player picks from a record; name one, or drop --player")
    exercises = own_exercises(count) if record is None else exercises_in(record, player)
    practise(exercises, count, listing=not no_list)
