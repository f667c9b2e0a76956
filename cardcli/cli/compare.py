import sys
from dataclasses import replace
from pathlib import Path

import click

from cardcli import games, terminal
from cardcli.cli import SAID_NO
from cardcli.cli import options as shared
from cardcli.cli.progress import progress
from cardcli.cli.running import print_results, running
from cardcli.errors import BadInput, Problems
from cardcli.files.yaml_tree import Node
from cardcli.game import BankingGame
from cardcli.match import settings
from cardcli.match.run import Options, Run
from cardcli.match.schedule import MOST_GAMES, Match
from cardcli.match.settings import Overrides, broken_entries
from cardcli.output.formats import Style
from cardcli.output.results import print_table, results_stream
from cardcli.referee import Outcome
from cardcli.stats.sequential import SequentialTest
from cardcli.stats.standings import margin

COLUMNS = ("a", "b", "games", "margin", "margin_low", "margin_high", "verdict")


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
      cardcli compare koltsina strategies/counter.py greedy
      cardcli compare koltsina new.py old.py --require-stronger
    """
    found = games.find(game)
    if issubclass(found, BankingGame):
        raise BadInput(
            f"in {found.name.title()} every stake has the same edge, so there is nothing to "
            f"compare; `cardcli odds {found.name}` gives it exactly"
        )
    if not 0 < alpha < 1:
        raise BadInput("--alpha is a chance, above 0 and below 1, such as 0.05")
    if not 0 <= tolerance <= found.top_score:
        raise BadInput(f"--tolerance is in points a game, from 0 to {found.top_score}")
    results_stream()
    with Run(_unchecked(game, a, b, overrides, max_games), options) as run, running(run):
        if options.only:
            return print_results(run, style)
        comparison = _Comparison(run.match, SequentialTest(found.top_score, alpha, tolerance))
        if not options.quiet:
            terminal.say(
                f"{comparison.a} against {comparison.b}, for at most {run.match.total:,} games."
            )
        try:
            with progress(run.match.total, not options.quiet, comparison.status) as advance:
                for outcomes in run.outcomes(details=False, enough=comparison.settled_by):
                    advance(len(outcomes))
        except KeyboardInterrupt:
            print_table(style, COLUMNS, [comparison.row()])
            raise
        print_table(style, COLUMNS, [comparison.row()])
    faulted = {comparison.a, comparison.b} & set(run.log.counts)
    if require_stronger and (faulted or comparison.test.verdict != "stronger"):
        why = "a game was forfeited" if faulted else f"the verdict is {comparison.test.verdict}"
        terminal.say(f"--require-stronger says no: {why}.")
        sys.exit(SAID_NO)


def _unchecked(
    game: str, a: str, b: str, overrides: Overrides, most: int
) -> settings.UncheckedMatch:
    root = Node.of({"game": game, "players": [a, b]}, "")
    unchecked = settings.from_tree(root, Path(), overrides)
    Problems(broken_entries(unchecked.match)).check()
    match = unchecked.match
    if match.people or len(match.entries) != 2 or match.setup.entrants < 2:
        raise BadInput("compare takes two bots, at a table with room for both")
    most = min(most, match.games_in_deck) if match.setup.deck else most
    if most < match.rotations:
        raise BadInput(f"one deal takes {match.rotations} games; raise --max-games")
    return unchecked._replace(match=replace(match, games=most - most % match.rotations))


class _Comparison:
    """Feeds the test one whole deal at a time."""

    def __init__(self, match: Match, test: SequentialTest) -> None:
        self.match, self.test = match, test
        self.a, self.b = (entry.name for entry in match.entries)
        self.lead = 0

    def settled_by(self, game: Outcome) -> bool:
        seats = game.players.index(self.a), game.players.index(self.b)
        self.lead += margin(game.scores, game.results, *seats, self.match.game.top_score)
        if game.number % self.match.rotations:
            return False
        self.test.add(self.lead / self.match.rotations)
        self.lead = 0
        return self.test.verdict != "undecided"

    def status(self) -> str:
        return "margin {:+.2f} ({:+.2f} to {:+.2f})".format(self.test.margin, *self.test.interval)

    def row(self) -> tuple[object, ...]:
        test, played = self.test, self.test.deals * self.match.rotations
        return self.a, self.b, played, test.margin, *test.interval, test.verdict
