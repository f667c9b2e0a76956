"""`--dry-run`: how long a run will take and how sure its grades will be, from a few trial games."""

import math
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import wait
from statistics import fmean

from cardcli.engine.referee import FaultCounts, Outcome
from cardcli.engine.seeds import seeded_shuffle
from cardcli.match.run import Run
from cardcli.match.schedule import Match
from cardcli.match.trial import TrialGame
from cardcli.match.worker_pool import WorkerPool
from cardcli.players.game_loop import play_game
from cardcli.players.player import Retired
from cardcli.settings.max_faults import games_until_retired
from cardcli.stats.grade_interval import Margin, Pair, Scatter, grade_interval
from cardcli.stats.interval import student_t
from cardcli.system import limits
from cardcli.wording import brief, counted, listed

_TRIAL_TIME = 8.0  # seconds, after which no more tables are tried
_GRACE = 7.0  # seconds more for those that have begun
_DEALS = 60  # for all entries together; but each plays two at least
_FEW_TABLES = 30  # are all tried

Trials = Mapping[int, Sequence[TrialGame]]  # by table


def estimate(run: Run) -> Iterator[str]:
    """Play the trial games, and yield sentences about the run."""
    match = run.match
    if match.people or run.settings.debug or run.settings.only:
        yield "Nothing was played."
        return
    if not isinstance(run.backend, WorkerPool):
        yield "Nothing was played. For an estimate on this machine, drop --cluster."
        return
    start_up = time.time() - run.started
    to_play, to_reuse = _games_left(run)
    # A table with nothing left to play still shows how wide the intervals are.
    tables = sorted(_tables_to_try(match), key=lambda table: not to_play[table])
    trials, stuck = _try_out(match, run.backend, tables)
    if stuck:
        names = sorted({name for table in stuck for name in _entries_at(match, table)})
        yield (
            f"A trial of {brief(listed(names), 200)} did not end in time. "
            "The run may take much longer than any estimate, or never end."
        )
    if not trials:
        return
    jobs = min(run.backend.setup.jobs, limits.usable_cores())
    play = _seconds_of_play(match, trials, to_play, _seconds_for_a_retired_game(match))
    seconds = start_up + play / jobs
    if run.reuse:
        seconds += to_reuse * run.reuse.seconds_for_a_game()
    yield f"The run will take about {_in_words(seconds)}, with {counted(jobs, 'job')}."
    if match.marks:
        yield _about_the_interval(match, trials)
    yield _about_the_trial(match, trials)


def _games_left(run: Run) -> tuple[list[int], int]:
    """Return how many games each table has still to play, and how many more will be reused."""
    match = run.match
    done = sum(1 for _ in run.writer.kept()) if run.writer else 0
    to_play = []
    to_reuse = 0
    for table in range(match.table_count):
        first = done + 1 + (table - done) % match.table_count
        reused = run.reuse.games_from(first) if run.reuse else 0
        to_play.append(len(range(first, match.total + 1, match.table_count)) - reused)
        to_reuse += reused
    return to_play, to_reuse


def _entries_at(match: Match, table: int) -> set[str]:
    _, lineup = match.seating(table + 1)
    return {entry.name for entry in lineup if not entry.unranked}


def _tables_to_try(match: Match) -> list[int]:
    """Return tables that seat every entry. They are shuffled, as there may be no time for all."""
    if match.references:
        each = len(match.references)
        entries = seeded_shuffle(range(len(match.entries)), match.seed, "trial", 1)
        return [entry * each + reference for entry in entries for reference in range(each)]
    tables: list[int] = []
    seated: set[str] = set()
    for table in seeded_shuffle(range(match.table_count), match.seed, "trial", 1):
        entries_here = _entries_at(match, table)
        if len(tables) < _FEW_TABLES or not entries_here <= seated:
            tables.append(table)
            seated |= entries_here
    return tables


