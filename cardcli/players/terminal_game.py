"""A game is told as it goes when it is played at this terminal, or watched there."""

import sys
import time
from collections.abc import Callable, Sequence

from cardcli.engine.game import State
from cardcli.engine.referee import Referee
from cardcli.errors import Fault
from cardcli.players.game_loop import play_game
from cardcli.players.keyboard import Keyboard
from cardcli.players.player import Delegate, Player
from cardcli.system import terminal

_PAUSE = 0.2  # seconds between the pairs of a banking game
AT_ONCE = 2  # lines that come before the first pair


def pause_between(lines: Sequence[str]) -> float:
    """Return the seconds before each pair. A long deal goes faster."""
    return min(_PAUSE, 8 * _PAUSE / len(lines))


def play_at_terminal(
    referee: Referee,
    players: Sequence[Player],
    keyboard: Keyboard,
    number: int,
    on_fault: Callable[[str, Fault], None],
    made: Sequence[str] = (),
) -> bool:
    """Do as `play_game` does, and tell the game. It goes on after the moves already `made`."""
    keyboard.sit(referee)
    people = [seat for seat, player in enumerate(players) if player is keyboard]
    terminal.show(f"\nGame {number}: {', '.join(referee.labels)}.")
    referee.audience = _Audience(referee, people, bool(keyboard.people), len(made))
    if made:
        players = [_CatchingUp(player, player is keyboard, tuple(made)) for player in players]
    if not play_game(referee, players, on_fault):
        return False
    referee.display.width = terminal.width()
    verdict = referee.outcome(number, 0)._replace(players=tuple(referee.labels)).verdict()
    terminal.show(f"\n{referee.display.result()}\n{verdict}\n")
    return True


class _CatchingUp(Delegate):
    """This makes the moves that were made before, and then leaves the game to the player."""

    def __init__(self, player: Player, is_person: bool, made: Sequence[str]) -> None:
        self.player = player
        self.is_person = is_person
        self.made = made

    def choose(self, state: State, seat: int) -> object:
        if len(state.log) >= len(self.made):
            return self.player.choose(state, seat)
        if not self.is_person:  # so that its `rng` is where it was
            self.player.choose(state, seat)
        return self.made[len(state.log)]


class _Audience:
    """The terminal is the game's audience. A person who plays sees the table at each turn."""

    def __init__(self, referee: Referee, people: list[int], had_people: bool, made: int) -> None:
        self.referee = referee
        self.people = people
        self.observing = not had_people
        self.made = made  # how many moves are only being caught up with
        self.is_watched = self.observing  # or a person has moved in this round
        self.gone = had_people and not people
        referee.display.width = terminal.width()
        if self.observing:
            terminal.show(f"{referee.display.table(None)}\n")

    def tell(self, text: str) -> None:
        referee = self.referee
        is_catching_up = self.made and len(referee.state.log) <= self.made
        if self.gone or is_catching_up:
            return
        # Once the people are out, the rest of the game would only bury the notice.
        self.gone = bool(self.people) and all(referee.faults[seat] for seat in self.people)
        lines = text.split("\n")
        person_moved = any(seat in self.people for seat, _ in referee.state.log[-1:])
        if person_moved or 0 in self.people:
            self.is_watched = True
        slowly = self.is_watched and referee.game.has_bank and terminal.is_terminal(sys.stderr)
        for place, line in enumerate(lines):
            if slowly and place >= AT_ONCE:
                time.sleep(pause_between(lines))
            terminal.show(line)

    def new_round(self) -> None:
        self.is_watched = self.observing
        if self.observing:
            terminal.show(f"\n{self.referee.display.table(None)}\n")
