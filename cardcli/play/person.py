"""Gives a person in `play` what they lack in a match: a saved game, `undo` and the tutor."""

import sys
from collections.abc import Sequence

from cardcli.engine.game import State
from cardcli.engine.prompt import Prompt
from cardcli.entries.entry import Entry
from cardcli.errors import Fault
from cardcli.play.unfinished import Unfinished
from cardcli.players.game_loop import STOP
from cardcli.players.keyboard import Keyboard
from cardcli.system import terminal
from cardcli.system.line_input import ask


class Person(Keyboard):
    """A Person stops the game after `undo` or a time-out, so that the series can start it again."""

    def __init__(self, move_time: float, everyone: Sequence[Entry], listing: bool) -> None:
        super().__init__(move_time, everyone, listing)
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
        if word == "hint" and self.referee.game.hints_help:
            self._mark_as_helped()
            self._keep_for_practice()
        move = super().hear(prompt, seat, line)
        if move is None or not self.game.tutor:
            return move
        was_warned = self._let_tutor_warn(seat, str(move))
        if not was_warned or not terminal.is_terminal(sys.stdin):
            return move  # The lines of a pipe are moves, not answers.
        return self._confirm(prompt, seat, move)

    def _confirm(self, prompt: Prompt, seat: int, move: object) -> object:
        """Return the move if the person insists, any other that they type, or else None."""
        while True:
            answer = ask(f"Play {move} anyway? [y/N] ").strip().lower()
            if answer in ("", "n", "no"):
                return None
            if answer in ("y", "yes"):
                return move
            other = self.hear(prompt, seat, answer)
            if other is not None:
                return other

    def _save(self) -> None:
        self.game.moves = [str(move) for _, move in self.referee.state.log]
        if self.saves:
            self.game.save()

    def _mark_as_helped(self) -> None:
        self.game.helped = True
        self._save()

    def _keep_for_practice(self) -> None:
        if self.referee.game.has_review and self.people == 1 and terminal.is_terminal(sys.stdin):
            from cardcli.coach.practice import note_hint

            note_hint(self.referee)

    def _undo(self, seat: int) -> object:
        own = [place for place, (by, _) in enumerate(self.referee.state.log) if by == seat]
        if self.people > 1 or not self.game.can_be_saved():
            terminal.show("`undo` works only when all the other players are built-ins.")
            return None
        if not own:
            terminal.show("You have made no move yet.")
            return None
        self.game.helped = True
        self.game.moves = self.game.moves[: own[-1]]
        terminal.show("Your last move is taken back.")
        return STOP

    def _let_tutor_warn(self, seat: int, move: str) -> bool:
        referee = self.referee
        warning = referee.game.tutor(referee.state.view(seat), move, referee.labels)
        if warning:
            self._mark_as_helped()
            terminal.show(f"Tutor: {warning}")
        return bool(warning)
