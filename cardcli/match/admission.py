"""Before a run: starting each bot once, and leaving out those that cannot start."""

from collections.abc import Callable
from dataclasses import replace

from cardcli.entries.entry import BROKEN, HUMAN, Entry
from cardcli.errors import Problems, at
from cardcli.match.backend import Backend, Note
from cardcli.match.schedule import Match
from cardcli.players.bots import cannot_start
from cardcli.settings.keys import Settings
from cardcli.system import terminal
from cardcli.system.progress import progress

_FEW = 20  # bots, which start too soon to need a progress bar


def admit(
    match: Match, settings: Settings, backend: Backend, tell: Callable[[list[Note]], None]
) -> Match:
    """Return the match with its broken entries `left_out`, or raise BadInput.

    `tell` is given what the bots print.
    """

    def started(entry: Entry) -> Entry:
        if entry.kind in (HUMAN, BROKEN):
            return entry
        fault, notes = backend.admit(entry)
        tell(notes)
        if fault:
            return replace(entry, problem=cannot_start(entry, fault))
        return entry

    where = settings.where("players")
    if not settings.skip_broken:
        with at(where):
            match.check_size()  # Hundreds of bots might otherwise be started in vain.
    entries = []
    has_bar = len(match.entries) > _FEW and not settings.quiet
    with progress(len(match.entries), has_bar, lambda: "starting") as advance:
        for entry in match.entries:
            entries.append(started(entry))
            advance(1)
    references = [started(entry) for entry in match.references]
    croupier = match.croupier and started(match.croupier)
    admitted = replace(
        match,
        entries=tuple(entry for entry in entries if not entry.problem),
        references=tuple(entry for entry in references if not entry.problem),
        left_out=tuple(each for each in (*entries, *references, croupier) if each and each.problem),
    )
    if admitted.left_out:
        can_play = _can_play(admitted, had_references=bool(references))
        if not (can_play and settings.skip_broken):
            _refuse(admitted, could_skip=can_play and bool(where))
    for entry in admitted.left_out:
        terminal.warn(f"left out {entry.name}: {entry.complaint}")
    with at(where):
        admitted.check_size()
    return admitted


def _can_play(match: Match, had_references: bool) -> bool:
    """Say whether the match can go on without those who were left out."""
    left_out = {entry.name for entry in match.left_out}
    if any(mark.against in left_out for mark in match.marks):
        return False
    if match.croupier and match.croupier.name in left_out:
        return False
    if had_references and not match.references:
        return False
    return bool(match.entries)


def _refuse(match: Match, could_skip: bool) -> None:
    problems = Problems(entry.complaint for entry in match.left_out)
    if could_skip and not match.functions and len(match.entries) > 1:
        problems.append("    To play without them, add --skip-broken.")
    problems.check()
