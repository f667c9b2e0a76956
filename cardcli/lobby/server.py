"""The listening socket: who is let in, under what name, and closing down."""

import asyncio
import errno
import hmac
import ipaddress
import os
import signal
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from cardcli.errors import BadInput, Quit
from cardcli.lobby.commands import Commands, listing
from cardcli.lobby.config import TableConfig
from cardcli.lobby.guest import LONGEST_LINE, Dropped, Guest
from cardcli.lobby.names import LONGEST_NAME, is_a_name, normalized
from cardcli.lobby.protocol import ASK_NAME, ASK_PASSWORD, CLOSING, WELCOME, host_and_port
from cardcli.lobby.robots import Hints
from cardcli.lobby.table import Table
from cardcli.process.child import Launcher
from cardcli.system import limits, terminal

MOST_GUESTS = 1000
MOST_FROM_ONE_ADDRESS = 32  # other than loopback, which is where SSH tunnels come from
NAME_SECONDS = 30


class Server:
    """Accepts connections, asks each for a name, and holds the tables."""

    def __init__(
        self, configs: Sequence[TableConfig], seed: str, folder: Path | None, password: str
    ):
        self.password = password
        self.hints = Hints(Launcher())
        self.tables = [
            Table(n, config, seed, folder, self.hints) for n, config in enumerate(configs, 1)
        ]
        self.guests: list[Guest] = []
        self.leaving: set[asyncio.Task[None]] = set()
        # Leave room for the robots' pipes, the records, and connections that are being refused.
        self.most_guests = min(MOST_GUESTS, limits.allow_open_files(4 * MOST_GUESTS) * 3 // 5)
        robots = [robot.name for config in configs for robot in config.robots]
        houses = [name for table in self.tables for name in table.house]
        self.reserved = set(map(normalized, [*robots, *houses, "server", "you", "your"]))

    async def serve(self, host: str, port: int) -> None:
        """Until it is cancelled, as Ctrl-C does, or terminated."""
        try:
            server = await asyncio.start_server(
                self._attend, host, port, limit=LONGEST_LINE + 1, backlog=512
            )
        except (OSError, UnicodeError) as error:
            raise BadInput(
                f"cannot listen on {host_and_port(host, port)}: {_cause(error)}; "
                "choose another --port (0 picks a free one) or --host"
            ) from None
        addresses = [each.getsockname()[:2] for each in server.sockets]
        stop = asyncio.Event()
        loop = asyncio.get_running_loop()
        signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(stop.set))
        for address in addresses:
            terminal.say(f"listening on {host_and_port(*address)}")
        if not all(_is_loopback(address) for address, _ in addresses):
            lock = "" if self.password else ", and there is no password (see --password)"
            terminal.warn(f"other machines can connect; lines are not encrypted{lock}")
        try:
            await stop.wait()
        finally:
            server.close()
            self.hints.launcher.close()  # so as not to wait for a robot that is thinking
            for table in self.tables:
                table.close()
            self.hints.close()
            for guest in self.guests:
                guest.drop(CLOSING)
            waiting = [guest.task for guest in self.guests if guest.task]
            await asyncio.gather(*waiting, *self.leaving, return_exceptions=True)

    async def _attend(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        guest = Guest(reader, writer)
        commands = Commands(guest, self.tables, self.guests)
        reason = ""
        self.guests.append(guest)
        try:
            self._check_room(guest)
            await self._greet(guest)
            while True:
                commands.hear(await guest.line())
        except Quit:
            guest.send("Goodbye.")
        except asyncio.CancelledError:
            reason = guest.reason or CLOSING
        except Dropped as dropped:
            reason = str(dropped)
        except OSError:
            pass
        finally:
            self.guests.remove(guest)
            if reason != CLOSING:
                commands.leave()
            if reason not in ("", CLOSING):
                terminal.say(f"Dropped {guest.name or guest.address}: {reason}.")
            self.leaving.add(task := asyncio.create_task(guest.hang_up(reason)))
            task.add_done_callback(self.leaving.discard)

    def _check_room(self, guest: Guest) -> None:
        alike = sum(other.address == guest.address for other in self.guests)
        if alike > MOST_FROM_ONE_ADDRESS and not _is_loopback(guest.address):
            raise Dropped(f"the limit is {MOST_FROM_ONE_ADDRESS} connections from one address")
        if len(self.guests) > self.most_guests:
            # Silent connections must not keep people out, so the oldest of them makes way.
            nameless = next(each for each in self.guests if not each.name and each.reason is None)
            nameless.drop(f"the server is full, at {self.most_guests:,} connections")

    async def _greet(self, guest: Guest) -> None:
        try:
            async with asyncio.timeout(NAME_SECONDS):
                guest.send(ASK_NAME)
                name = await guest.line()
                if self.password:
                    await self._check_password(guest)
                while problem := self._name_problem(name):
                    guest.send(f"{problem}\n{ASK_NAME}")
                    name = await guest.line()
        except TimeoutError:
            raise Dropped(f"no name came within {NAME_SECONDS} s") from None
        guest.name = name
        guest.normalized_name = normalized(name)
        guest.send(f"{WELCOME}, {name}. `help` lists what you can type.\n{listing(self.tables)}")

    async def _check_password(self, guest: Guest) -> None:
        guest.send(ASK_PASSWORD)
        given = await guest.line()
        if not hmac.compare_digest(given.encode(), self.password.encode(errors="replace")):
            await asyncio.sleep(1)  # to slow guessing
            raise Dropped("wrong password")

    def _name_problem(self, name: str) -> str:
        if name.lower() in ("quit", "exit"):
            raise Quit
        if not is_a_name(name):
            return f"A name is one word of up to {LONGEST_NAME} letters, digits or - _ . '"
        look = normalized(name)
        taken = look in self.reserved or any(look == each.normalized_name for each in self.guests)
        return "That name is taken." if taken else ""


def _cause(error: OSError | UnicodeError) -> str:
    """The system's own words, without asyncio's. Windows numbers its socket errors from 10,000."""
    number = getattr(error, "errno", None) or 0
    if number in (errno.EADDRINUSE, 10048):
        return "the port is in use"
    return os.strerror(number) if 0 < number < 10_000 else str(getattr(error, "strerror", error))


def _is_loopback(address: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(address).is_loopback
    return False
