"""The people at this terminal, who may be several."""

import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from cardcli import system, terminal
from cardcli.engine import Referee
from cardcli.errors import Fault, Quit, RunFailed
from cardcli.files.text import encoding_of
from cardcli.house_rules import HouseRules
from cardcli.prompt import Prompt

_WIPE = "\x1b[H\x1b[2J\x1b[3J"  # the screen, and what has scrolled off it


class Keyboard:
    """The one Player for every seat that a person holds."""

    def __init__(self, move_time: float | None, people: int) -> None:
        self.move_time, self.shared = move_time, people > 1
        self.referee: Referee
        self.story: list[str] = []
        self.last_move: dict[int, int] = {}  # by seat, its place in the story
        self.holder: int | None = None  # the seat whose cards are on the screen

    def sit(self, referee: Referee) -> None:
        self.referee, self.story, self.last_move, self.holder = referee, [], {}, None

    def tell(self, text: str) -> None:
        self.story.append(text)
        terminal.show(text)

    def start(self, seat: int, seats: int, rules: HouseRules, seed: str) -> None:
        pass

    def end(self, scores: Sequence[int]) -> None:
        pass

    def choose(self, view: Any) -> Any:
        name = self.referee.names[view.seat]
        if self.shared and self.holder != view.seat and terminal.is_terminal(sys.stdin):
            self._hand_over(view.seat, name)
        prompt = Prompt(self.referee, view.seat, self.story)
        terminal.show(f"\n{prompt.picture()}\n")
        question = prompt.question() + (f", {name}: " if self.shared else ": ")
        try:
            with system.alarm(self.move_time):
                while prompt.move is None:
                    terminal.show(prompt.feed(ask(question)))
        except system.TimeUp:
            terminal.say()
            raise Fault("timeout", f"no move came within {self.move_time:g} s") from None
        self.last_move[view.seat] = len(self.story)
        return prompt.move

    def _hand_over(self, seat: int, name: str) -> None:
        if self.holder is not None:
            terminal.emit(_WIPE if terminal.takes_escapes(sys.stderr) else "\n" * 100)
            terminal.show("\n".join(self.story[self.last_move.get(seat, 0) :]))
            if editor := line_editor():
                editor.clear_history()
        if ask(f"\nPass the keyboard to {name}, then press Enter. ").strip().lower() == "quit":
            raise Quit
        self.holder = seat


@cache
def line_editor() -> Any:
    """Importing `readline` is what turns line editing on, where the system has it."""
    with suppress(ImportError):
        import readline

        return readline


@cache
def _prepare_stdin() -> None:
    stdin: Any = sys.stdin
    with suppress(AttributeError, OSError):
        typed = stdin.encoding if stdin.isatty() else encoding_of(stdin.buffer.peek(4))
        stdin.reconfigure(encoding=typed, errors="replace")


def edited_line(question: str) -> str:
    if (editor := line_editor()) is None:
        return input(question)
    with system.surviving_ctrl_z(lambda: terminal.emit(question + editor.get_line_buffer())):
        return input(question)


def ask(question: str) -> str:
    question, typed = terminal.fit(question), terminal.is_terminal(sys.stdin)
    try:
        if typed and terminal.is_terminal(sys.stdout):
            _prepare_stdin()
            return edited_line(question)
        terminal.emit(question)
        _prepare_stdin()
        if not (line := sys.stdin.readline(1 << 16) if sys.stdin else ""):
            raise EOFError
    except EOFError:
        terminal.say()
        raise RunFailed(
            "input ended in the middle of a game. Type `quit` to stop early; "
            "for a game among robots, use `cardcli play GAME --humans 0`"
        ) from None
    if not typed:
        terminal.say(line.strip())
    return line
