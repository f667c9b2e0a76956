import os
import sys
import time
from collections.abc import Sequence
from dataclasses import replace
from multiprocessing.pool import ThreadPool
from textwrap import fill
from typing import NamedTuple

import click

from cardcli.cli import SAID_NO
from cardcli.cli import options as shared
from cardcli.engine.game import Game, names_a_croupier
from cardcli.engine.seeds import new_seed
from cardcli.engine.table_setup import TableSetup
from cardcli.entries.entry import BROKEN, BUILT_IN, HUMAN, Entry, with_names
from cardcli.entries.fingerprint import warn_of_written_files, with_fingerprints
from cardcli.entries.sources import BadSyntax
from cardcli.entries.spec import names_a_folder, parse_player
from cardcli.errors import BadInput, at
from cardcli.match.backend import Note, Notes
from cardcli.match.check import Checked, Finding, examine
from cardcli.match.from_file import from_file
from cardcli.match.logs import Logs
from cardcli.match.sandbox_checks import restricted
from cardcli.match.schedule import Match
from cardcli.output.formats import Style
from cardcli.output.stdout import is_on_screen, print_table, print_text
from cardcli.players.player import OnPrint
from cardcli.players.practice import WriteWarnings
from cardcli.settings.keys import Given, Settings, settings_from
from cardcli.system import limits, terminal
from cardcli.system.progress import progress
from cardcli.wording import brief, printable

_GAMES = 3  # in each seat


class _EntryRow(NamedTuple):
    """A row of `check FILE`."""

    player: str
    result: str = "ok"
    detail: str | None = None
    mean_ms: float | None = None
    longest_ms: float | None = None
    same_as: str | None = None


@click.command("check")
@click.argument("game", metavar="GAME|FILE", shell_complete=shared.game_names)
@click.argument("texts", metavar="[PLAYER]...", nargs=-1, shell_complete=shared.player_names)
@click.option("--croupier", is_flag=True, help="In Schtoss, test each PLAYER as the croupier.")
@shared.settings_for(
    "check",
    seats="Test only at a table with N seats (default: every size; with FILE, its size).",
    games=f"Games in each seat, up to 1,000 (default: {_GAMES}).",
    jobs="With FILE: bots to test at a time (default: one for each core).",
    quiet="Hide the progress bar, and what the bots print.",
)
@shared.one_table
def command(game: str, texts: tuple[str, ...], croupier: bool, given: Given, style: Style) -> None:
    """Test some bots, or every bot of a match file. The exit code is 3 if one fails.

    A bot must load, make legal moves in every seat, and answer in time. With the same seed it must
    make the same moves, whatever games it has played before.

    \b
    Examples:
      cardcli check koltsina my-bots/bot.py "cmd:node bot.js"
      cardcli check league.yaml
    """
    settings = settings_from(given)
    games = settings.games or _GAMES
    if games > 1000:
        raise BadInput("--games must be from 1 to 1,000")
    if texts:
        found, _ = shared.find_game(game, given)
        seed = settings.seed or new_seed()
        players = shared.expanded(texts)
        passed = _check_players(found, players, croupier, settings, seed, games, style)
    elif game.lower().endswith(".py"):
        example = terminal.command("check", "koltsina", game)
        raise BadInput(f"name the game first, as in `{example}`")
    elif game.lower().endswith((".yaml", ".yml")) or game == "-" or os.path.isfile(game):
        match, settings = from_file(game, {key: given[key] for key in given if key != "games"})
        seed = settings.seed or new_seed()
        passed = _check_entries(match, settings, seed, games, style)
    else:
        raise BadInput("name a game and some players, or a match file; see `cardcli check --help`")
    if not settings.seed:
        terminal.say(f"Seed: {seed}")
    if not passed:
        sys.exit(SAID_NO)


def _check_players(
    game: Game,
    texts: Sequence[str],
    croupier: bool,
    settings: Settings,
    seed: str,
    games: int,
    style: Style,
) -> bool:
    """Print a row for each step of each player, and say whether all passed."""
    if croupier and not game.has_bank:
        raise BadInput(f"{game.name} has no croupier; drop --croupier")
    with at("--players"):
        sizes = [settings.seats] if settings.seats else game.table_sizes()
        tables = [TableSetup.of(game, size).timed(settings.move_time) for size in sizes]
    entries = restricted([_entry(text, game, croupier) for text in texts], settings, game)
    tell = _teller(entries, settings)
    rows = []
    for text, entry in zip(texts, entries, strict=True):
        if entry.borrows:
            terminal.warn(f"{text}: its bot is {entry.borrows}, which a graded match refuses")
        findings = examine(entry, tables, seed, games, settings.restrictions, tell).findings
        rows += [(text, step, result, detail or None) for step, result, detail, _ in findings]
        if style.format == "table":
            print_text("\n".join([text, *map(_line, findings)]))
        if settings.logs:
            tell(entry.name, _for_a_log(entry, findings))
        else:
            for trace in filter(None, (finding.trace for finding in findings)):
                terminal.quote(text, trace)
    if style.format != "table":
        print_table(style, ("player", "step", "result", "detail"), rows)
    passed = all(result != "failed" for _, _, result, _ in rows)
    if not passed and game.has_bank and not croupier:
        terminal.say("These were tested as punters; for a croupier, add --croupier.")
    return passed


