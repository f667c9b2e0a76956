"""The list of tables, and who is at each (T1)."""

from collections.abc import Sequence

from cardcli.engine.game import BankingGame
from cardcli.engine.house_rules import spelled
from cardcli.lobby.guest import Guest
from cardcli.lobby.table import Table
from cardcli.wording import printable

_MOST_NAMES = 20


def listing(tables: Sequence[Table]) -> str:
    return "\n".join(["Tables (`join N` to play or watch):", *map(about, tables)])


def about(table: Table) -> str:
    config = table.config
    seating = table.seating
    game = table.game
    usual = type(game)()
    rules = (usual.one_round() if isinstance(usual, BankingGame) else usual).rules
    changed = [f"{key}={spelled(own)}" for key, own in game.rules.items() if own != rules[key]]
    parts = [config.name, game.name.title(), f"{config.setup.seats} seats", *changed]
    parts += [] if config.hints else ["no hints"]
    title = ", ".join(filter(None, parts))
    croupiers = table.croupiers()
    robots = table.robots_playing[: seating.playing.count(None)]
    groups = {
        "bank": [" and then ".join(_some(croupiers))] if croupiers else [],
        "playing": [guest.name for guest in seating.playing if guest]
        + [f"{r.name} (robot)" for r in robots],
        "waiting for friends" if table.is_waiting else "next game": [
            guest.name for guest in seating.seated if guest not in seating.playing
        ],
        "queue": _some(seating.queue),
        "watching": _some([guest for guest in seating.observers if guest not in croupiers]),
    }
    who = "; ".join(f"{what}: {', '.join(names)}" for what, names in groups.items() if names)
    return f"  {table.number}  {printable(title)} - {who or 'empty'}"


def _some(guests: Sequence[Guest]) -> list[str]:
    names = [guest.name for guest in guests[:_MOST_NAMES]]
    return [*names, f"and {len(guests) - len(names)} more"] if len(guests) > len(names) else names
