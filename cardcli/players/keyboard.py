"""The people at this terminal, who may be several."""

import sys
from collections.abc import Sequence
from typing import Protocol

from cardcli.engine.game import State
from cardcli.engine.prompt import Prompt
from cardcli.engine.referee import Referee
from cardcli.errors import Fault, Quit
from cardcli.system import signals, terminal
from cardcli.system.line_input import ask, line_editor

_WIPE = "\x1b[H\x1b[2J\x1b[3J"  # the screen, and what has scrolled off it


class Helper(Protocol):
    """What `play` adds to a person's turn, and a match does not."""

    def turn_begins(self) -> None: ...

    def hinted(self) -> None: ...

    def undo(self, seat: int) -> str:
        """Raises to start the game again, or says why it cannot."""

    def warning(self, seat: int, move: str) -> str:
        """Why the person may not want to make this move, if there is a reason."""

    def timed_out(self, seat: int) -> None:
        """Raises to start the game again."""


class Keyboard:
    """The one Player for every seat that a person holds."""

    def __init__(self, move_time: float, people: int) -> None:
        self.move_time, self.shared = move_time, people > 1
        self.referee: Referee
        self.last_move: dict[int, int] = {}  # by seat, its place in the story
        self.holder: int | None = None  # the seat whose cards are on the screen
        self.helper: Helper | None = None

    def sit(self, referee: Referee) -> None:
        self.referee, self.last_move, self.holder = referee, {}, None

    def start(self, seat: int, seats: int, seed: str) -> None:
        pass

    def end(self, scores: Sequence[int]) -> None:
        pass

    def close(self) -> None:
        pass

    def choose(self, state: State, seat: int) -> str:
        name, self.referee.display.width = self.referee.names[seat], terminal.width()
        if self.helper:
            self.helper.turn_begins()
        if self.shared and self.holder != seat and terminal.is_terminal(sys.stdin):
            self._hand_over(seat, name)
        prompt = Prompt(self.referee, seat)
        terminal.show(f"\n{prompt.table()}\n")
        question = prompt.display.question() + (f", {name}: " if self.shared else ": ")
        try:
            with signals.alarm(self.move_time):
                while prompt.move is None or self._takes_back(seat, prompt.move):
                    prompt.move = None
                    self._hear(prompt, seat, ask(question))
        except signals.TimeUp:
            terminal.say()
            if self.helper:
                self.helper.timed_out(seat)
            raise Fault("timeout", f"no move came within {self.move_time:g} s") from None
        self.last_move[seat] = len(self.referee.story)
        return prompt.move

    def _hear(self, prompt: Prompt, seat: int, line: str) -> None:
        word = line.strip().lower()
        if self.helper and word == "undo":
            return terminal.say(self.helper.undo(seat))
        if self.helper and word == "hint":
            self.helper.hinted()
        reply = prompt.feed(line, enter_is_a_move=terminal.is_terminal(sys.stdin))
        terminal.show(reply, signs=word not in ("help", "?", "rules"))

    def _takes_back(self, seat: int, move: str) -> bool:
        if not (warning := self.helper.warning(seat, move) if self.helper else ""):
            return False
        terminal.show(terminal.filled(warning))
        if not terminal.is_terminal(sys.stdin):  # its lines are moves, not answers
            return False
        if (answer := ask(f"Play {move} anyway? [y/N] ").strip().lower()) in ("quit", "exit"):
            raise Quit
        return answer not in ("y", "yes")

    def _hand_over(self, seat: int, name: str) -> None:
        if self.holder is not None:
            terminal.emit(_WIPE if terminal.takes_escapes(sys.stderr) else "\n" * 100)
            terminal.show("\n".join(self.referee.story[self.last_move.get(seat, 0) :]))
            if editor := line_editor():
                editor.clear_history()
        if ask(f"\nPass the keyboard to {name}, then press Enter. ").strip().lower() == "quit":
            raise Quit
        self.holder = seat
