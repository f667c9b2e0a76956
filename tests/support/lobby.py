"""A real server, its visitors, and a line between them that can fail."""

import re
import signal
import socket
import sys
import threading
from contextlib import closing, suppress
from pathlib import Path

import pytest

from cardcli.cards import PACK
from tests.support import PATIENCE, SHORT_LIMIT, Terminal, record_lines, started, until, write


def with_constants(constants):
    """The command, with limits and waits that are small enough to test."""
    lines = [
        f"import cardcli.lobby.{name.split('.')[0]}; cardcli.lobby.{name} = {value}"
        for name, value in constants.items()
    ]
    run = "import runpy; runpy.run_module('cardcli', run_name='__main__')"
    return [sys.executable, "-c", "\n".join([*lines, run])]


class Visitor:
    def __init__(self, port, *lines):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=PATIENCE)
        self.file, self.heard = self.socket.makefile("rb"), []
        self.send(*lines)

    def send(self, *lines):
        self.socket.sendall("".join(f"{line}\r\n" for line in lines).encode())

    def expect(self, pattern):
        while data := self.file.readline():
            self.heard.append(data.decode().rstrip("\n"))
            if found := re.search(pattern, self.heard[-1]):
                return found
        raise AssertionError(f"no {pattern!r} in {self.heard[-12:]}")

    def ask(self, line, pattern):
        self.send(line)
        return self.expect(pattern)

    def move(self):
        hand = self.expect(r"^Your move \[(\w+)")
        self.send("#1" if self.heard[-2].startswith(("  #", "  and")) else f"drop {hand[1]}")

    @property
    def token(self):
        return re.search(r"(?m)^Your token: (.*)", "\n".join(self.heard))[1]

    def so_far(self):
        """All that has been sent, up to now."""
        self.ask("ping", "^@pong")
        return "\n".join(self.heard)

    def close(self):
        self.file.close()
        self.socket.close()


class Lobby:
    def __init__(self, *words, constants=()):
        serve = "serve", "--port", 0, "--seed", "top-secret", *words
        self.process = started(*serve, command=with_constants(dict(constants)), stdout=None)
        self.port = int(
            re.fullmatch(r"listening on 127.0.0.1:(\d+)\n", self.process.stderr.readline())[1]
        )
        self.visitors = []

    def connect(self, *lines):
        self.visitors.append(Visitor(self.port, *lines))
        return self.visitors[-1]

    def seat(self, name, table, answer="yes", first=()):
        visitor = self.connect(name, *first, f"join {table}", answer)
        visitor.expect(r"^(Game|Round) \d+: |You have a seat|in the queue|You are watching")
        return visitor

    def close(self):
        self.process.send_signal(signal.SIGINT)
        for visitor in self.visitors:
            visitor.close()
        try:
            said = self.process.communicate(timeout=PATIENCE)[1]
        finally:
            self.process.kill()
        assert self.process.returncode == 130
        assert "Traceback" not in said, said


class Proxy:
    """Each connection fails as `fate()` says: after how many bytes, and whether it freezes."""

    def __init__(self, port, fate=lambda: (1 << 60, False)):
        self.server, self.fate = port, fate
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        self.lines = []
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        with suppress(OSError):
            while True:
                ends = (
                    self.listener.accept()[0],
                    socket.create_connection(("127.0.0.1", self.server)),
                )
                self.lines.append(Line(ends, *self.fate()))

    def close(self):
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()
        for line in self.lines:
            line.cut()
            for end in line.ends:
                end.close()


class Line:
    def __init__(self, ends, left, freezes):
        self.ends, self.left, self.freezes = ends, left, freezes
        for source, sink in ends, ends[::-1]:
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            threading.Thread(target=self.carry, args=(source, sink), daemon=True).start()

    def carry(self, source, sink):
        with suppress(OSError):
            while self.left > 0 and (data := source.recv(1 << 16)):
                part = data[: max(self.left, 0)]
                self.left -= len(data)
                sink.sendall(part)
        if not self.freezes:
            self.cut()

    def freeze(self):
        self.left, self.freezes = 0, True

    def cut(self):
        for end in self.ends:
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)


@pytest.fixture
def serve():
    """Return a function that starts a Lobby, which is closed after the test."""
    lobbies = []

    def start(*words, **more):
        lobbies.append(Lobby(*words, **more))
        return lobbies[-1]

    yield start
    for lobby in lobbies:
        lobby.close()


@pytest.fixture
def lobby(serve):
    return serve("--robot", "greedy", "--record", "games")


TOKEN = ["token"]


def play_a_game(lobby, *names, first=TOKEN):
    guests = [lobby.seat(name, 2, first=first) for name in names]
    if len(names) > 1:
        guests[0].expect(f"Game 1: {', '.join(names)}.")
    for _ in range(24):
        for guest in guests:
            guest.move()
    for guest in guests:
        guest.expect("^Totals")
    return guests


def recorded_games(path, count):
    until(lambda: path.exists() and path.read_bytes().count(b"\n") > count)
    return record_lines(path)[1:]


def schtoss_table(**rules):
    write("one.deck", " ".join(map(str, PACK)))  # cut at 3, an ace is beaten and a two wins
    tables = write("t.yaml", f"- {{game: schtoss, deck: one.deck, rules: {rules}}}")
    return closing(Lobby("--tables", tables, "--record", "games"))


def joining(port, *words):
    command = with_constants({"client._PING_SECONDS": 0.2, "client._MOST_SILENCE": 2 * SHORT_LIMIT})
    return Terminal([*command, "join", port, *words], {"NO_COLOR": "1"})


def saved_tokens():
    return list(Path("home/tokens").glob("*"))
