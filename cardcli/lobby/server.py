"""The server lets people in under a name, holds the seats of those who are away, and closes."""

import asyncio
import errno
import hmac
import ipaddress
import os
import signal
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from cardcli.engine.prompt import QUIT
from cardcli.errors import BadInput, Quit
from cardcli.lobby.adviser import Adviser
from cardcli.lobby.commands import Commands
from cardcli.lobby.config import TableConfig
from cardcli.lobby.connection import LONGEST_LINE, Connection, Dropped
from cardcli.lobby.guest import Guest
from cardcli.lobby.listings import list_entrance, list_tables
from cardcli.lobby.messages import Messages
from cardcli.lobby.protocol import (
    ASK_NAME,
    ASK_PASSWORD,
    CLOSING,
    GOODBYE,
    LONGEST_NAME,
    NO_SEAT,
    WELCOME,
    host_and_port,
    is_a_name,
    normalized,
)
from cardcli.lobby.table import Table
from cardcli.process.child import Launcher
from cardcli.system import limits, terminal

MOST_GUESTS = 1000
MOST_FROM_ONE_ADDRESS = 32  # other than loopback, which is where SSH tunnels come from
NAME_SECONDS = 30
HOLD_SECONDS = 60
_IN_USE = "the port is in use"


class PortInUse(BadInput):
    """Another program listens on the port that the server was given."""


