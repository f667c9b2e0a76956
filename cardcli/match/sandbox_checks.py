"""Before any bot starts: whether `sandbox` and `memory` can be kept, here and for these bots."""

import errno
import os
import sys
import tempfile
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from itertools import islice

from cardcli.engine.game import Game
from cardcli.entries import access
from cardcli.entries.entry import BROKEN, FUNCTION, Entry, with_names
from cardcli.entries.fingerprint import with_fingerprints
from cardcli.entries.spec import parse_player
from cardcli.errors import BadInput, RunFailed
from cardcli.match.schedule import Match
from cardcli.players.bots import BotCache
from cardcli.players.player import BotSetup
from cardcli.sandbox.restrictions import Restrictions
from cardcli.settings.keys import Settings
from cardcli.system import terminal
from cardcli.wording import brief

_ELSEWHERE = "run cardcli in a Linux container or virtual machine"


def restricted_match(match: Match, settings: Settings) -> Match:
    """Return the match, with each of its players `restricted`."""
    players = [*match.entries, *match.references]
    if match.croupier:
        players.append(match.croupier)
    checked = iter(restricted(players, settings, match.game))
    return replace(
        match,
        entries=tuple(islice(checked, len(match.entries))),
        references=tuple(islice(checked, len(match.references))),
        croupier=next(checked, None),
    )


def restricted(entries: Sequence[Entry], settings: Settings, game: Game) -> list[Entry]:
    """Mark the entries that the sandbox refuses as BROKEN. Raises BadInput if none can play."""
    require_system(settings.restrictions, game)
    if settings.sandbox is None and any(entry.root and not entry.problem for entry in entries):
        terminal.warn(
            "bots in folders can do all that you can; add --sandbox, or set `sandbox: false`"
        )
    if not settings.sandbox:
        return list(entries)
    if any(entry.kind == FUNCTION for entry in entries):
        raise BadInput("a function as a player cannot be in the sandbox; use a strategy file")
    owners = access.Owners(entries)
    checked = [_checked(entry, owners) for entry in entries]
    access.check_hidden(_private(settings), [each for each in checked if not each.problem])
    return checked


def _checked(entry: Entry, owners: access.Owners) -> Entry:
    if entry.kind == BROKEN and not entry.root:
        return entry
    try:  # also a broken folder, whose complaint may quote a file that a link led to
        owners.check(entry)
        if entry.root and entry.ignore and entry.kind != BROKEN:  # here it can write no cache
            entry = with_fingerprints(replace(entry, ignore=()))
    except BadInput as error:
        return replace(entry, kind=BROKEN, problem=f"{entry.name} cannot start: {error}")
    access.settle_access_times(entry)
    return entry


def _private(settings: Settings) -> dict[str, str]:
    match_file = settings.file.rpartition(":")[0]
    paths = {
        "the match file": match_file if os.path.isfile(match_file) else "",
        "the deck": str(settings.deck or ""),
        "the record": settings.record,
        "the record to reuse": settings.reuse,
        "the logs": settings.logs,
        "the folder for temporary files": tempfile.gettempdir(),
    }
    return {what: os.path.abspath(path) for what, path in paths.items() if path}


def require_system(restrictions: Restrictions, game: Game) -> None:
    """Raise BadInput unless this machine can keep these restrictions."""
    if restrictions.sandbox:
        lack = _lack() or _trial(game)
        if lack:
            raise BadInput(f"the sandbox cannot be used here: {lack}")
    elif restrictions.memory and sys.platform != "linux":
        raise BadInput(f"only Linux can limit a bot's memory; drop `memory`, or {_ELSEWHERE}")


def _lack() -> str:
    if sys.platform == "linux":
        from cardcli.sandbox import landlock, seccomp

        try:
            landlock.abi()
        except OSError as error:
            if error.errno == errno.EOPNOTSUPP:
                return (
                    f"Landlock is turned off; add it to the kernel's `lsm=` list, or {_ELSEWHERE}"
                )
            return (
                "this system does not offer Landlock; use Linux 5.13 or later, such as "
                "Ubuntu 22.04 in a virtual machine, and for a container Docker 23 or later"
            )
        try:
            seccomp.program(False)
        except OSError as error:
            return f"{error}; install libseccomp, as with `apt install libseccomp2`"
        if not os.path.exists(f"/proc/{os.getpid()}/status"):
            return "bots are measured through /proc, which is missing; mount it"
        return ""
    return f"it needs Linux; {_ELSEWHERE}"


def _trial(game: Game) -> str:
    """Start a built-in there, so that what else is wrong is not blamed on a user's bot."""
    (entry,) = with_names([parse_player("random", game)])
    restrictions = Restrictions.of(True, None)
    try:
        with closing(
            BotCache(BotSetup(game, 1, terminal.quote, here=(), restrictions=restrictions))
        ) as bots:
            fault = bots.admit(entry)
    except RunFailed as error:
        return str(error)
    if not fault:
        return ""
    last_words = fault.trace.rpartition("\n")[2] or fault.cause
    return f"a trial failed ({brief(last_words, 200)}); {_ELSEWHERE}"
