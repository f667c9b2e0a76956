import sys

import click

from cardcli.cli import SAID_NO
from cardcli.cli import options as shared
from cardcli.cli.progress import progress
from cardcli.cli.running import print_results, running
from cardcli.match.comparison import Comparison, Verdict
from cardcli.match.from_file import Overrides
from cardcli.match.run import Options, Run
from cardcli.match.schedule import MOST_GAMES
from cardcli.output.formats import Style
from cardcli.output.results import print_table, results_stream
from cardcli.system import terminal


@click.command("compare")
@shared.game_name()
@click.argument("a", shell_complete=shared.player_names)
@click.argument("b", shell_complete=shared.player_names)
@click.option(
    "--tolerance", metavar="POINTS", default=0.2, help="A margin too small to matter (0.2)."
)
@click.option("--alpha", metavar="CHANCE", default=0.05, help="The risk of a wrong verdict (0.05).")
@click.option(
    "--max-games", metavar="N", default=20_000, type=click.IntRange(1, MOST_GAMES),
    help="Give up, undecided, after these (20,000).",
)  # fmt: skip
@click.option(
    "--require-stronger", is_flag=True, help="Exit 3 unless A is stronger, with no fault."
)
@shared.gathered("overrides", Overrides, "players", "seed", "rule", "deck", "move_time")
@shared.gathered(
    "options", Options, "jobs", "cluster", "isolate", "in_process",
    "record", "resume", "only", "debug", "quiet",
)  # fmt: skip
@shared.one_table
def command(
    game: str,
    a: str,
    b: str,
    tolerance: float,
    alpha: float,
    max_games: int,
    require_stronger: bool,
    overrides: Overrides,
    options: Options,
    style: Style,
) -> None:
    """Play duplicate deals until it is clear whether A is stronger than B.

    \b
    Examples:
      cardcli compare koltsina medium greedy
      cardcli compare koltsina new.py old.py --require-stronger
    """
    comparison = Comparison(game, (a, b), overrides, tolerance, alpha, max_games)
    results_stream()

    def status() -> str:
        *_, margin, low, high, _ = comparison.verdict()
        return f"margin {margin:+.2f} ({low:+.2f} to {high:+.2f})"

    with Run(comparison.unchecked, options) as run, running(run):
        if options.only:
            return print_results(run, style)
        if not options.quiet:
            terminal.say(
                f"{comparison.a} against {comparison.b}, for at most {run.match.total:,} games."
            )
        try:
            with progress(run.match.total, not options.quiet, status) as advance:
                for outcomes in run.outcomes(details=False, enough=comparison.settled_by):
                    advance(len(outcomes))
        except KeyboardInterrupt:
            print_table(style, Verdict._fields, [comparison.verdict()])
            raise
        print_table(style, Verdict._fields, [comparison.verdict()])
    faulted, verdict = {comparison.a, comparison.b} & set(run.log.counts), comparison.test.verdict
    if require_stronger and (faulted or verdict != "stronger"):
        why = "a game was forfeited" if faulted else f"the verdict is {verdict}"
        terminal.say(f"--require-stronger says no: {why}.")
        sys.exit(SAID_NO)