def _numbers(match: Match, table: int) -> list[int]:
    """Return the games to try at a table. Entries get different deals, for a wider sample."""
    deals = max(2, _DEALS // len(match.entries))
    if match.schedule == "shuffle":  # Another deal would seat other entries here.
        turns = [turn % match.rotations for turn in range(deals * match.rotations)]
    else:
        first_deal = table // max(len(match.references), 1) * deals % max(match.deals - deals, 1)
        turns = list(range(first_deal * match.rotations, (first_deal + deals) * match.rotations))
    return [turn * match.table_count + table + 1 for turn in turns[: match.games]]


def _try_out(match: Match, pool: WorkerPool, tables: Sequence[int]) -> tuple[Trials, list[int]]:
    """Return the trials that ended, and the tables whose trial is still under way."""
    seconds = max(1, _TRIAL_TIME / 2 / math.ceil(len(tables) / pool.setup.jobs))
    futures = {table: pool.try_out(match, _numbers(match, table), seconds) for table in tables}
    wait(futures.values(), _TRIAL_TIME)
    begun = {table: future for table, future in futures.items() if not future.cancel()}
    ended, _ = wait(begun.values(), _GRACE)
    trials = {table: future.result() for table, future in begun.items() if future in ended}
    return trials, [table for table in begun if table not in trials]


def _seconds_for_a_retired_game(match: Match) -> float:
    """Time one game that stand-ins play, as they do for a retired entry."""
    started = time.monotonic()
    deal, lineup = match.seating(1)
    referee = match.referee(1, deal, lineup)
    play_game(referee, [Retired()] * len(lineup), lambda name, fault: None)
    return time.monotonic() - started


def _seconds_of_play(
    match: Match, trials: Trials, to_play: Sequence[int], after_retiring: float
) -> float:
    """Return the time of all games. A table that was not tried is taken for an average one."""
    shares = _shares_played(match, trials)
    seconds = 0.0
    games = 0
    for table, trial in trials.items():
        warm = trial[1:] or trial  # The first game also started the bots.
        share = min(shares[name] for name in _entries_at(match, table))
        until_retired = max(to_play[table] - (1 - share) * match.games, 0)
        seconds += fmean(game.seconds for game in warm) * until_retired
        seconds += after_retiring * (to_play[table] - until_retired)
        games += to_play[table]
    return seconds * sum(to_play) / max(games, 1)


def _shares_played(match: Match, trials: Trials) -> dict[str, float]:
    """Return the share of its games that each entry will play, before it is retired."""
    faults = FaultCounts()
    tried: Counter[str] = Counter()
    for trial in trials.values():
        for game in trial:
            faults.add(game.outcome.players, game.outcome.faults)
            tried.update(set(game.outcome.players))
    tables: Counter[str] = Counter()
    for table in range(match.table_count):
        tables.update(_entries_at(match, table))
    shares = {}
    for name in tried.keys() & tables.keys():
        games = games_until_retired(match.max_faults, faults.of(name).total() / tried[name])
        shares[name] = min(games / (tables[name] * match.games), 1)
    return shares


def _about_the_interval(match: Match, trials: Trials) -> str:
    """Tell the width of the interval where the rules are steepest, if a hand-in may be there."""
    scatters = [each for each in _scatters(match, trials) if each.deals > 1]
    if not any(any(each.sums().values()) for each in scatters):
        return "These games are too few or too alike to tell how wide a grade's interval will be."
    sums: defaultdict[Pair, float] = defaultdict(float)
    for scatter in scatters:
        for pair, value in scatter.sums().items():
            sums[pair] += value
    freedom = sum(scatter.deals - 1 for scatter in scatters)
    _, lineup = match.seating(1)
    leads_in_deal = match.rotations * max(sum(entry.unranked for entry in lineup), 1)
    margins = {}
    for reference in {mark.against for mark in match.marks}:
        deviation = math.sqrt(sums[reference, reference] / freedom) / leads_in_deal  # of a deal
        seen = [each.totals[reference] / each.deals / leads_in_deal for each in scatters]
        doubt = 2 * deviation / math.sqrt(freedom)
        rules = [mark for mark in match.marks if mark.against == reference]
        steepest = min(rules, key=lambda mark: (mark.high - mark.low) / mark.points)
        middle = (steepest.low + steepest.high) / 2
        value = min(max(middle, min(seen) - doubt), max(seen) + doubt)
        half = student_t(match.deals - 1) * deviation / math.sqrt(match.deals)
        margins[reference] = Margin(value, value - half, value + half)
    low, high = grade_interval(match.marks, margins, sums, match.deals)
    full = math.fsum(mark.points for mark in match.marks)
    return (
        f"A grade's 95% interval will be up to about {high - low:.1f} points wide "
        f"(+-{(high - low) / 2:.1f}), out of {full:g}. Four times the games would halve that."
    )


def _scatters(match: Match, trials: Trials) -> Iterator[Scatter]:
    """Yield each entry's Scatter, over the deals that it played without a fault, and whole."""
    by_entry: defaultdict[str, defaultdict[int, list[Outcome]]]
    by_entry = defaultdict(lambda: defaultdict(list))
    for table, trial in trials.items():
        name = match.entries[table // len(match.references)].name
        for game in trial:
            if not (game.was_hurried or game.outcome.forfeits):
                by_entry[name][game.outcome.deal].append(game.outcome)
    for name, deals in by_entry.items():
        scatter = Scatter()
        for outcomes in deals.values():
            if len(outcomes) < match.rotations * len(match.references):
                continue
            for outcome in outcomes:
                scatter.add(outcome, name, match.game.top_score)
        yield scatter


def _about_the_trial(match: Match, trials: Trials) -> str:
    games = counted(sum(map(len, trials.values())), "trial game")
    tried = {name for table in trials for name in _entries_at(match, table)}
    untried = sum(entry.name not in tried for entry in match.entries)
    if untried:
        games += f", which left out {untried:,} of the {len(match.entries):,} entries"
    return f"This is judged from {games}. Nothing was recorded."


def _in_words(seconds: float) -> str:
    if seconds < 90:
        return counted(max(round(seconds), 1), "second")
    if seconds < 90 * 60:
        return counted(round(seconds / 60), "minute")
    return f"{seconds / 3600:,.1f} hours"
