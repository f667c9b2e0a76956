"""A strategy in a process of its own: our side of the pipes, then its side.

It is sent its entry, then a game's first view as JSON, and after that `+` and the changes. It
answers with `=` and a move, or with JSON. Nothing that it sends is trusted further than that.
"""

import json
import math
import os
import pickle
import sys
from bdb import BdbQuit
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from random import Random
from time import monotonic
from typing import IO

from cardcli.engine.game import State, View
from cardcli.engine.referee import not_a_move
from cardcli.errors import Fault, Quit
from cardcli.players.process_bot import SLICE, START_TIME, NoAnswer, ProcessBot
from cardcli.players.strategy import crash, load
from cardcli.process.child import Child
from cardcli.process.commands import Module
from cardcli.wording import brief


class StrategyProcess(ProcessBot):
    """A strategy file or a built-in, in a process that knows only what its seat may know."""

    moves_seen = 0  # in the log, at its last turn

    def launch(self) -> Child:
        return Child(self.launcher, Module(__name__, type(self.game).__module__), self.debug)

    def greet(self) -> None:
        try:
            hello = pickle.dumps((self.game, self.entry, self.debug))
            self._exchange(f"{hello.hex()}\n", math.inf if self.debug else START_TIME)
        except NoAnswer as fault:
            late = f"it took more than {START_TIME:g} s to load"
            cause = late if fault.kind == "timeout" else fault.cause
            raise Fault("crash", cause, fault.trace) from None

    def announce(self, seat: int, seats: int, seed: str) -> None:
        self.seed = seed  # it goes with the first view, to wake the process only once

    def ask(self, state: State, seat: int) -> str:
        if self.has_answered:
            request = f"+{self.game.changes(state, self.moves_seen)}\n"
        else:
            request = f"{self.seed} {state.view(seat).to_json()}\n"
        self.moves_seen = len(state.log)
        return self._exchange(request, self.limit)

    def _exchange(self, request: str, limit: float) -> str:
        assert self.child
        try:
            # Most answers come within the clock's first slice, whole and with nothing printed.
            started = monotonic()
            self.unread += self.child.exchange(request.encode(), SLICE if limit > 2 * SLICE else 0)
            if self.unread[:1] == b"=" and self.unread[-1:] == b"\n":
                text = self.unread[1:-1].decode("utf-8", "replace")
                self.unread = b""
                return text
            line = self.read_line(limit - min(monotonic() - started, SLICE)).decode(
                "utf-8", "replace"
            )
        except KeyboardInterrupt as error:
            if self.debug:  # this is how to find an endless loop
                self.child.process.interrupt()
                with suppress(NoAnswer, ValueError, IndexError):
                    error.add_note(json.loads(self.read_line(1))[2])
            raise
        if line.startswith("="):
            return line[1:]
        with suppress(ValueError, RecursionError):
            match json.loads(line):
                case str(text):
                    return text
                case ["quit"] if self.debug:
                    raise Quit
                case ["crash" | "illegal" as kind, str(cause), str(trace), str(kept), bool(known)]:
                    raise Fault(kind, brief(cause, 999), trace, brief(kept, 200), known)
        raise NoAnswer("crash", "it wrote on a pipe that is cardcli's own")


def main(requests: IO[bytes], replies: IO[bytes]) -> None:
    game, entry, debug = pickle.loads(bytes.fromhex(requests.readline().decode() or sys.exit()))
    rng = Random(0)
    reply = replies.write
    if sys.platform != "win32":  # if the bot forks, its copy of us must not answer too
        os.register_at_fork(after_in_child=partial(_disconnect, requests, replies))
    elif debug:
        sys.stdin = open("CONIN$")  # noqa: SIM115

    try:
        choose = load(entry, game)
        next_view: Callable[[str], View] = game.view_from_json
        reply(b"=\n")
        for line in map(bytes.decode, requests):
            if line[0] == "+":
                view = next_view(line[1:-1])
            else:
                seed, first = line.split(" ", 1)
                rng.seed(int(seed, 16))
                view = game.view_from_json(first)
                next_view = game.view_updater(first)
            answer = choose(view, rng)
            if isinstance(answer, game.move_type):
                reply(f"={answer!s}\n".encode())
            elif isinstance(answer, str):
                reply(_as_line(answer))
            else:
                raise not_a_move(answer)
    except BaseException as error:
        fault = crash(error, entry)
        report = [fault.kind, fault.cause, fault.trace[-4000:], fault.recorded, fault.has_line]
        reply(_as_line(["quit"] if debug and isinstance(error, BdbQuit) else report))
        requests.read()  # until it is stopped


def _as_line(value: object) -> bytes:
    return f"{json.dumps(value)}\n".encode()


def _disconnect(*pipes: IO[bytes]) -> None:
    with open(os.devnull, "r+b") as nothing:
        for pipe in pipes:
            os.dup2(nothing.fileno(), pipe.fileno(), inheritable=False)
