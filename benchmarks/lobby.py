"""A full lobby against a bare echo server, on Linux and loopback: python -m benchmarks.lobby"""

import asyncio
import json
import re
import signal
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from random import random
from statistics import quantiles
from time import perf_counter

from cardcli.system import limits

TABLES, SEATS, SECONDS = 125, 4, 40
ECHO = """
import asyncio, sys
async def echo(reader, writer):
    try:
        while line := await reader.readline():
            writer.write(line); await writer.drain(); await asyncio.sleep(0)
    except OSError: pass
async def main():
    server = await asyncio.start_server(echo, "127.0.0.1", 0, backlog=512)
    print("listening on", "%s:%d" % server.sockets[0].getsockname(), file=sys.stderr, flush=True)
    await server.serve_forever()
asyncio.run(main())
"""


class Load:
    def __init__(self):
        self.delays, self.games, self.pause = [], 0, 1 / SEATS  # so each client moves once a second
        self.dropping, self.rejoins = False, 0

    async def start(self, *words):
        self.server = await asyncio.create_subprocess_exec(
            sys.executable, *words, stderr=asyncio.subprocess.PIPE
        )
        self.port = int((await self.server.stderr.readline()).rpartition(b":")[2])

    def memory(self):
        return (
            int(
                re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{self.server.pid}/status").read_text())[1]
            )
            / 1024
        )

    async def player(self, number):
        """Every tenth one drops its connection at one move in five, once `dropping` is set."""
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        name, sent, last, token = f"p{number} ".encode(), None, b"", b""
        writer.write(b"%s\ntoken\njoin %d\nyes\n" % (name, number // SEATS + 1))
        while line := await reader.readline():
            if (
                line.startswith(b"Your move")
                and self.dropping
                and number % 10 == 0
                and random() < 0.2
            ):
                writer.transport.abort()
                await asyncio.sleep(self.pause)
                reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
                writer.write(b"rejoin " + token)
                self.rejoins += 1
            elif line.startswith(b"Your move"):
                await asyncio.sleep(self.pause)
                drop = b"drop " + line.partition(b"[")[2].replace(b"]", b" ").split()[0]
                writer.write((b"#1" if last.startswith(b"  #") else drop) + b"\n")
                sent = perf_counter()
            elif sent and line.startswith((name + b"took", name + b"dropped")):
                self.delays.append(perf_counter() - sent)
                sent = None
            elif line.startswith(b"Your token"):
                token = line.rpartition(b" ")[2]
            elif line.startswith(b"Press Enter"):
                writer.write(b"ready\n")
            self.games += line.startswith(b"Totals") / SEATS
            last = line

    async def echoed(self, number):
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        await asyncio.sleep(number / (TABLES * SEATS))
        while True:
            sent = perf_counter()
            writer.write(b"7H 3C 4D\n")
            await reader.readline()
            self.delays.append(perf_counter() - sent)
            await asyncio.sleep(1)

    async def nuisance(self, name, lines, reads):
        """It comes back whenever it is dropped."""
        while True:
            with suppress(OSError):
                reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
                writer.write(b"%s\njoin 1\nno\n" % name)
                reading = asyncio.create_task(discard(reader)) if reads else None
                while not (reading and reading.done()):
                    writer.write(lines)
                    await writer.drain()
                    await asyncio.sleep(0.05)
            await asyncio.sleep(0.6)

    async def worst_delays(self, client):
        nuisances = (
            self.nuisance(b"Flood", b"say spam\n" * 200, True),
            self.nuisance(b"Deaf", b"rules\n" * 2, False),
        )
        self.tasks = list(map(asyncio.create_task, nuisances))
        for number in range(TABLES * SEATS):
            self.tasks.append(asyncio.create_task(client(number)))
            await asyncio.sleep(0.002)
        await asyncio.sleep(15)  # until the tables have grown from two to four
        return await self.measure()

    async def measure(self):
        self.delays.clear()
        await asyncio.sleep(SECONDS)
        return quantiles(self.delays, n=100)[98] * 1000, len(self.delays) / SECONDS

    async def stop(self):
        for task in self.tasks:
            task.cancel()
        self.server.send_signal(signal.SIGTERM)
        await self.server.communicate()


async def discard(reader):
    with suppress(OSError):
        while await reader.read(1 << 16):
            pass


async def main(tables):
    echo, lobby = Load(), Load()
    await echo.start("-c", ECHO)
    bare, _ = await echo.worst_delays(echo.echoed)
    await echo.stop()
    await lobby.start("-m", "cardcli", "serve", "--port", "0", "--tables", tables)
    ours, rate = await lobby.worst_delays(lobby.player)
    print(
        f"99th percentile: {ours:.1f} ms at {rate:.0f} moves a second, {ours / bare:.1f} x the echo's {bare:.1f} ms"
    )
    lobby.dropping = True
    ours, rate = await lobby.measure()
    print(
        f"with {lobby.rejoins} rejoins: {ours:.1f} ms at {rate:.0f} a second, {ours / bare:.1f} x"
    )
    lobby.pause = 0
    for goal in 1000, 2000:
        async with asyncio.timeout(300):
            while lobby.games < goal:
                await asyncio.sleep(0.1)
        print(f"after {goal:,} games: {lobby.memory():.1f} MB")
    await lobby.stop()


if __name__ == "__main__":
    limits.allow_open_files(4000)
    with tempfile.NamedTemporaryFile("w", suffix=".yaml") as file:
        json.dump([{"game": "koltsina", "seats": SEATS, "robot": "greedy"}] * TABLES, file)
        file.flush()
        asyncio.run(main(file.name))
