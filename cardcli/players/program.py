"""A program is a bot in any language, which speaks the line protocol."""

import json
import math
from collections.abc import Sequence
from pathlib import Path

from cardcli.engine.game import State
from cardcli.entries import command_line
from cardcli.errors import BadInput, Fault, OverLimit
from cardcli.players.practice import modified_times, write_seen
from cardcli.players.process_bot import START_TIME, NoAnswer, ProcessBot
from cardcli.process.commands import Command
from cardcli.wording import brief

PROTOCOL = 1
_GAMES_WATCHED = 3  # in practice; to look through a large folder after every game would be slow
_as_json = json.JSONEncoder(check_circular=False, separators=(",", ":")).encode


class UnfinishedLine(NoAnswer):
    """This is a time-out that more time would not cure."""


class Program(ProcessBot):
    """A Program runs an entry's command."""

    playing = False
    asked = 0  # the last move's id
    asked_before = 0  # the last id before this game
    talks_after_end = False  # as it has been seen to
    odd_line = ""  # the last line that was no answer
    games_to_watch = 0  # for writes in its folder

    def to_run(self) -> Command:
        self.words = command_line.resolved(self.entry.words, Path(self.entry.folder))
        self.asked = self.asked_before = 0
        if self.entry.practises:
            self.files = modified_times(self.entry.folder)
            self.games_to_watch = _GAMES_WATCHED
        return Command(self.words, self.entry.folder)

    def prepare(self) -> None:
        try:
            super().prepare()
        except BadInput as error:
            raise Fault("crash", str(error)) from None
        except Fault:
            problem = command_line.script_problem(self.words[0])
            if problem:
                raise Fault("crash", problem) from None
            raise

    def greet(self) -> None:
        hello = {"protocol": PROTOCOL, "game": self.game.name, "params": self.entry.params}
        self._send(_as_json({"type": "hello", **hello}))
        try:
            reply = self._reply(START_TIME)
        except OverLimit:
            raise
        except Fault as fault:
            cause = fault.cause
            if fault.kind == "timeout" and not self.unread:
                cause = f"it was silent for {START_TIME:g} s"
            fix = "it must answer `hello` with `ready`, and flush its output"
            raise Fault("crash", f"{cause}; {fix}", fault.trace) from None
        if reply != "ready":
            raise Fault("crash", f"it answered `hello` with `{brief(reply)}`; answer `ready`")

    def start(self, seat: int, seats: int, seed: str) -> None:
        has_stopped_reading = self.child and len(self.child.unsent) > 1 << 20
        if self.playing or has_stopped_reading:  # if it is playing, its last game was abandoned
            self.close()
        super().start(seat, seats, seed)
        self.playing = True

    def announce(self, seat: int, seats: int, seed: str) -> None:
        assert self.child
        if self.is_kept:
            self.child.receive(0)
            self.unread = b""
        self.asked_before = self.asked
        limit = None if self.limit == math.inf else self.limit
        table = {"seat": seat, "seats": seats, "rules": dict(self.game.rules), "move_time": limit}
        self._send(_as_json({"type": "start", **table, "seed": seed}))

    def ask(self, state: State, seat: int) -> str:
        self.asked += 1
        self._send(f'{{"type":"move","id":{self.asked},"view":{state.view(seat).to_json()}}}')
        odd_line = self.odd_line
        self.odd_line = ""
        reply = self._reply(self.limit)
        number, *move = reply.split(None, 1)
        if number == str(self.asked):
            if odd_line and not odd_line[0].isdigit():
                # A fresh process did not say it, so it came after `end`. Next time, do not restart.
                self.talks_after_end = True
            return "".join(move)
        if self.is_kept and not self.has_answered:
            self.odd_line = reply
        fix = "answer once" if number == str(self.asked - 1) else "notes belong on stderr"
        cause = f"it answered `{brief(reply)}`, which does not start with the move's id"
        # The ids depend on which games the process has played, so a record leaves them out.
        tried = "".join(move) if number.isdecimal() else reply
        recorded = f"it answered `{brief(tried)}` without the move's id"
        raise NoAnswer("illegal", f"{cause}; {fix}", recorded=recorded)

    def end(self, scores: Sequence[int]) -> None:
        super().end(scores)
        self.playing = False
        if self.games_to_watch:
            self.games_to_watch -= 1
            written = modified_times(self.entry.folder) - self.files
            if written:
                path, _ = min(written)
                self.on_print(self.entry.name, write_seen(path))
        if self.child:
            self._send(_as_json({"type": "end", "scores": scores}))

    def too_slow(self) -> Fault:
        written = brief(self.unread.decode(errors="replace"))
        if written:
            cause = f"it wrote `{written}` but no newline; end each line with one"
            return UnfinishedLine("timeout", cause, recorded="it wrote a line with no newline")
        fix = "if it answered in time, it did not flush its output"
        return NoAnswer("timeout", f"{super().too_slow().cause} ({fix})")

    def _send(self, line: str) -> None:
        assert self.child
        if self.debug:
            self.on_print(self.entry.name, f"> {line}")
        self.child.send(line.encode() + b"\n")

    def _reply(self, limit: float) -> str:
        try:
            return self.read_line(limit, self._is_ignored).decode("utf-8-sig").strip()
        except UnicodeDecodeError:
            raise NoAnswer("illegal", "it sent bytes that are not UTF-8") from None

    def _is_ignored(self, line: bytes) -> bool:
        text = line.decode("utf-8-sig", errors="replace").strip()
        if self.debug:
            self.on_print(self.entry.name, f"< {text}")
        if not text or text.startswith("#"):
            return True
        if self.has_answered or not self.is_kept:
            return False
        second_answer = text.startswith(f"{self.asked_before} ")  # to its last game's last move
        return second_answer or (self.talks_after_end and not text[0].isdigit())
