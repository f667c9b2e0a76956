"""What a guest can type once they are in: the list of tables, joining, and chat."""

from collections.abc import Sequence

from cardcli.engine.game import BankingGame, Display
from cardcli.engine.house_rules import spelled
from cardcli.errors import Quit
from cardcli.lobby.guest import Guest
from cardcli.lobby.table import Table
from cardcli.wording import printable

_MOST_NAMES = 20
HELP = """\
  tables     the tables, and who is at them
  join N     go to table N, to play or to watch
  sit, watch change your mind about playing
  wait       stop the game until your friends have come
  deal       start again with the friends who have come
  say TEXT   talk to everyone at your table
  who        who is here
  leave      leave the table
  quit       leave the server"""


def listing(tables: Sequence[Table]) -> str:
    return "\n".join(["Tables (`join N` to play or watch):", *map(_about, tables)])


def _about(table: Table) -> str:
    config = table.config
    seating = table.seating
    game = table.game
    usual = type(game)()
    rules = (usual.one_round() if isinstance(usual, BankingGame) else usual).rules
    changed = [f"{key}={spelled(own)}" for key, own in game.rules.items() if own != rules[key]]
    parts = [config.name, game.name.title(), f"{config.setup.seats} seats", *changed]
    title = ", ".join(filter(None, parts))
    robots = config.robots[: seating.playing.count(None)]
    groups = {
        "playing": [guest.name for guest in seating.playing if guest]
        + [f"{r.name} (robot)" for r in robots],
        "waiting for friends" if table.is_waiting else "next game": [
            guest.name for guest in seating.seated if guest not in seating.playing
        ],
        "queue": _some(seating.queue),
        "watching": _some(seating.observers),
    }
    who = "; ".join(f"{what}: {', '.join(names)}" for what, names in groups.items() if names)
    return f"  {table.number}  {printable(title)} - {who or 'empty'}"


def _some(guests: Sequence[Guest]) -> list[str]:
    names = [guest.name for guest in guests[:_MOST_NAMES]]
    return [*names, f"and {len(guests) - len(names)} more"] if len(guests) > len(names) else names


class Commands:
    """Answers the lines that one guest types."""

    def __init__(self, guest: Guest, tables: Sequence[Table], guests: Sequence[Guest]) -> None:
        self.guest = guest
        self.tables = tables
        self.guests = guests
        self._table: Table | None = None
        self.asked: Table | None = None  # whether to sit there (T2)

    @property
    def table(self) -> Table | None:
        """A table can also send a guest away, when their time runs out."""
        return self._table if self._table and self.guest in self._table.seating.everyone else None

    def hear(self, line: str) -> None:
        guest = self.guest
        table = self.table
        word, _, rest = " ".join(line.split()).partition(" ")
        word = word.lower()
        if word in ("quit", "exit"):
            raise Quit
        if word == "tables":
            guest.send(listing(self.tables))
        elif word == "width" and rest.isdecimal():
            guest.width = max(min(int(rest) - 2, Display.width), 30)
        elif word == "who":
            here = ", ".join(each.name for each in self.guests if each.name)
            guest.send(_about(table) if table else f"On this server: {here}.")
        elif word == "join":
            self._join(rest)
        elif word in ("help", "?"):
            guest.send(HELP)
            if table and table.live:
                table.live.hear(guest, word)
        elif self.asked:
            self._answer(self.asked, word)
        elif table is None:
            guest.send("You are at no table. Type `join N`, or `tables` or `help`.")
        elif word == "say":
            self._say(table, rest)
        elif word == "leave":
            self.leave()
            guest.send(f"You left table {table.number}.\n{listing(self.tables)}")
        elif word in ("sit", "watch"):
            self._change_mind(table, word == "sit")
        elif word in ("wait", "deal"):
            if guest.within_chat_limit():
                table.vote(guest, word)
        elif table.live:
            table.live.hear(guest, line)
        elif table.is_waiting:
            guest.send("This table is waiting for friends. `deal` starts the game.")
        else:
            guest.send("No game is being played here. `sit` starts one.")

    def _join(self, number: str) -> None:
        known = number.isdecimal() and 1 <= int(number) <= len(self.tables)
        if not known:
            self.guest.send(f"Type `join` and a table's number, from 1 to {len(self.tables)}.")
        elif self.table:
            self.guest.send(f"You are at table {self.table.number}; `leave` it first.")
        else:
            self.asked = table = self.tables[int(number) - 1]
            self.guest.send(f"{_about(table)}\nDo you want to sit and play? (yes or no)")

    def _answer(self, table: Table, word: str) -> None:
        if word == "leave":
            self.asked = None
            self.guest.send(listing(self.tables))
        elif word not in ("yes", "y", "sit", "no", "n", "watch"):
            self.guest.send("Answer `yes` to sit and play, or `no` to watch.")
        elif self.guest.within_chat_limit():
            self._table = table
            self.asked = None
            self.guest.send(
                f"{table.game.how_to_play(short=True)}\nType `rules` or `help` at any time."
            )
            (table.sit if word in ("yes", "y", "sit") else table.watch)(self.guest)

    def _change_mind(self, table: Table, to_sit: bool) -> None:
        if to_sit == (self.guest in table.seating.sitters):
            self.guest.send(
                "You have already " + ("asked for a seat." if to_sit else "chosen to watch.")
            )
        elif self.guest.within_chat_limit():
            if to_sit:
                table.sit(self.guest)
            else:
                table.leave(self.guest, "stood up")
                table.watch(self.guest)

    def _say(self, table: Table, text: str) -> None:
        if not text:
            self.guest.send("Type `say` and then your words.")
        elif self.guest.within_chat_limit():
            table.say(self.guest, text)

    def leave(self) -> None:
        if self.table:
            self.table.leave(self.guest, "left")
