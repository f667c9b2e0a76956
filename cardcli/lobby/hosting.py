"""A host who plays too has the server in a thread of their own client, so both end together."""

import asyncio
import atexit
import socket
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from cardcli.errors import BadInput, InputEnded, Quit
from cardcli.lobby.client import Client, is_quit
from cardcli.lobby.protocol import ASK_NAME, HOST, PORT, host_and_port
from cardcli.lobby.server import PortInUse, Server, is_loopback
from cardcli.system import signals, terminal
from cardcli.system.line_input import ask
from cardcli.wording import counted

_EVERYWHERE = {"0.0.0.0": HOST, "::": "::1"}  # each with the address at which the host gets in


def serve_and_join(server: Server, host: str, port: int | None, name: str | None) -> None:
    """Serve until the host and all the guests have left. Without a `port`, any free one will do."""
    try:
        name = _host_name(server, name)
    except Quit:
        return
    server.host_name = name
    with _serving(server, host, port) as addresses:
        terminal.show(f"\n{invitation(addresses, bool(server.password))}\n", signs=False)
        own, port = addresses[0]
        client = Client(_EVERYWHERE.get(own, own), port, server.password)
        _visit(server, client, name)


@contextmanager
def _serving(server: Server, host: str, port: int | None) -> Iterator[list[tuple[str, int]]]:
    """Serve in another thread while the block runs, and yield the server's addresses."""

    async def close_when_over() -> None:
        await is_over.wait()
        await server.close()

    def close() -> None:
        loop.call_soon_threadsafe(is_over.set)
        signals.result_of(closed)

    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    opened = asyncio.run_coroutine_threadsafe(_open(server, host, port), loop)
    addresses = signals.result_of(opened)
    is_over = asyncio.Event()
    closed = asyncio.run_coroutine_threadsafe(close_when_over(), loop)
    # A closed terminal first ends the input. Its signal comes later, and may cut `close` short.
    atexit.register(close)
    try:
        yield addresses
    finally:
        close()


def _host_name(server: Server, given: str | None) -> str:
    """Ask before connecting, since the server gives only a short time for a name."""
    while True:
        try:
            name = given or ask(f"{ASK_NAME} ").strip()
        except InputEnded:
            raise BadInput("the lobby needs your name; give --name") from None
        if is_quit(name):
            raise Quit
        problem = server.guests.name_problem(name)
        if not problem:
            return name
        terminal.show(problem)
        given = None


async def _open(server: Server, host: str, port: int | None) -> list[tuple[str, int]]:
    if port is not None:
        return await server.open(host, port)
    try:
        return await server.open(host, PORT)
    except PortInUse:
        terminal.show(f"Port {PORT} is in use, so this lobby has another.")
        return await server.open(host, 0)


def invitation(addresses: Sequence[tuple[str, int]], has_password: bool) -> str:
    """Return the command that a friend types, and who can reach the lobby with it."""
    host, port = addresses[0]
    if all(is_loopback(each) for each, _ in addresses):
        reach = (
            "Only people on this computer can reach it. For friends on your network, use:\n"
            "  cardcli serve --join --host 0.0.0.0 --password"
        )
    else:
        reach = "Anyone who can reach this computer can come in"
        reach += ", if they have the password." if has_password else ": there is no --password."
        reach += " Lines are not encrypted."
    if host in _EVERYWHERE:
        host = socket.gethostname()
        reach += f" If `{host}` is not found, give this computer's IP address in its place."
    command = terminal.command("join", host_and_port(host, port))
    return f"The lobby is open. Your friends type:\n  {command}\n{reach}"


def _visit(server: Server, client: Client, name: str) -> None:
    """Play, and then go on serving for the friends who are still here."""
    server.log = lambda line: client.show(line)  # which changes once there is a prompt
    try:
        client.visit(name)
    except KeyboardInterrupt:
        if not _count_others(server, name):
            raise
    finally:
        server.log = terminal.say
    others = _count_others(server, name)
    if others:
        terminal.show(
            f"The lobby stays open for {counted(others, 'guest')}, until they leave. "
            "Ctrl-C closes it now."
        )
        while server.guests.commands:
            time.sleep(0.2)


def _count_others(server: Server, name: str) -> int:
    guests = list(server.guests.commands)  # a copy, since the server's thread may change them
    return sum(guest.name != name for guest in guests)
