import sys

import click

from cardcli.cli import SAID_NO
from cardcli.cli import options as shared
from cardcli.cli.running import print_results, running
from cardcli.match.comparison import Comparison
from cardcli.match.run import Run
from cardcli.output import screen
from cardcli.output.formats import Style
from cardcli.output.stdout import is_on_screen, print_table, results_stream
from cardcli.settings.keys import Given
from cardcli.stats.sequential import Verdict
from cardcli.system import terminal
from cardcli.system.progress import progress


@click.command("compare")
@shared.game_name()
@click.argument("a", shell_complete=shared.player_names)
@click.argument("b", shell_complete=shared.player_names)
@click.option(
    "--require-stronger",
    is_flag=True,
    help="Exit with code 3 unless A is stronger and neither bot has a fault.",
)
@shared.settings_for("compare")
@shared.one_table
def command(game: str, a: str, b: str, require_stronger: bool, given: Given, style: Style) -> None:
    """Play until it is clear whether bot A is stronger than bot B.

    Both get the same cards: each deal is played again with the seats changed.

    \b
    Examples:
      cardcli compare koltsina medium greedy
      cardcli compare koltsina new.py old.py --require-stronger
    """
    comparison = Comparison(game, (a, b), given)
    settings = comparison.settings
    results_stream()

    def status() -> str:
        row = comparison.verdict()
        return f"margin {row.margin:+.2f} ({row.margin_low:+.2f} to {row.margin_high:+.2f})"

    with Run(comparison.match, settings) as run, running(run):
        if settings.only:
            print_results(run, style)
            return
        if not settings.quiet:
            terminal.say(
                f"{comparison.a} against {comparison.b}, for at most {run.match.total:,} games."
            )
        try:
            with progress(run.match.total, not settings.quiet, status) as advance:
                for outcomes in run.outcomes(details=False, enough=comparison.settled_by):
                    advance(len(outcomes))
        except KeyboardInterrupt:
            _print_verdict(style, comparison.verdict())
            raise
        _print_verdict(style, comparison.verdict())
    faulted = {comparison.a, comparison.b} & set(run.log.faults)
    verdict = comparison.test.verdict
    if require_stronger and (faulted or verdict != "stronger"):
        why = "a game was forfeited" if faulted else f"the verdict is {verdict}"
        terminal.say(f"--require-stronger says no: {why}.")
        sys.exit(SAID_NO)


def _print_verdict(style: Style, row: Verdict) -> None:
    if is_on_screen(style):
        text = screen.verdict(row, terminal.width(), style.header)
        print(text, file=results_stream(), flush=True)
    else:
        print_table(style, Verdict._fields, [row])