def _check_entries(match: Match, settings: Settings, seed: str, games: int, style: Style) -> bool:
    """Print a row for each entry, and say whether all passed.

    A croupier or a reference is checked too, unless it is a built-in.
    """
    others = [
        each for each in (match.croupier, *match.references) if each and each.kind != BUILT_IN
    ]
    entries = [entry for entry in (*match.entries, *others) if entry.kind != HUMAN]
    entries = restricted(entries, settings, match.game)
    rows = []
    own_work = [entry for entry in entries if entry.kind != BROKEN and not entry.borrows]
    codes = {entry.name: _code_of(entry) for entry in entries}
    authors = {codes[entry.name]: entry.name for entry in reversed(own_work)}
    started = time.time()
    writes = WriteWarnings()
    tell = _teller(entries, settings)

    def examined(entry: Entry) -> tuple[Entry, Checked, list[Note]]:
        notes = Notes()
        checked = examine(entry, [match.setup], seed, games, settings.restrictions, notes.add)
        return entry, checked, notes.take()

    # Unlike an executor's, these threads do not hold up Ctrl-C.
    threads = ThreadPool(settings.jobs or limits.usable_cores())
    with threads, progress(len(entries), not settings.quiet) as advance:
        for entry, (findings, times), notes in threads.imap(examined, entries):
            for note in notes:
                printed = writes.take_from(note.name, str(note.what))
                if printed:
                    tell(note.name, printed)
            if settings.logs:
                tell(entry.name, _for_a_log(entry, findings))
            rows.append(_entry_row(entry, findings, times, authors.get(codes[entry.name])))
            advance(1)
    warn_of_written_files([entry for entry in entries if not entry.practises], started)
    _print_entries(rows, style)
    return all(row.result == "ok" for row in rows)


def _entry_row(
    entry: Entry, findings: Sequence[Finding], times: Sequence[float], author: str | None
) -> _EntryRow:
    """`author` is the first entry that has the same code."""
    row = _EntryRow(entry.name)
    for finding in findings:
        if finding.result == "failed":
            row = row._replace(result=finding.step, detail=brief(printable(finding.detail), 999))
    if times:
        mean_ms = round(1000 * sum(times) / len(times), 2)
        row = row._replace(mean_ms=mean_ms, longest_ms=round(1000 * max(times), 2))
    if entry.kind != BROKEN and author != entry.name:
        row = row._replace(same_as=author)
    return row


def _print_entries(rows: Sequence[_EntryRow], style: Style) -> None:
    if not is_on_screen(style):
        print_table(style, _EntryRow._fields, rows)
        return
    # The details are too long for a column, so they follow.
    columns = [column for column in _EntryRow._fields if column != "detail"]
    print_table(style, columns, [[getattr(row, column) for column in columns] for row in rows])
    for row in rows:
        if row.detail:
            print_text("\n" + fill(f"{row.player}: {row.detail}", 78, subsequent_indent="  "))


def _teller(entries: Sequence[Entry], settings: Settings) -> OnPrint:
    """Return the function that passes on what a bot prints."""
    if settings.logs:
        logs = Logs(settings.logs, [entry.name for entry in entries], new_seed())
        return lambda name, text: logs.write(name, 0, text)
    if settings.quiet:
        return lambda name, text: None
    return terminal.quote


def _for_a_log(entry: Entry, findings: Sequence[Finding]) -> str:
    parts = [f"Check of {entry.name}:", *map(_line, findings), *(each.trace for each in findings)]
    return "\n".join(filter(None, parts))


def _code_of(entry: Entry) -> str:
    """Identify a bot's code. Other files do not count, or another README would hide a copy."""
    if not entry.build and entry.kind != BROKEN:  # which files a build uses is not known
        entry = with_fingerprints(replace(entry, root=""))
    return f"{entry.fingerprint} {sorted(entry.params.items())}"


def _entry(text: str, game: Game, croupier: bool) -> Entry:
    croupier = croupier or names_a_croupier(game, text)
    try:
        (entry,) = with_names([parse_player(text, game, croupier=croupier)])
    except BadInput as error:
        if isinstance(error, BadSyntax) or (names_a_folder(text) and os.path.isdir(text)):
            return Entry(BROKEN, text, text, problem=str(error))
        raise
    if entry.kind == HUMAN:
        raise BadInput("`check` is for bots; name a built-in, a strategy file or a command")
    return entry


def _line(finding: Finding) -> str:
    line = f"  {finding.step:12} {finding.result}"
    detail = fill(
        finding.detail,
        78,
        initial_indent="    ",
        subsequent_indent="    ",
        break_long_words=False,
        break_on_hyphens=False,
    )
    return f"{line}\n{detail}" if detail else line
