"""What `play` says before the first game."""

from collections.abc import Mapping

from cardcli.engine.game import BankingGame
from cardcli.entries.entry import BUILT_IN, HUMAN
from cardcli.match.schedule import Match
from cardcli.wording import listed


def opening(match: Match, labels: Mapping[str, str]) -> str:
    """Three lines for a newcomer. A fourth tells of any house rules that were changed."""
    game = match.game
    people = [entry.name for entry in match.everyone if entry.kind == HUMAN]
    robots = [entry for entry in match.everyone if entry.kind != HUMAN]
    names = [labels.get(robot.name, robot.name) for robot in robots]
    stems = {robot.stem if robot.kind == BUILT_IN else "" for robot in robots}
    level = next((f"level {name}" for name, stem in game.levels.items() if stems == {stem}), "")
    about = f" ({level or robots[-1].stem})" if labels or (level and people) else ""
    who = listed([*people, *names])
    lines = [f"{game.name.title()}: {who}{about}." + " Try `help` or `hint`." * bool(people)]
    if isinstance(game, BankingGame) and match.croupier and match.croupier.kind == HUMAN:
        lines.append(game.how_to_bank())
    if any(entry.kind == HUMAN for entry in match.entries):
        lines.append(game.how_to_play(short=True))
    if game.rules != type(game)().rules:
        lines.append(f"House rules: {game.rules}.")
    return "\n".join(lines)
