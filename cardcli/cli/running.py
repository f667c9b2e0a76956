"""What `match`, `compare` and `play` do around a run: announce it and print results."""

from collections.abc import Iterator
from contextlib import contextmanager

from cardcli.cli.options import command_line
from cardcli.cli.progress import progress
from cardcli.errors import Quit, RunFailed
from cardcli.match.run import Run
from cardcli.output.formats import Style
from cardcli.output.results import Results
from cardcli.system import signals, terminal

_NOT_FOR_ONE_GAME = (
    "seed", "only", "debug", "record", "resume", "jobs", "cluster", "strict", "quiet",
    "reuse", "logs", "max_faults", "isolate", "in_process", "format", "show",
    "no_header", "bom", "require_stronger",
)  # fmt: skip


@contextmanager
def running(run: Run, repeatable: bool = True) -> Iterator[None]:
    """Begin the run, and see that however it ends the user learns how to go on.

    A `repeatable` command has --only and --resume.
    """
    match, options = run.match, run.options
    run.begin()
    seed = f"Seed: {match.seed} (--seed {match.seed} repeats this run)"
    if run.seed_was_made and not match.people:
        terminal.say(seed)
    if repeatable and not match.people and not options.debug:
        again = command_line(_NOT_FOR_ONE_GAME, "--seed", match.seed)
        run.log.rerun = lambda number: f"{again} --only {number} --debug"
    try:
        yield
    except BrokenPipeError:
        raise
    except (KeyboardInterrupt, RunFailed, OSError) as error:
        run.log.sum_up()
        if repeatable and options.record:
            error.add_note(f"To go on from here: {command_line(['resume'], '--resume')}")
        elif repeatable and isinstance(error, KeyboardInterrupt):
            error.add_note("Stopped. With --record FILE, a run can be resumed.")
        if run.seed_was_made and match.people:
            error.add_note(seed)
        raise
    run.log.sum_up()
    if run.seed_was_made and match.people:
        terminal.say(seed)


def print_results(run: Run, style: Style, bar: bool = True) -> None:
    match, options = run.match, run.options
    results = Results(style, [match.header()])
    in_the_way = results.streaming and terminal.is_terminal(results.out)
    bar = bar and not (options.quiet or options.debug or match.people or in_the_way)
    try:
        with progress(1 if options.only else match.total, bar) as advance:
            for outcomes in run.outcomes(results.details):
                with signals.uninterrupted():
                    results.add(outcomes)
                advance(len(outcomes))
    except Quit:
        if options.debug:
            terminal.say("Stopped early, so the tables hold only the games that were finished.")
    except (KeyboardInterrupt, RunFailed, SystemExit, ValueError):
        results.close(cut_short=True)
        raise
    results.close(options.quiet)
