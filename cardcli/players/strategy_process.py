"""A strategy plays in a process of its own. Our side of the pipes comes first, then its side.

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
from cardcli.engine.plug_in import imports_for
from cardcli.engine.referee import not_a_move
from cardcli.entries.entry import Entry
from cardcli.errors import Fault, Quit
from cardcli.players.clock import set_move_time
from cardcli.players.importing import find_without_listing, use_compiled
from cardcli.players.practice import WriteWatch
from cardcli.players.process_bot import SLICE, START_TIME, NoAnswer, ProcessBot
from cardcli.players.seeding import seed_global_sources
from cardcli.players.strategy import crash, load
from cardcli.process.child import Child
from cardcli.process.commands import Module
from cardcli.wording import brief


class Hello(NamedTuple):
    """A strategy's process is told this first."""

    game: Game
    entry: Entry
    debug: bool
    move_time: float
    folder: str = ""  # where it starts, if not in ours
    unlisted: Sequence[str] = ()  # its files, if it may not list their folders
    compiled: Mapping[str, bytes] = {}
    scratch: str = ""  # where it may write without a warning, if it practises


class StrategyProcess(ProcessBot):
    """A strategy file or a built-in plays in a process that knows only what its seat may know."""

    moves_seen = 0  # in the log, at its last turn
    seeds_globals = False  # as in the sandbox; that holds for the first game of a process
    seed = "0"  # of its seat; before any game, it is only loaded as a trial

    def to_run(self) -> Module:
        return Module(__name__, *imports_for(self.game))

    def hello(self) -> Hello:
        hello = Hello(self.game, self.entry, self.debug, self.limit)
        if self.entry.practises:
            scratch = self.launcher.temporary_folder()
            return hello._replace(folder=self.entry.folder, scratch=scratch)
        return hello

    @cached_property
    def _greeting(self) -> str:
        return pickle.dumps(self.hello()).hex()

    def start(self, seat: int, seats: int, seed: str) -> None:
        self.seed = seed
        super().start(seat, seats, seed)

    def greet(self) -> None:
        seed = self.seed if self.seeds_globals or self.restrictions.sandbox else ""
        try:
            self._exchange(f"{self._greeting} {seed}\n", math.inf if self.debug else START_TIME)
        except NoAnswer as fault:
            cause = fault.cause
            if fault.kind == "timeout":
                cause = f"it took more than {START_TIME:g} s to load"
            raise Fault("crash", cause, fault.trace) from None

    def announce(self, seat: int, seats: int, seed: str) -> None:
        """The seed goes with the first view instead, to wake the process only once."""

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
            first_wait = SLICE if limit > 2 * SLICE else 0
            self.unread += self.child.exchange(request.encode(), first_wait)
            waited = min(monotonic() - started, SLICE)
            self.waited += waited
            if self.unread[:1] == b"=" and self.unread[-1:] == b"\n":
                text = self.unread[1:-1].decode("utf-8", "replace")
                self.unread = b""
                return text
            line = self.read_line(limit - waited).decode("utf-8", "replace")
        except KeyboardInterrupt as error:
            if self.debug:  # this is how to find an endless loop
                self.child.process.interrupt()
                with suppress(NoAnswer, ValueError, IndexError):
                    error.add_note(json.loads(self.read_line(1))[2])
            raise
        return self._answer_in(line)

    def _answer_in(self, line: str) -> str:
        """Return the move in a line, or raise the fault that it reports."""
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
    """Load the strategy in its own process, and answer each view that is sent."""
    greeting, _, seed = requests.readline().decode().strip().partition(" ")
    if not greeting:
        sys.exit()
    hello: Hello = pickle.loads(bytes.fromhex(greeting))
    game = hello.game
    set_move_time(hello.move_time)
    use_compiled(hello.compiled)
    find_without_listing(hello.unlisted)
    if hello.scratch:
        WriteWatch(hello.entry.root, hello.scratch).start()
    if seed:
        seed_global_sources(seed)
    rng = Random(0)
    reply = replies.write
    if sys.platform != "win32":  # if the bot forks, its copy of us must not answer too
        os.register_at_fork(after_in_child=partial(_disconnect, requests, replies))
    elif hello.debug:
        sys.stdin = open("CONIN$")  # noqa: SIM115

    try:
        choose = load(hello.entry, game, folder=hello.folder)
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
        fault = crash(error, hello.entry)
        report = [fault.kind, fault.cause, fault.trace[-4000:], fault.recorded, fault.has_line]
        if hello.debug and isinstance(error, BdbQuit):
            report = ["quit"]
        reply(_as_line(report))
        requests.read()  # until it is stopped


def _as_line(value: object) -> bytes:
    return f"{json.dumps(value)}\n".encode()


def _disconnect(*pipes: IO[bytes]) -> None:
    with open(os.devnull, "r+b") as nothing:
        for pipe in pipes:
            os.dup2(nothing.fileno(), pipe.fileno(), inheritable=False)
