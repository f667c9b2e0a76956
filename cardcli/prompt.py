"""One person's turn, as lines in and lines out, so that a keyboard and a socket share it."""

from collections.abc import Sequence
from random import Random
from typing import Any

from cardcli.engine import Referee
from cardcli.errors import IllegalMove, Quit, brief, suggest
from cardcli.game import Question

WIDTH = 78
FIRST_PAGE, PAGE = 12, 48
COMMANDS = {
    "help": "this text",
    "rules": "how to play",
    "moves": "your choices; `more` goes on when there are many",
    "hint": "advice on this move",
    "history": "the game so far",
    "look": "the table again",
    "quit": "stop playing",
}


class Prompt:
    """Passive: it is fed a line, and answers with a reply or, in `move`, a legal move."""

    def __init__(self, referee: Referee, seat: int | None, story: Sequence[str]) -> None:
        """For a `seat` that is not to move, or None for an observer, only commands work."""
        self.referee, self.game, self.seat, self.story = referee, referee.game, seat, story
        moving = seat is not None and seat == referee.state.turn
        self.view = referee.state.view(seat or 0) if moving else None
        # A move keeps its number for the whole turn, whichever list shows it.
        self.offered = list(self.game.offered(self.view)) if moving else []
        self.unlisted: Sequence[Any] = ()
        self.about = ""
        self.move: Any = None

    def picture(self) -> str:
        picture = self.game.picture(self.referee.state, self.seat, self.referee.names)
        if not self.offered:
            return picture
        return f"{picture}\n\nType a move, or a number from this list with its #:\n" + self._list(
            self.offered, FIRST_PAGE
        )

    def question(self) -> str:
        return self.game.question(self.view)

    def feed(self, line: str) -> str:
        word = line.strip().lower()
        if word in ("quit", "exit"):
            raise Quit
        if word in ("help", "?"):
            commands = [f"  {name:9}{meaning}" for name, meaning in COMMANDS.items()]
            return "\n".join([self.game.typing_help, *commands])
        if word == "rules":
            return self.game.sheet(self.referee.rules)
        if word == "history":
            return "\n".join(self.story) or "No move has been made yet."
        if word == "look":
            return self.picture()
        if self.view is None:
            return "It is not your move. `help` lists what you can type."
        if word == "hint":
            return self.hint()
        if word == "moves":
            return self._list(self.offered, PAGE) if self.offered else self.game.choices(self.view)
        if word == "more":
            return self._list(self.unlisted, PAGE) if self.unlisted else "There are no more."
        if not word:
            return "Type a move, or `help`."
        try:
            return self._read(word)
        except IllegalMove as error:
            if word.isalpha() and len(word) > 2 and "did you" in (fix := suggest(word, COMMANDS)):
                return f"`{brief(word)}` is no move; {fix}"
            return f"No: {error}."

    def hint(self) -> str:
        # A fixed seed: advice must not depend on the deal's, and asking twice changes nothing.
        return self.game.hint(self.view, Random(0))

    def _read(self, line: str) -> str:
        digits = line.removeprefix("#").strip()
        number = int(digits) if digits.isdecimal() and len(digits) < 9 else 0
        listed = self.offered[number - 1] if 1 <= number <= len(self.offered) else None
        if line.startswith("#"):
            if listed is None:
                raise IllegalMove(f"the list has no {brief(line)}; `moves` shows it")
            self.move = listed
        elif listed is not None:
            return f"For {listed} from the list, type #{number}. For a card, add its suit."
        elif isinstance(answer := self.game.read(self.view, line, self.about), Question):
            self.about = answer.about
            meant = set(answer.moves)
            choices = self._list([move for move in self.offered if move in meant], FIRST_PAGE)
            return f"{answer.text}\n{choices}".rstrip()
        else:
            self.move = answer
        return ""

    def _list(self, moves: Sequence[Any], most: int) -> str:
        shown, self.unlisted = moves[:most], moves[most:]
        cells = [f"#{self.offered.index(move) + 1} {move}" for move in shown]
        width = max(map(len, cells), default=0) + 4
        across = max(WIDTH // width, 1)
        lines = [
            "  " + "".join(cell.ljust(width) for cell in cells[row : row + across]).rstrip()
            for row in range(0, len(cells), across)
        ]
        if self.unlisted:
            lines.append(f"  and {len(self.unlisted):,} more: type `more`, or just name the cards")
        return "\n".join(lines)
