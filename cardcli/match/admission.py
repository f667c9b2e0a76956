"""Before a run: starting each bot once, and leaving out those that cannot start."""

from collections.abc import Callable
from dataclasses import replace

from cardcli.entries.entry import BROKEN, HUMAN, Entry
from cardcli.errors import Problems, at
from cardcli.match.playing import Backend, Note
from cardcli.match.schedule import Match
from cardcli.players.bots import cannot_start
from cardcli.settings.keys import Settings
from cardcli.system import terminal
from cardcli.system.progress import progress

_FEW = 20  # bots, which start too soon to need a progress bar


def admit(
    match: Match, settings: Settings, backend: Backend, tell: Callable[[list[Note]], None]
) -> Match:
    """The match, with its broken entries `left_out`. Raises BadInput unless it can be played.

    `tell` is given what the bots print.
    """

    def started(entry: Entry) -> Entry:
        if entry.kind in (HUMAN, BROKEN):
            return entry
        fault, notes = backend.admit(entry)
        tell(notes)
        return replace(entry, problem=cannot_start(entry, fault)) if fault else entry

    where = settings.where("players")
    skip_broken = settings.skip_broken
    if not skip_broken:
        with at(where):
            match.check_size()  # before starting hundreds of bots in vain
    entries = []
    with progress(
        len(match.entries), len(match.entries) > _FEW and not settings.quiet, lambda: "starting"
    ) as advance:
        for entry in match.entries:
            entries.append(started(entry))
            advance(1)
    references = list(map(started, match.references))
    croupier = match.croupier and started(match.croupier)
    left_out = [each for each in (*entries, *references, croupier) if each and each.problem]
    match = replace(
        match,
        entries=tuple(entry for entry in entries if not entry.problem),
        references=tuple(entry for entry in references if not entry.problem),
        left_out=tuple(left_out),
    )
    lacking = {mark.against for mark in match.marks} & {entry.name for entry in left_out}
    can_play = (
        not lacking
        and match.entries
        and bool(match.references) == bool(references)
        and croupier not in left_out
    )
    if left_out and not (can_play and skip_broken):
        advice = (
            ["    To play without them, add --skip-broken."]
            if can_play and where and not match.functions and len(match.entries) > 1
            else []
        )
        Problems([*(entry.complaint for entry in left_out), *advice]).check()
    for entry in left_out:
        terminal.warn(f"left out {entry.name}: {entry.complaint}")
    with at(where):
        match.check_size()
    return match
