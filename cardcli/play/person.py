"""A person in `play`, who has more than in a match: a saved game, `undo` and the tutor."""

import sys
from collections.abc import Sequence

from cardcli.engine.game import State
from cardcli.engine.prompt import Prompt
from cardcli.entries.entry import Entry
from cardcli.errors import Fault, Quit
from cardcli.play.unfinished import Unfinished
from cardcli.players.game_loop import STOP
from cardcli.players.keyboard import Keyboard
from cardcli.system import terminal
from cardcli.system.line_input import ask


class Person(Keyboard):
    """Stops the game after `undo` or a time-out, so that the series can start it again."""

    def __init__(self, move_time: float, everyone: Sequence[Entry]) -> None:
        super().__init__(move_time, everyone)
        self.game: Unfinished
        self.saves = False
        self.late_seat: int | None = None  # that has just run out of time

    def choose(self, state: State, seat: int) -> object:
        self._save()
        try:
            return super().choose(state, seat)
        except Fault:
            self.late_seat = seat
            return STOP

    def hear(self, prompt: Prompt, seat: int, line: str) -> object:
        word = line.strip().lower()
        if word == "undo":
            return self._undo(seat)
        if word == "hint":
            self._mark_as_helped()
        move = super().hear(prompt, seat, line)
        if move is not None and self.game.tutor and self._takes_back(seat, str(move)):
            return None
        return move

    def _save(self) -> None:
        self.game.moves = [str(move) for _, move in self.referee.state.log]
        if self.saves:
            self.game.save()

    def _mark_as_helped(self) -> None:
        self.game.helped = True
        self._save()

    def _undo(self, seat: int) -> object:
        own = [place for place, (by, _) in enumerate(self.referee.state.log) if by == seat]
        if self.people > 1 or not self.game.can_be_saved():
            terminal.say("`undo` works only when all the other players are built-ins.")
            return None
        if not own:
            terminal.say("You have made no move yet.")
            return None
        self.game.helped = True
        self.game.moves = self.game.moves[: own[-1]]
        terminal.say("Your last move is taken back.")
        return STOP

    def _takes_back(self, seat: int, move: str) -> bool:
        warning = self.referee.game.tutor(self.referee.state.view(seat), move)
        if not warning:
            return False
        self._mark_as_helped()
        terminal.show(terminal.filled(f"Tutor: {warning}"))
        if not terminal.is_terminal(sys.stdin):  # its lines are moves, not answers
            return False
        answer = ask(f"Play {move} anyway? [y/N] ").strip().lower()
        if answer in ("quit", "exit"):
            raise Quit
        return answer not in ("y", "yes")
