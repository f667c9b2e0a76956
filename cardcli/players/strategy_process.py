"""A strategy in a process of its own: our side of the pipes, then its side.

It is sent lines of JSON, or after a game's first view only the changes to it. It answers with
`=` and a move, or with JSON. Nothing that it sends is trusted further than that.
"""

import json
import os
import sys
from contextlib import suppress
from random import Random
from typing import IO, Any

from cardcli import games
from cardcli.engine import not_a_move
from cardcli.errors import Fault, Quit
from cardcli.house_rules import HouseRules
from cardcli.players.entry import Entry
from cardcli.players.process_bot import START_TIME, NoAnswer, ProcessBot
from cardcli.players.strategy import crash, load
from cardcli.process.child import Child
from cardcli.process.launcher import Module


class StrategyProcess(ProcessBot):
    """A strategy file or a built-in, in a process that knows only what its seat may know."""

    last_view: Any

    def launch(self) -> Child:
        return Child(self.launcher, Module(__name__, type(self.game).__module__), self.debug)

    def greet(self) -> None:
        try:
            self._exchange(json.dumps([self.game.name, vars(self.entry), self.debug]), START_TIME)
        except NoAnswer as fault:
            late = f"it took more than {START_TIME:g} s to load"
            cause = late if fault.kind == "timeout" else fault.cause
            raise Fault("crash", cause, fault.trace) from None

    def announce(self, seat: int, seats: int, rules: HouseRules, seed: str) -> None:
        self.rules, self.seed = rules, seed  # they go with the first view, to wake it only once

    def ask(self, view: Any) -> str:
        if self.has_answered:
            request = "+" + self.game.encode_changes(self.last_view, view)
        else:
            request = f'["{self.seed}",{json.dumps(vars(self.rules))},{self.game.encode(view)}]'
        self.last_view = view
        return self._exchange(request, self.limit)

    def _exchange(self, request: str, limit: float) -> str:
        assert self.child
        self.child.send(f"{request}\n".encode())
        try:
            line = self.read_line(float("inf") if self.debug else limit).decode(errors="replace")
        except KeyboardInterrupt as error:
            if self.debug:  # this is how to find an endless loop
                self.child.process.interrupt()
                with suppress(NoAnswer, ValueError):
                    error.add_note(json.loads(self.read_line(1))[2])
            raise
        if line.startswith("="):
            return line[1:]
        with suppress(ValueError, RecursionError):
            match json.loads(line):
                case str(text):
                    return text
                case ["crash", str(cause), _] if self.debug and "BdbQuit" in cause:
                    raise Quit
                case ["crash" | "illegal" as kind, str(cause), str(trace)]:
                    raise Fault(kind, cause, trace)
        raise NoAnswer("crash", "it wrote on a pipe that is cardcli's own")


def main(requests: IO[bytes], replies: IO[bytes]) -> None:
    name, fields, debug = json.loads(requests.readline() or sys.exit())
    game, entry, rng, pid = games.find(name), Entry(**fields), Random(0), os.getpid()
    if debug and sys.platform == "win32":
        sys.stdin = open("CONIN$")  # noqa: SIM115

    def reply(line: str) -> None:
        if os.getpid() != pid:  # the bot forked, and its copy of us came back
            os._exit(0)
        replies.write(f"{line}\n".encode(errors="replace"))

    try:
        choose = load(entry, game)
        reply("=")
        for line in requests:
            if line.startswith(b"+"):
                view: Any = game.decode_changes(view, line[1:-1].decode())  # noqa: F821
            else:
                seed, rules, first = json.loads(line)
                rng.seed(int(seed, 16))
                view = game.decode(first, game.rules(**rules))
            answer = choose(view, rng)
            if isinstance(answer, game.move):
                reply(f"={answer}")
            elif isinstance(answer, str):
                reply(json.dumps(answer))
            else:
                raise not_a_move(answer)
    except BaseException as error:
        fault = crash(error, entry)
        reply(json.dumps([fault.kind, fault.cause, fault.trace[-8000:]]))
        requests.read()  # until it is stopped
