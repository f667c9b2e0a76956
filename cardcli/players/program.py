"""A bot in a process of its own, spoken to by the line protocol."""

import json
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path
from time import monotonic
from typing import Any

from cardcli import system
from cardcli.errors import BadInput, Fault, RunFailed, brief
from cardcli.game import Game
from cardcli.house_rules import HouseRules
from cardcli.players.bot import MOST_PRINTED, START_TIME, Bot, Voice, heard
from cardcli.players.entry import Entry, find_program
from cardcli.players.watch import BUSY, Watch

PROTOCOL = 1
LONGEST_REPLY = 1 << 16
_SLICE = 0.02  # the clock runs in slices, so a suspension costs a bot two at most
_as_json = json.JSONEncoder(check_circular=False, separators=(",", ":")).encode


class Program(Bot):
    echo = False  # show the protocol's lines
    needs_end = True  # before another `start`

    def __init__(
        self, entry: Entry, game: Game, move_time: float | None, voice: Voice, watch: Watch
    ) -> None:
        super().__init__(entry, game, move_time, voice)
        self.watch = watch
        self.child: system.Child | None = None
        self.trouble: Fault | None = None
        self.playing = False
        self.make_room: Callable[[], bool] = lambda: False  # stops an idle program, if any
        self.asked = 0  # the last move's id
        self.asked_before = 0  # this game
        self.lines: deque[bytes] = deque()
        self.unfinished = b""
        self.printed, self.printed_size = b"", 0

    def launch(self) -> system.Child:
        words, folder = self.entry.words, self.entry.folder
        return system.Child([find_program(words[0], Path(folder)), *words[1:]], folder)

    def prepare(self) -> None:
        if self.child and self.child.process.poll() is None and len(self.child.unsent) < 1 << 20:
            return
        self.close()
        try:
            self.child = self.launch()
        except (OSError, BadInput) as error:
            cause = getattr(error, "strerror", error)
            if getattr(error, "errno", 0) in system.EXHAUSTED:
                if self.make_room():
                    return self.prepare()
                raise RunFailed(
                    f"cardcli cannot start {self.entry.name}: {cause}; "
                    "use fewer --jobs, or raise this system's limit (ulimit)"
                ) from None
            raise Fault("crash", f"it cannot be run: {cause}; check the command") from None
        hello = {"protocol": PROTOCOL, "game": self.game.name, "params": self.entry.params}
        self._send(_as_json({"type": "hello", **hello}))
        try:
            reply = self._reply(START_TIME)
        except Fault as fault:
            cause = (
                f"it was silent for {START_TIME:g} s" if fault.kind == "timeout" else fault.cause
            )
            fix = "it must answer `hello` with `ready`, and flush its output"
            raise Fault("crash", f"{cause}; {fix}", fault.trace) from None
        if (reply := self.understood(reply)) != "ready":
            raise Fault("crash", f"it answered `hello` with `{brief(reply)}`; answer `ready`")

    def understood(self, reply: str) -> str:
        return reply

    def start(self, seat: int, seats: int, rules: HouseRules, seed: str) -> None:
        if self.playing and self.needs_end:  # its last game was abandoned
            self.close()
        self.trouble, self.playing = None, True
        try:
            self.prepare()
        except Fault as fault:
            self.close()
            self.trouble = fault
            return
        self._listen(0)
        self.lines.clear()  # what it said after its last move must not cost it this game
        self.asked_before = self.asked
        table = {"seat": seat, "seats": seats, "rules": dict(rules), "move_time": self.move_time}
        self._send(_as_json({"type": "start", **table, "seed": seed}))

    def choose(self, view: Any) -> str:
        if self.trouble:
            raise self.trouble
        self.asked += 1
        self._send(f'{{"type":"move","id":{self.asked},"view":{self.game.encode(view)}}}')
        reply = self._reply(self.limit)
        number, *move = reply.split(None, 1)
        if number == str(self.asked):
            return self.understood("".join(move))
        fix = "answer once" if number == str(self.asked - 1) else "notes belong on stderr"
        cause = f"it answered `{brief(reply)}`, which does not start with the move's id"
        raise Fault("illegal", f"{cause}; {fix}")

    def end(self, scores: Sequence[int]) -> None:
        self.playing = False
        if self.child:
            self._send(_as_json({"type": "end", "scores": scores}))

    def close(self, grace: float = 0) -> None:
        if self.child:
            self.child.hang_up()
            deadline = monotonic() + grace
            while monotonic() < deadline and self.child.process.poll() is None:
                self._listen(0.002)
            self._listen(0)
            self._pass_on()
            self.child.end()
        self.child, self.unfinished, self.asked, self.asked_before = None, b"", 0, 0
        self.lines.clear()

    def _send(self, line: str) -> None:
        assert self.child
        if self.echo:
            self.voice(self.entry.name, f"> {line}")
        self.child.send(line.encode() + b"\n")

    def _listen(self, timeout: float) -> bool:
        assert self.child
        output, errors = self.child.receive(timeout)
        if errors:
            self.printed = (self.printed + errors)[:MOST_PRINTED]
            self.printed_size += len(errors)
        if output:
            *lines, rest = (self.unfinished + output).split(b"\n")
            self.lines += lines
            self.unfinished = rest[: LONGEST_REPLY + 1]
        return bool(output or errors)

    def _reply(self, limit: float) -> str:
        """Its next line that means anything. Only time that we spend waiting is on its clock."""
        assert self.child
        waited, then, heard_something = 0.0, monotonic(), True
        while True:
            while self.lines:
                if reply := self._meant(self.lines.popleft()):
                    self._pass_on()
                    return reply
            if len(self.unfinished) > LONGEST_REPLY:
                self._meant(self.unfinished)
            if not heard_something and (self.child.closed or self.child.process.poll() is not None):
                raise self._death()
            heard_something = self._listen(min(_SLICE, limit - waited + 0.001))
            now = self.watch.stamps[BUSY] = monotonic()
            waited, then = waited + min(now - then, 2 * _SLICE), now
            if waited > limit:
                raise self.too_slow()
            if self.echo:
                self._pass_on()

    def _meant(self, line: bytes) -> str:
        if self.echo:
            self.voice(self.entry.name, f"< {line.decode(errors='replace')}")
        if len(line) > LONGEST_REPLY:
            raise Fault("illegal", "it sent a line over the limit of 64 KB")
        line = line.removeprefix(b"\xef\xbb\xbf").strip()
        if line.startswith(b"#"):
            return ""
        try:
            reply = line.decode().strip()
        except UnicodeDecodeError:
            raise Fault("illegal", "it sent bytes that are not UTF-8") from None
        stale = self.asked_before and reply.startswith(f"{self.asked_before} ")
        return "" if stale else reply  # a second answer to the last move of an earlier game

    def _death(self) -> Fault:
        """Its last words are its traceback."""
        assert self.child
        for _ in range(10):
            if not self._listen(0.005) and self.child.process.poll() is not None:
                break
        code = self.child.process.poll()
        if code is None:
            cause = f"it closed its {self.child.closed}"
        else:
            cause = (
                f"it was killed by signal {-code}" if code < 0 else f"it exited with code {code}"
            )
        trace = heard(self.printed, self.printed_size)
        self.printed, self.printed_size = b"", 0
        return Fault("crash", cause, trace)

    def _pass_on(self) -> None:
        if self.printed:
            self.voice(self.entry.name, heard(self.printed, self.printed_size))
            self.printed, self.printed_size = b"", 0


class Isolated(Program):
    """A strategy, run by `host` behind the same protocol. It reports a fault as `!` and JSON."""

    needs_end = False

    def launch(self) -> system.Child:
        child = system.Child(system.python_running("cardcli.players.host"), None)
        child.send(_as_json(vars(self.entry)).encode() + b"\n")
        return child

    def hint(self, view: Any) -> str:
        """The game's advice, worked out over there so that this process is not held up."""
        self.start(view.seat, 0, view.rules, "0")
        if self.trouble:
            raise self.trouble
        self._send(f'{{"type":"hint","view":{self.game.encode(view)}}}')
        return str(json.loads(self._reply(START_TIME)))

    def understood(self, reply: str) -> str:
        if reply.startswith("!"):
            raise Fault(*json.loads(reply[1:]))
        return reply
