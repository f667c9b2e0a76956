"""Before any bot starts: whether `sandbox` and `memory` can be kept, here and for these bots."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from cardcli.engine.game import Game
from cardcli.entries.entry import FUNCTION, Entry
from cardcli.errors import BadInput
from cardcli.match.schedule import Match
from cardcli.settings.keys import Settings
from cardcli.settings.restrictions import ELSEWHERE, Restrictions
from cardcli.system import terminal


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
    if settings.sandbox is None and any(entry.root and not entry.problem for entry in entries):
        terminal.warn(
            "bots in folders can do all that you can; add --sandbox, or set `sandbox: false`"
        )
    if settings.sandbox and sys.platform == "linux":
        from cardcli.sandbox import access  # late: most runs have no use for it

        if any(entry.kind == FUNCTION for entry in entries):
            raise BadInput("a function as a player cannot be in the sandbox; use a strategy file")
        entries = access.checked(entries, settings, game)
    require_system(settings.restrictions, entries, game)
    return list(entries)


def require_system(restrictions: Restrictions, entries: Sequence[Entry], game: Game) -> None:
    """Raise BadInput unless this machine can keep these restrictions for these entries."""
    if sys.platform == "linux":
        if restrictions.sandbox:
            from cardcli.sandbox import trial

            trial.prove(entries, game)
    elif restrictions.sandbox:
        raise BadInput(f"the sandbox cannot be used here: it needs Linux; {ELSEWHERE}")
    elif restrictions.memory:
        raise BadInput(f"only Linux can limit a bot's memory; drop `memory`, or {ELSEWHERE}")
