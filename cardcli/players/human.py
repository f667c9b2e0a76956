"""The people at this terminal, who may be several."""

import sys
from collections.abc import Callable, Sequence

from cardcli import signals, terminal
from cardcli.errors import Fault, Quit
from cardcli.game import State
from cardcli.line_input import ask, line_editor
from cardcli.prompt import Prompt
from cardcli.referee import Referee

_WIPE = "\x1b[H\x1b[2J\x1b[3J"  # the screen, and what has scrolled off it


class Keyboard:
    """The one Player for every seat that a person holds."""

    def __init__(self, move_time: float, people: int) -> None:
        self.move_time, self.shared = move_time, people > 1
        self.referee: Referee
        self.last_move: dict[int, int] = {}  # by seat, its place in the story
        self.holder: int | None = None  # the seat whose cards are on the screen
        self.on_timeout: Callable[[int], None] | None = None  # may raise, to end the game

    def sit(self, referee: Referee) -> None:
        self.referee, self.last_move, self.holder = referee, {}, None

    def start(self, seat: int, seats: int, seed: str) -> None:
        pass

    def end(self, scores: Sequence[int]) -> None:
        pass

    def close(self) -> None:
        pass

    def choose(self, state: State, seat: int) -> str:
        name = self.referee.names[seat]
        if self.shared and self.holder != seat and terminal.is_terminal(sys.stdin):
            self._hand_over(seat, name)
        prompt = Prompt(self.referee, seat)
        terminal.show(f"\n{prompt.table()}\n")
        question = prompt.display.question() + (f", {name}: " if self.shared else ": ")
        try:
            with signals.alarm(self.move_time):
                while prompt.move is None:
                    terminal.show(prompt.feed(ask(question)))
        except signals.TimeUp:
            terminal.say()
            if self.on_timeout:
                self.on_timeout(seat)
            raise Fault("timeout", f"no move came within {self.move_time:g} s") from None
        self.last_move[seat] = len(self.referee.story)
        return prompt.move

    def _hand_over(self, seat: int, name: str) -> None:
        if self.holder is not None:
            terminal.emit(_WIPE if terminal.takes_escapes(sys.stderr) else "\n" * 100)
            terminal.show("\n".join(self.referee.story[self.last_move.get(seat, 0) :]))
            if editor := line_editor():
                editor.clear_history()
        if ask(f"\nPass the keyboard to {name}, then press Enter. ").strip().lower() == "quit":
            raise Quit
        self.holder = seat
