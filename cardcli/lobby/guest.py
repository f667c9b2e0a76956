"""A guest is a person in the lobby, who with a token can outlast their connection."""

import asyncio
from collections import deque
from collections.abc import Callable

from cardcli.engine.game import Display
from cardcli.lobby.connection import Connection, RateLimit
from cardcli.lobby.finished_games import FinishedGame
from cardcli.players.terminal_game import AT_ONCE, pause_between

PUBLIC_LINES = 20, 2.0  # lines that others see, such as chat: at once, and then a second
_MOST_MISSED = 20
_MOST_MOVES = 100


class Guest:
    """A Guest is a name on the server. What is sent while they are away is lost."""

    def __init__(self, name: str, connection: Connection, forget: Callable[["Guest"], None]):
        """`forget` makes the server free the name and the token."""
        self.name = name
        self.connection: Connection | None = connection
        self.address = connection.address
        self.forget = forget
        self.token = ""
        self.at_terminal = False  # in `cardcli join`
        self.width = Display.width
        self.public_lines = RateLimit(*PUBLIC_LINES)
        # A frozen line hides what has arrived, so this is all since their last move.
        self.missed: deque[str] = deque(maxlen=_MOST_MISSED)
        self.moves: deque[str] = deque(maxlen=_MOST_MOVES)  # their latest, at this table
        self.last_game: FinishedGame | None = None
        self.review: asyncio.Future[list[str] | str] | None = None  # of that game, in parts

    def send(self, text: str) -> None:
        if self.connection:
            self.connection.send(text)

    def send_unless_behind(self, text: str) -> None:
        if self.connection:
            self.connection.send_unless_behind(text)

    def tell(self, text: str) -> None:
        """Send news of the game, which is sent again if they rejoin."""
        self.send(text)
        self.remember(text)

    def tell_in_steps(self, text: str) -> None:
        """Tell how the cards of a banking game fell. At a terminal, they fall as in local play."""
        lines = text.split("\n")
        if not (self.at_terminal and self.connection and lines[AT_ONCE:]):
            return self.tell(text)
        self.send("\n".join(lines[:AT_ONCE]))
        self.connection.send_slowly(lines[AT_ONCE:], pause_between(lines))
        self.remember(text)

    def remember(self, text: str) -> None:
        if self.token:
            self.missed.append(text)

    def within_chat_limit(self) -> bool:
        if not self.public_lines.take():
            self.send(f"That line was ignored. The limit is {PUBLIC_LINES[1]:g} lines a second.")
            return False
        return True

    def set_last_game(self, game: FinishedGame | None) -> None:
        if self.review:
            self.review.cancel()
        self.review = None
        self.last_game = game
        self.send_last_game()

    def send_last_game(self) -> None:
        if self.at_terminal and self.last_game:
            self.send(self.last_game.to_keep(self.name))
