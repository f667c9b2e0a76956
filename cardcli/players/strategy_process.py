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
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from random import Random
from time import monotonic
from typing import IO, NamedTuple

from cardcli.engine.game import Game, State, View
from cardcli.engine.referee import not_a_move
from cardcli.entries.entry import Entry
from cardcli.errors import Fault, Quit
from cardcli.players.clock import set_move_time
from cardcli.players.importing import find_without_listing, use_compiled
from cardcli.players.process_bot import SLICE, START_TIME, NoAnswer, ProcessBot
from cardcli.players.strategy import crash, load
from cardcli.process.child import Child
from cardcli.process.commands import Module
from cardcli.wording import brief


class Hello(NamedTuple):
    """What a strategy's process is told first."""

    game: Game
    entry: Entry
    debug: bool
    move_time: float
    folder: str = ""  # where it starts, if not in ours
    unlisted: Sequence[str] = ()  # its files, if it may not list their folders
    compiled: Mapping[str, bytes] = {}


class StrategyProcess(ProcessBot):
    """A strategy file or a built-in, in a process that knows only what its seat may know."""

    moves_seen = 0  # in the log, at its last turn

    def to_run(self) -> Module:
        return Module(__name__, [type(self.game).__module__])

    def hello(self) -> Hello:
        return Hello(self.game, self.entry, self.debug, self.limit)

    @cached_property
    def _greeting(self) -> str:
        return f"{pickle.dumps(self.hello()).hex()}\n"

    def greet(self) -> None:
        try:
            self._exchange(self._greeting, math.inf if self.debug else START_TIME)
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

    def has_ended(self, child: Child) -> bool:
        # A Ctrl-C in the middle of asking kills it, before it can tell where it is stuck.
        return not self.debug and super().has_ended(child)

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
    hello = bytes.fromhex(requests.readline().decode() or sys.exit())
    game, entry, debug, move_time, folder, unlisted, compiled = pickle.loads(hello)
    set_move_time(move_time)
    use_compiled(compiled)
    find_without_listing(unlisted)
    rng = Random(0)
    reply = replies.write
    if sys.platform != "win32":  # if the bot forks, its copy of us must not answer too
        os.register_at_fork(after_in_child=partial(_disconnect, requests, replies))
    elif debug:
        sys.stdin = open("CONIN$")  # noqa: SIM115

    try:
        choose = load(entry, game, folder=folder)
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
