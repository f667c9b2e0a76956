"""What `match`, `compare` and `play` do around a run: announce it and print results."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from cardcli.cli.options import command_line
from cardcli.engine.referee import Outcome
from cardcli.errors import Quit, RunFailed
from cardcli.match.fault_log import FaultLog
from cardcli.match.run import Run
from cardcli.match.schedule import Match
from cardcli.output.formats import Style
from cardcli.output.results import Results
from cardcli.settings.keys import Settings
from cardcli.system import signals, terminal
from cardcli.system.progress import progress

_NOT_FOR_ONE_GAME = (
    "seed", "only", "debug", "record", "resume", "jobs", "cluster", "strict", "quiet",
    "reuse", "logs", "max_faults", "isolate", "in_process", "format", "show",
    "no_header", "bom", "require_stronger",
)  # fmt: skip


@contextmanager
def summing_up(match: Match, log: FaultLog, seed_was_made: bool) -> Iterator[None]:
    """Tell the faults at the end, and a new seed: at once, or to people only when they are done."""
    seed = f"Seed: {match.seed} (--seed {match.seed} repeats this run)"
    if seed_was_made and not match.people:
        terminal.say(seed)
    try:
        yield
    except BrokenPipeError:
        raise
    except (KeyboardInterrupt, RunFailed, OSError) as error:
        log.sum_up()
        if seed_was_made and match.people:
            error.add_note(seed)
        raise
    log.sum_up()
    if seed_was_made and match.people:
        terminal.say(seed)


@contextmanager
def running(run: Run) -> Iterator[None]:
    """Begin the run, and see that however it ends the user learns how to go on."""
    match = run.match
    settings = run.settings
    run.begin()
    if not match.people and not settings.debug:
        again = command_line(_NOT_FOR_ONE_GAME, "--seed", match.seed)
        run.log.rerun = lambda number: f"{again} --only {number} --debug"
    with summing_up(match, run.log, run.seed_was_made):
        try:
            yield
        except (KeyboardInterrupt, RunFailed, OSError) as error:
            if settings.record:
                error.add_note(f"To go on from here: {command_line(['resume'], '--resume')}")
            elif isinstance(error, KeyboardInterrupt):
                error.add_note("Stopped. With --record FILE, a run can be resumed.")
            raise


def print_results(run: Run, style: Style) -> None:
    """Play the run's games, and print its tables."""
    match = run.match
    settings = run.settings
    results = Results(style, [match.header()], settings.only)
    results.make_room(match.total)
    count = match.total
    if settings.quiet or settings.debug or match.people or results.streams_to_terminal:
        count = 0
    elif settings.only:
        count = 1
    print_games(results, run.outcomes(results.needs_details), settings, count)


def print_games(
    results: Results, blocks: Iterable[list[Outcome]], settings: Settings, count: int = 0
) -> None:
    """Give the games to `results`, and close it. With a `count`, show a progress bar."""
    try:
        with progress(count, count > 0) as advance:
            for outcomes in blocks:
                with signals.uninterrupted():
                    results.add(outcomes)
                advance(len(outcomes))
    except Quit:
        if settings.debug:
            terminal.say("Stopped early, so the tables hold only the games that were finished.")
    except (KeyboardInterrupt, RunFailed, SystemExit, ValueError):
        results.close_early()
        raise
    results.close(settings.quiet)
