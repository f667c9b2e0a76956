"""Who is on the server: their names, and the seats that are held for those who are away."""

import asyncio
import hmac
from collections.abc import Sequence

from cardcli.lobby.coach import Coach
from cardcli.lobby.commands import Commands
from cardcli.lobby.connection import Connection
from cardcli.lobby.guest import Guest
from cardcli.lobby.names import LONGEST_NAME, is_a_name, normalized
from cardcli.lobby.table import Table

HOLD_SECONDS = 60


class Guests:
    """Everyone who has given a name, connected or not."""

    def __init__(self, tables: Sequence[Table], reviews: Coach) -> None:
        self.tables = tables
        self.reviews = reviews
        self.commands: dict[Guest, Commands] = {}
        self.by_name: dict[str, Guest] = {}  # normalized
        self.holds: dict[Guest, asyncio.TimerHandle] = {}
        robots = [robot.name for table in tables for robot in table.config.robots]
        houses = [name for table in tables for name in table.house]
        self.reserved = set(map(normalized, [*robots, *houses, "server", "you", "your"]))

    def name_problem(self, name: str) -> str:
        if not is_a_name(name):
            return f"A name is one word of up to {LONGEST_NAME} letters, digits or - _ . '"
        look = normalized(name)
        if self.by_name.get(look) in self.holds:
            return (
                "That name is taken.\nIts seat is held. If it is yours, run `cardcli join` "
                "on the same computer as before,\nor send `rejoin TOKEN`."
            )
        return "That name is taken." if look in self.reserved or look in self.by_name else ""

    def with_token(self, token: str) -> Guest | None:
        holders = (guest for guest in self.commands if guest.token)
        return next(
            (g for g in holders if hmac.compare_digest(g.token.encode(), token.encode())), None
        )

    def add(self, name: str, connection: Connection) -> Guest:
        self.by_name[normalized(name)] = guest = Guest(name, connection, self.forget)
        self.commands[guest] = Commands(guest, self.tables, self.commands, self.reviews)
        return guest

    def remove(self, guest: Guest, how: str = "left") -> None:
        self.commands[guest].leave(how)
        self.forget(guest)

    def forget(self, guest: Guest) -> None:
        self._stop_holding(guest)
        guest.finish(None)
        del self.commands[guest], self.by_name[normalized(guest.name)]

    def hold(self, guest: Guest) -> None:
        """Their connection is lost."""
        table = self.commands[guest].table
        self._hold_on(guest)
        if table and table.has_part(guest):
            until = "until their time runs out" if self._is_timed(guest) else "for a minute"
            table.notices.tell(f"{guest.name} lost the connection. The seat is held {until}.")

    def _is_timed(self, guest: Guest) -> bool:
        table = self.commands[guest].table
        return bool(table and table.live and table.live.will_time(guest))

    def _hold_on(self, guest: Guest) -> None:
        def run_out() -> None:
            if self._is_timed(guest):
                self._hold_on(guest)
            else:
                self.remove(guest, "did not come back")

        self.holds[guest] = asyncio.get_running_loop().call_later(HOLD_SECONDS, run_out)

    def _stop_holding(self, guest: Guest) -> bool:
        if timer := self.holds.pop(guest, None):
            timer.cancel()
        return bool(timer)

    def rejoin(self, guest: Guest, connection: Connection) -> None:
        if guest.connection:
            guest.connection.drop("you have joined again on another connection")
        guest.connection = connection
        guest.address = connection.address
        connection.whole_lines = True
        commands = self.commands[guest]
        commands.show_again()
        if self._stop_holding(guest) and commands.table and commands.table.has_part(guest):
            commands.table.notices.tell(f"{guest.name} is back.", but=guest)

    def close(self) -> None:
        for timer in self.holds.values():
            timer.cancel()
