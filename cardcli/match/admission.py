"""Before a run: starting each bot once, and leaving out those that cannot start."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from cardcli.entries.entry import BROKEN, HUMAN, Entry
from cardcli.errors import Problems, at
from cardcli.match.playing import Backend, Note
from cardcli.match.schedule import Match
from cardcli.players.bots import cannot_start
from cardcli.settings.table import Settings
from cardcli.system import terminal


class Admitted(NamedTuple):
    """The match without its broken entries, and those."""

    match: Match
    left_out: list[Entry]


def admit(
    match: Match, settings: Settings, backend: Backend, tell: Callable[[list[Note]], None]
) -> Admitted:
    """Raises BadInput unless the match can be played. `tell` is given what the bots print."""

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
    entries = list(map(started, match.entries))
    references = list(map(started, match.references))
    croupier = match.croupier and started(match.croupier)
    left_out = [each for each in (*entries, *references, croupier) if each and each.problem]
    match = replace(
        match,
        entries=tuple(entry for entry in entries if not entry.problem),
        references=tuple(entry for entry in references if not entry.problem),
    )
    can_play = (
        match.entries and bool(match.references) == bool(references) and croupier not in left_out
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
    return Admitted(match, left_out)
