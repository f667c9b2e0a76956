"""One person's turn, as lines in and lines out, so that a keyboard and a socket share it."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from textwrap import fill

from cardcli.cards import plain_words
from cardcli.engine.game import Question
from cardcli.engine.referee import Referee
from cardcli.errors import IllegalMove, Quit
from cardcli.wording import brief, closest, in_columns, wrapped, wrong_layout

_INVITATION = "Type a move, or # and a number from this list:"
QUIT = ("quit", "exit")
FIRST_PAGE = 12
PAGE = 48
COMMANDS = {
    "help": "this text",
    "rules": "how to play",
    "moves": "your choices; `more` goes on when there are many",
    "hint": "advice on this move",
    "undo": "take back your last move, when you play built-ins",
    "history": "the game so far",
    "seen": "the cards that you have not seen yet",
    "look": "the table again",
    "quit": "stop playing",
}


class Prompt:
    """Is fed the lines that a person types. It replies to each, until `move` holds a legal move."""

    def __init__(self, referee: Referee, seat: int | None, listing: bool = True) -> None:
        """For a `seat` that is not to move, or None for an observer, only commands work.

        Without `listing`, the moves are listed only once the person has typed `moves`.
        """
        self.listing = listing
        self.referee = referee
        self.display = referee.display
        self.seat = seat
        self.to_move = seat is not None and seat == referee.state.turn
        # A move keeps its number for the whole turn, whichever list shows it.
        self.numbered = list(self.display.numbered_moves()) if self.to_move else []
        self.unlisted: Sequence[str] = ()
        self.about = ""
        self.move: str | None = None
        self.unconfirmed = ""  # a move that may have been meant as `quit`

    def table(self) -> str:
        table = self.display.table(self.seat)
        if not (self.numbered and self.listing):
            return table
        moves = self._list(self.numbered, FIRST_PAGE)
        return f"{table}\n\n{fill(_INVITATION, self.display.width)}\n{moves}"

    def feed(self, line: str, at_terminal: bool = False) -> str:
        """Only `at_terminal` is Enter a move, and is a bare `q` questioned."""
        word = line.strip().lower()
        unconfirmed, self.unconfirmed = self.unconfirmed, ""
        if unconfirmed and word in ("y", "yes", "drop"):
            self.move = unconfirmed
            return ""
        if unconfirmed and word in ("n", "no"):
            return "Type a move, or `quit`."
        is_an_answer = bool(self.about)
        reply = self._reply(word, at_terminal)
        if at_terminal and word == "q" and self.move and not is_an_answer:
            self.unconfirmed, self.move = self.move, None
            reply = f"Play {self.unconfirmed}? Type `yes` if so, or `quit` to stop playing."
        return wrapped(reply, self.display.width)

    def _reply(self, word: str, enter_is_a_move: bool) -> str:
        if word in QUIT:
            raise Quit
        if word in ("help", "?"):
            commands = [f"  {name:9}{meaning}" for name, meaning in self._commands().items()]
            return "\n".join([self.referee.game.typing_help, *commands])
        if word == "rules":
            return self.referee.game.how_to_play()
        if word == "history":
            return self.referee.history() or "No move has been made yet."
        if word == "seen":
            return self.display.unseen(self.seat) or "This game has no cards to count."
        if word == "look":
            return self.table()
        if not self.to_move:
            return "It is not your move. `help` lists what you can type."
        if word == "hint":
            view = self.referee.state.view(self.seat or 0)
            return self.referee.game.hint(view.to_json(), self.referee.labels)
        if word == "moves":
            self.listing = True
            return self._list(self.numbered, PAGE) or self.display.other_moves()
        if word == "more":
            return self._list(self.unlisted, PAGE) or "There are no more."
        if word in ("review", "retry"):
            return f"`{word}` is offered when a game of `cardcli play` is over."
        if word == "undo":
            return "Here a move cannot be taken back."
        if not word:
            with suppress(IllegalMove):
                if enter_is_a_move:
                    return self._read("")
            return "Type a move, or `help`."
        try:
            return self._read(word)
        except IllegalMove as error:
            return _refusal(word, error, self._commands())

    def _commands(self) -> dict[str, str]:
        commands = dict(COMMANDS)
        if not self.display.unseen(self.seat):
            del commands["seen"]
        return commands

    def _read(self, line: str) -> str:
        digits = line.removeprefix("#").strip()
        number = 0
        if digits.isdecimal() and len(digits) < 9:
            number = int(digits)
        is_listed = 1 <= number <= len(self.numbered)
        if line.startswith("#"):
            if not is_listed:
                raise IllegalMove(f"the list has no {brief(line)}; `moves` shows it")
            self.move = self.numbered[number - 1]
            return ""
        if is_listed:
            listed = self.numbered[number - 1]
            return f"For {listed} from the list, type #{number}. For a card, add its suit."
        answer = self.display.read(line, self.about)
        if isinstance(answer, Question):
            return self._ask(answer)
        self.move = answer
        return ""

    def _ask(self, question: Question) -> str:
        self.about = question.about
        meant = set(question.moves)
        if question.about and meant and not self.listing:  # It is one card, which could capture.
            return f"{question.text.removesuffix(':')}. `moves` lists the captures."
        choices = self._list([move for move in self.numbered if move in meant], FIRST_PAGE)
        return f"{question.text}\n{choices}".rstrip()

    def _list(self, moves: Sequence[str], most: int) -> str:
        shown = moves[:most]
        self.unlisted = moves[most:]
        cells = [f"#{self.numbered.index(move) + 1} {move}" for move in shown]
        lines = in_columns(cells, self.display.width, gap=4)
        if self.unlisted:
            lines.append(f"  and {len(self.unlisted):,} more: type `more`")
        return "\n".join(lines)


def _refusal(line: str, error: IllegalMove, commands: Collection[str]) -> str:
    """Say why a line is no move, and what the person may have meant."""
    if wrong_layout(" ".join(plain_words(line))):  # `plain_words` has read any Russian ranks.
        return f"No: {error}. {wrong_layout(line)}"
    names_a_card = plain_words(line) != [line]  # `seven` is no slip for `seen`.
    if line.isalpha() and len(line) > 2 and not names_a_card:
        command = closest(line, commands)
        if command:
            return f"`{brief(line)}` is not a move; did you mean `{command}`? Or try `help`."
    if any(word.isalpha() and len(word) > 2 for word in line.split()):
        return f"No: {error}. `help` lists what you can type."
    return f"No: {error}."
