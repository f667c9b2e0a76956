"""The people at this terminal, who may be several, make their moves at one keyboard."""

import sys
from collections.abc import Collection, Sequence

from cardcli.engine.game import State
from cardcli.engine.prompt import QUIT, Prompt
from cardcli.engine.referee import Referee
from cardcli.entries.entry import HUMAN, Entry
from cardcli.errors import Fault, Quit
from cardcli.players.bots import BotCache
from cardcli.players.player import Player
from cardcli.system import signals, terminal
from cardcli.system.line_input import ask, line_editor
from cardcli.wording import wrong_layout

_WIPE = "\x1b[H\x1b[2J\x1b[3J"  # the screen, and what has scrolled off it


class Keyboard:
    """A Keyboard is the one Player for every seat that a person holds."""

    def __init__(self, move_time: float, everyone: Sequence[Entry], listing: bool = True) -> None:
        self.move_time = move_time
        self.listing = listing
        self.people = sum(entry.kind == HUMAN for entry in everyone)
        self.referee: Referee
        self.last_move: dict[int, int] = {}  # by seat, its place in the story
        self.holder: int | None = None  # the seat whose cards are on the screen
        terminal.names.update(word for entry in everyone for word in entry.name.split())

    def beside(
        self, bots: BotCache, lineup: Sequence[Entry], retired: Collection[str] = ()
    ) -> list[Player]:
        """Return a player for each seat: this keyboard for a person, and otherwise a bot."""
        others = iter(bots.players([each for each in lineup if each.kind != HUMAN], retired))
        return [self if each.kind == HUMAN else next(others) for each in lineup]

    def sit(self, referee: Referee) -> None:
        self.referee = referee
        self.last_move = {}
        self.holder = None

    def start(self, seat: int, seats: int, seed: str) -> None:
        pass

    def end(self, scores: Sequence[int]) -> None:
        pass

    def close(self) -> None:
        pass

    def choose(self, state: State, seat: int) -> object:
        name = self.referee.names[seat]
        is_shared = self.people > 1
        self.referee.display.width = terminal.width()
        if is_shared and self.holder != seat and terminal.is_terminal(sys.stdin):
            self._hand_over(seat, name)
        prompt = Prompt(self.referee, seat, self.listing)
        terminal.show(f"\n{prompt.table()}\n")
        question = prompt.display.question()
        if is_shared:
            question += f", {name}"
        try:
            with signals.alarm(self.move_time):
                answer = None
                while answer is None:
                    answer = self.hear(prompt, seat, ask(f"{question}: "))
        except signals.TimeUp:
            terminal.say()
            raise Fault("timeout", f"no move came within {self.move_time:g} s") from None
        self.last_move[seat] = len(self.referee.story)
        return answer

    def hear(self, prompt: Prompt, seat: int, line: str) -> object:
        """Reply to a typed line. Return the person's answer, if the line settles it."""
        prompt.move = None
        prompt.display.width = terminal.width()  # the window may have changed
        reply = prompt.feed(line, at_terminal=terminal.is_terminal(sys.stdin))
        terminal.show(reply, signs=line.strip().lower() not in ("help", "?", "rules"))
        return prompt.move

    def _hand_over(self, seat: int, name: str) -> None:
        if self.holder is not None:
            terminal.emit(_WIPE if terminal.takes_escapes(sys.stderr) else "\n" * 100)
            terminal.show("\n".join(self.referee.story[self.last_move.get(seat, 0) :]))
            editor = line_editor()
            if editor:
                editor.clear_history()
        terminal.say()
        while True:
            word = ask(f"Pass the keyboard to {name}, then press Enter. ").strip().lower()
            if not word:
                break
            if word in QUIT:
                raise Quit
            terminal.show(f"Type nothing but Enter here, or `quit`. {wrong_layout(word)}")
        self.holder = seat
