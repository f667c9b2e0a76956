"""A guest can ask for two lists: the tables with who is at each (T1), and what can be typed."""

from collections.abc import Sequence

from cardcli.engine.game import BankingGame
from cardcli.engine.house_rules import changed_rules
from cardcli.lobby.guest import Guest
from cardcli.lobby.table import Table
from cardcli.wording import printable

_MOST_NAMES = 20


def list_tables(tables: Sequence[Table]) -> str:
    return "\n".join(["Tables (`join N` to play or watch):", *map(describe, tables)])


def list_entrance(guests: Sequence[Guest]) -> str:
    return f"`say TEXT` talks to {', '.join(_some_names(guests))}."


def describe(table: Table) -> str:
    """Return the table's line in the list."""
    groups = [f"{what}: {', '.join(names)}" for what, names in _people(table).items() if names]
    return f"  {table.number}  {printable(_title(table))} - {'; '.join(groups) or 'empty'}"


def _title(table: Table) -> str:
    config = table.config
    game = table.game
    usual = type(game)()
    if isinstance(usual, BankingGame):
        usual = usual.one_round()
    parts = [config.name, game.name.title(), f"{config.setup.seats} seats"]
    parts += changed_rules(game.rules, usual.rules)
    if not config.hints:
        parts.append("no hints")
    return ", ".join(filter(None, parts))


def _people(table: Table) -> dict[str, list[str]]:
    """Return the names of those at a table, by what they are doing."""
    seating = table.seating
    croupiers = table.croupiers()
    robots = table.robots_playing[: seating.playing.count(None)]
    playing = [guest.name for guest in seating.playing if guest]
    playing += [f"{robot.name} (robot)" for robot in robots]
    waiting = "waiting for friends" if table.is_waiting else "next game"
    return {
        "bank": [" and then ".join(_some_names(croupiers))] if croupiers else [],
        "playing": playing,
        waiting: [guest.name for guest in seating.seated if guest not in seating.playing],
        "queue": _some_names(seating.queue),
        "watching": _some_names([guest for guest in seating.observers if guest not in croupiers]),
    }


def _some_names(guests: Sequence[Guest]) -> list[str]:
    names = [guest.name for guest in guests[:_MOST_NAMES]]
    if len(guests) > _MOST_NAMES:
        names.append(f"and {len(guests) - _MOST_NAMES} more")
    return names


def help_for(guest: Guest, table: Table | None) -> str:
    """Return what this guest can type just now, on one screen."""
    if table:
        lines = _how_to_move(table, guest)
        commands = _commands_at(table, guest)
    else:
        lines = []
        commands = {
            "join N": "go to table N, to play or to watch",
            "say TEXT": "talk to those who are at no table, or who wait for friends",
        }
    commands["tables, who"] = "the tables, and who is here"
    if guest.last_game:
        commands["review"] = "your costliest moves in your last game; `more` goes on"
    if not guest.token:
        commands["token"] = "keep your seat if the connection is lost; pause after games"
    commands["quit"] = "leave the server"
    lines += [f"  {words:14} {meaning}" for words, meaning in commands.items()]
    return "\n".join(lines)


def _how_to_move(table: Table, guest: Guest) -> list[str]:
    if table.bank and guest in table.croupiers():
        return [table.bank.game.how_to_bank()]
    if table.pause.is_on or guest not in table.seating.seated:
        return []
    not_here = ["leave", "accept,"]
    if not guest.at_terminal:
        not_here.append("Enter")
    return [line for line in table.game.typing_help.splitlines() if line.split()[0] not in not_here]


def _commands_at(table: Table, guest: Guest) -> dict[str, str]:
    plays = table.live and guest in table.live.seats
    has_a_say = guest in table.seating.seated and not table.bank
    sits = guest in table.seating.sitters
    commands = [
        ("Enter, ready", "go on to the next game", guest in table.pause.unready),
        ("history", "the moves of your last game", guest.last_game and not table.live),
        ("rules", "how to play", True),
        ("moves", "your choices; `more` goes on when there are many", plays),
        ("hint", "advice on this move; other players are told", plays and table.config.hints),
        ("look, history", "the table again, and the game so far", table.live),
        ("seen", "the cards that you have not seen yet", table.live and not table.bank),
        ("level WORD", f"the robots' level: {', '.join(table.game.levels)}", has_a_say),
        ("wait, deal", "stop until your friends have come, and start again", has_a_say),
        ("bank", "give the bank up" if guest is table.holder else "hold the bank", table.bank),
        ("watch", "give your seat up, and watch", sits),
        ("sit", "ask for a seat", not sits),
        ("say TEXT", "talk to everyone at this table", True),
        ("leave", "leave the table", True),
    ]
    return {words: meaning for words, meaning, works in commands if works}