class Server:
    """A Server accepts connections, asks each for a name, and holds the tables."""

    def __init__(
        self, configs: Sequence[TableConfig], seed: str, folder: Path | None, password: str
    ):
        self.password = password
        self.launcher = Launcher()
        self.hints = Adviser("hint")
        self.reviews = Adviser("review")  # apart, since a person who wants a hint is on the clock
        self.tables = [
            Table(number, config, seed, folder, self.launcher, self.hints)
            for number, config in enumerate(configs, 1)
        ]
        self.guests = Guests(self.tables, self.reviews)
        self.host_name = ""  # of a host who plays too, until they have come in
        self.log: Callable[[str], None] = terminal.say
        self.listener: asyncio.Server
        self.connections: list[Connection] = []
        self.nameless: list[Connection] = []  # the oldest first
        self.leaving: set[asyncio.Task[None]] = set()
        # Leave room for the robots' pipes, the records, and connections that are being refused.
        self.most_guests = min(MOST_GUESTS, limits.allow_open_files(4 * MOST_GUESTS) * 3 // 5)

    async def serve(self, host: str, port: int) -> None:
        """Serve until the task is cancelled, as Ctrl-C does, or the process is terminated."""
        addresses = await self.open(host, port)
        stop = asyncio.Event()
        loop = asyncio.get_running_loop()
        signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(stop.set))
        for address in addresses:
            terminal.say(f"listening on {host_and_port(*address)}")
        if not all(is_loopback(address) for address, _ in addresses):
            lock = "" if self.password else ", and there is no password (see --password)"
            terminal.warn(f"other machines can connect; lines are not encrypted{lock}")
        try:
            await stop.wait()
        finally:
            await self.close()

    async def open(self, host: str, port: int) -> list[tuple[str, int]]:
        """Begin to accept connections, and return the addresses at which they can come."""
        try:
            self.listener = await asyncio.start_server(
                self._attend, host, port, limit=LONGEST_LINE + 1, backlog=512
            )
        except (OSError, UnicodeError) as error:
            cause = _cause(error)
            kind = PortInUse if cause == _IN_USE else BadInput
            raise kind(
                f"cannot listen on {host_and_port(host, port)}: {cause}; "
                "choose another --port (0 picks a free one) or --host"
            ) from None
        return [each.getsockname()[:2] for each in self.listener.sockets]

    async def close(self) -> None:
        self.listener.close()
        self.launcher.close()  # so as not to wait for a robot that is thinking
        for table in self.tables:
            table.close()
        for part in self.guests, self.hints, self.reviews:
            part.close()
        for connection in self.connections:
            connection.drop(CLOSING)
        waiting = [each.task for each in self.connections if each.task]
        await asyncio.gather(*waiting, *self.leaving, return_exceptions=True)

    async def _attend(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """Look after one connection, from its first line to its last."""
        connection = Connection(reader, writer)
        guest = None
        reason = ""
        is_lost = False
        self.connections.append(connection)
        try:
            guest = await self._greet(connection)
            commands = self.guests.commands[guest]
            while True:
                commands.hear(await connection.line())
        except Quit:
            connection.send(f"{GOODBYE}.")
        except asyncio.CancelledError:
            reason = connection.reason or CLOSING
        except Dropped as dropped:
            reason = str(dropped)
        except OSError:
            is_lost = True
        finally:
            self.connections.remove(connection)
            is_replaced = guest and guest.connection is not connection
            if guest and not is_replaced and reason != CLOSING:
                guest.connection = None
                if is_lost and guest.token:
                    self.guests.hold(guest)
                else:
                    self.guests.remove(guest)
            if reason not in ("", CLOSING) and not is_replaced:
                self.log(f"Dropped {guest.name if guest else connection.address}: {reason}.")
            task = asyncio.create_task(connection.hang_up(reason))
            self.leaving.add(task)
            task.add_done_callback(self.leaving.discard)

    def _check_address(self, address: str, others: Sequence[Guest | Connection]) -> None:
        alike = sum(other.address == address for other in others)
        if alike >= MOST_FROM_ONE_ADDRESS and not is_loopback(address):
            raise Dropped(f"the limit is {MOST_FROM_ONE_ADDRESS} connections from one address")

    def _make_room(self, connection: Connection) -> None:
        """A guest with a token may need a second connection, so for now they are not counted."""
        counted = [guest for guest in self.guests.commands if not guest.token]
        self._check_address(connection.address, [*counted, *self.nameless])
        self.nameless.append(connection)
        spare = min(len(self.guests.commands) - len(counted), self.most_guests // 10 + 1)
        if len(self.guests.commands) + len(self.nameless) > self.most_guests + spare:
            # Silent connections must not keep people out, so the oldest of them makes way.
            next(each for each in self.nameless if each.reason is None).drop(self._full())

    def _full(self) -> str:
        return f"the server is full, at {self.most_guests:,} connections"

    async def _greet(self, connection: Connection) -> Guest:
        self._make_room(connection)
        try:
            async with asyncio.timeout(NAME_SECONDS):
                connection.send(ASK_NAME)
                line = await connection.line()
                if self.password:
                    await self._check_password(connection)
                guest = self._let_in(connection, line)
                while guest is None:
                    connection.send(ASK_NAME)
                    guest = self._let_in(connection, await connection.line())
                return guest
        except TimeoutError:
            raise Dropped(f"no name came within {NAME_SECONDS} s") from None
        finally:
            self.nameless.remove(connection)

    async def _check_password(self, connection: Connection) -> None:
        connection.send(ASK_PASSWORD)
        given = await connection.line()
        if not hmac.compare_digest(given.encode(), self.password.encode(errors="replace")):
            await asyncio.sleep(1)  # to slow guessing
            raise Dropped("wrong password")

    def _let_in(self, connection: Connection, line: str) -> Guest | None:
        """Let a guest in by the name or the token in a line, or say what is wrong with it."""
        everyone = self.guests.commands
        word, _, token = line.partition(" ")
        if line.lower() in QUIT:
            raise Quit
        if word.lower() == "rejoin" and token:
            guest = self.guests.with_token(token.strip())
            if guest is None:
                connection.send(NO_SEAT)
                return None
            others = [each for each in everyone if each is not guest]
            self._check_address(connection.address, others)
            connection.send(f"{WELCOME} back, {guest.name}.")
            self.guests.rejoin(guest, connection)
            return guest
        problem = self.guests.name_problem(line)
        if problem:
            connection.send(problem)
            return None
        self._check_address(connection.address, list(everyone))
        if len(everyone) >= self.most_guests:
            raise Dropped(self._full())
        connection.send(f"{WELCOME}, {line}. `help` lists what you can type.")
        if line == self.host_name:
            return self._seat_host(connection)
        connection.send(list_tables(self.tables))
        return self.guests.add(line, connection)

    def _seat_host(self, connection: Connection) -> Guest:
        """The first table waits, so that no clock runs while the host sends the invitation."""
        host = self.guests.add(self.host_name, connection)
        self.host_name = ""
        table = self.tables[0]
        if not table.bank and not table.live:
            table.is_waiting = True
        connection.send(f"You sit at table {table.number}. `tables` shows the others.")
        self.guests.commands[host].go_to(table, to_sit=True)
        return host


class Guests:
    """The guests are all who have given a name, whether they are connected or not."""

    def __init__(self, tables: Sequence[Table], reviews: Adviser) -> None:
        self.tables = tables
        self.reviews = reviews
        self.commands: dict[Guest, Commands] = {}
        self.by_name: dict[str, Guest] = {}  # normalized
        self.holds: dict[Guest, asyncio.TimerHandle] = {}
        self.entrance = Messages(self._at_the_entrance)
        robots = [robot.name for table in tables for robot in table.config.robots]
        houses = [name for table in tables for name in table.house]
        self.reserved = set(map(normalized, [*robots, *houses, "server", "you", "your"]))

    def _at_the_entrance(self) -> list[Guest]:
        """Return those who are at no table, or at one that is waiting for friends (T13)."""
        busy: set[Guest] = set()
        for table in self.tables:
            if not table.is_waiting:
                busy.update(table.everyone())
        return [guest for guest in self.commands if guest not in busy]

    def name_problem(self, name: str) -> str:
        if not is_a_name(name):
            return f"A name is one word of up to {LONGEST_NAME} letters, digits or - _ . '"
        look = normalized(name)
        if self.by_name.get(look) in self.holds:
            return (
                "That name is taken.\nIts seat is held. If it is yours, run `cardcli join` "
                "on the same computer as before,\nor send `rejoin TOKEN`."
            )
        if look in self.reserved or look in self.by_name:
            return "That name is taken."
        return ""

    def with_token(self, token: str) -> Guest | None:
        for guest in self.commands:
            if guest.token and hmac.compare_digest(guest.token.encode(), token.encode()):
                return guest
        return None

    def add(self, name: str, connection: Connection) -> Guest:
        guest = Guest(name, connection, self.forget)
        others = self._at_the_entrance()
        if others:
            guest.send(list_entrance(others))
            self.entrance.notify(f"{name} has arrived.")
        self.by_name[normalized(name)] = guest
        self.commands[guest] = Commands(
            guest, self.tables, self.commands, self.entrance, self.reviews
        )
        return guest

    def remove(self, guest: Guest, how: str = "left") -> None:
        self.commands[guest].leave(how)
        self.forget(guest)

    def forget(self, guest: Guest) -> None:
        self._stop_holding(guest)
        guest.set_last_game(None)
        del self.commands[guest], self.by_name[normalized(guest.name)]

    def hold(self, guest: Guest) -> None:
        """Hold the name and the seat of a guest whose connection is lost."""
        table = self.commands[guest].table
        self._start_holding(guest)
        if table and table.has_part(guest):
            until = "until their time runs out" if self._is_timed(guest) else "for a minute"
            table.messages.notify(f"{guest.name} lost the connection. The seat is held {until}.")

    def _is_timed(self, guest: Guest) -> bool:
        table = self.commands[guest].table
        return bool(table and table.live and table.live.will_time(guest))

    def _start_holding(self, guest: Guest) -> None:
        def run_out() -> None:
            if self._is_timed(guest):
                self._start_holding(guest)
            else:
                self.remove(guest, "did not come back")

        self.holds[guest] = asyncio.get_running_loop().call_later(HOLD_SECONDS, run_out)

    def _stop_holding(self, guest: Guest) -> bool:
        """Stop holding a guest's seat, and say whether it was held."""
        timer = self.holds.pop(guest, None)
        if timer:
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
        was_held = self._stop_holding(guest)
        table = commands.table
        if was_held and table and table.has_part(guest):
            table.messages.notify(f"{guest.name} is back.", but=guest)

    def close(self) -> None:
        self.entrance.close()
        for timer in self.holds.values():
            timer.cancel()


def _cause(error: OSError | UnicodeError) -> str:
    """Return the system's own words for an error, without asyncio's."""
    number = getattr(error, "errno", None) or 0
    if number in (errno.EADDRINUSE, 10048):
        return _IN_USE
    if 0 < number < 10_000:  # Windows numbers its socket errors from 10,000
        return os.strerror(number)
    return str(getattr(error, "strerror", error))


def is_loopback(address: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(address).is_loopback
    return False
