"""What a game must provide. A folder in `games/` whose `game.py` holds a `GAME` is a game."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from random import Random
from typing import Any, NamedTuple, Protocol

from cardcli.cards import PACK, Cards
from cardcli.errors import BadInput, IllegalMove
from cardcli.house_rules import HouseRules

Robot = Callable[..., Any]  # `choose(view, rng, **params)`
Packs = Callable[[int], Cards]  # a game's packs by number, from 0
Names = Sequence[str]  # by seat


class State(Protocol):
    """The whole of one game. Views have at least `seat`, `moves`, `history` and `rules`."""

    turn: int | None
    log: list[tuple[int, Any]]

    def view(self, seat: int) -> Any: ...

    def apply(self, move: Any) -> None:
        """Take a move or its text, or raise IllegalMove and change nothing."""

    def forfeit(self, seat: int) -> None:
        """Penalise the seat to move. Should it have turns left, `Game.stand_in` takes them."""

    def scores(self) -> list[int]: ...

    def details(self) -> Sequence[tuple[Any, ...]]:
        """By seat, the values of `Game.columns`."""


class Question(NamedTuple):
    """What a person typed could mean any of `moves`."""

    text: str
    moves: Sequence[Any]
    about: str = ""  # handed back to `Game.read` with the answer


def random(view: Any, rng: Random) -> Any:
    """Makes any listed move, evenly."""
    return view.moves[int(rng.random() * len(view.moves))]


class Game(ABC):
    name: str
    spellings: tuple[str, ...] = ()
    summary: str
    rules: type[HouseRules] = HouseRules
    move: type
    columns: tuple[str, ...] = ()  # the game's own, in the `games` table
    top_score: int | None = None  # scores run from 0 to this; None in a game for stakes

    robots: Mapping[str, Robot] = {"random": random}
    filler = "random"  # takes empty seats in a match
    opponent = "random"  # takes empty seats where people play
    stand_in = "random"  # finishes the game of a bot that has forfeited
    croupiers: Mapping[str, Robot] = {}  # if any, seat 0 is apart, and the first is its default

    # Setting up

    @abstractmethod
    def table_for(self, players: int, rules: Any) -> int:
        """The seats at the smallest table for `players`. Raise BadInput if there is none."""

    def table_sizes(self, rules: Any) -> list[int]:
        sizes = set()
        with suppress(BadInput):
            for players in range(1, 100):
                sizes.add(self.table_for(players, rules))
        return sorted(sizes)

    def sides(self, seats: int, rules: Any) -> tuple[int, ...]:
        """By seat, the side that it plays for."""
        return tuple(range(seats))

    def pack(self, rules: Any) -> Cards:
        return PACK

    def packs_per_game(self, rules: Any) -> int:
        return 1

    @abstractmethod
    def start(self, seats: int, rules: Any, packs: Packs, purses: Sequence[int] | None) -> State:
        """A new game. `purses` carry on from an earlier one, in a game for stakes."""

    def check_params(self, robot: str, params: Mapping[str, Any]) -> None:  # noqa: B027
        """Raise BadInput if a built-in could not play with these values."""

    # Judging

    def results(self, scores: Sequence[int], sides: Sequence[int], out: set[int]) -> list[str]:
        """By seat, how the game went, given the sides that are `out` by forfeit."""
        standing = {side: scores[seat] for seat, side in enumerate(sides) if side not in out}
        best = max(standing.values(), default=0)
        top = "win" if list(standing.values()).count(best) == 1 else "draw"
        return [
            "forfeit" if side in out else top if standing[side] == best else "loss"
            for side in sides
        ]

    def risks(self, state: Any) -> tuple[float, ...] | None:
        """In a game for stakes: by seat, a bound on the standard deviation of its score."""
        return None

    # Bots in other processes

    @abstractmethod
    def encode(self, view: Any) -> str:
        """The view as a JSON object, in one line."""

    @abstractmethod
    def decode(self, fields: dict[str, Any], rules: Any) -> Any:
        """The view that `encode` was given, from that object's fields."""

    def encode_changes(self, before: Any, view: Any) -> str:
        """One line that makes a seat's next view from its last. A short one is quicker."""
        return self.encode(view)

    def decode_changes(self, before: Any, changes: str) -> Any:
        return self.decode(json.loads(changes), getattr(before, "rules", None))

    # People

    typing_help = "Type one of your moves."
    starter = "def choose(view, rng):\n    return rng.choice(view.moves)\n"  # what `new` writes

    @abstractmethod
    def sheet(self, rules: Any) -> str:
        """How to play, on one screen."""

    def in_short(self, rules: Any) -> str:
        """Enough for a newcomer to make a first move."""
        return self.summary

    @abstractmethod
    def picture(self, state: Any, seat: int | None, names: Names) -> str:
        """The table as `seat` sees it; for None, as an observer does."""

    def question(self, view: Any) -> str:
        return "Your move"

    def offered(self, view: Any) -> Sequence[Any]:
        """The moves that get a list number, the likeliest first."""
        return ()

    def choices(self, view: Any) -> str:
        """What can be played, in words, when no move has a list number."""
        return ", ".join(map(str, view.moves))

    def read(self, view: Any, line: str, about: str) -> Any:
        """The legal move that a person typed, or a Question about it. Raises IllegalMove."""
        for move in view.moves:
            if str(move).lower() == line.lower():
                return move
        raise IllegalMove(f"your moves are {self.choices(view)}")

    def narrate(self, state: Any, names: Names) -> str:
        """The move just made and what came of it, with nothing that any seat may not know."""
        seat, move = state.log[-1]
        return f"{names[seat]} played {move}."

    def is_new_round(self, state: Any) -> bool:
        """Whether the move just made ended a round, so that an observer is due a new picture."""
        return False

    def closing(self, state: Any, names: Names) -> str:
        """How the scores came about."""
        return "\n".join(map("{}: {}".format, names, state.scores()))

    def face_up(self, state: Any, names: Names) -> str:
        """For a replay: the table with nothing hidden."""
        return self.picture(state, None, names)

    # Advice

    def position(self, hand: str, table: str, piles: Sequence[str], seats: int, rules: Any) -> Any:
        """The view of a position typed in for `ask`."""
        raise BadInput(f"{self.name} has no hands to ask about; try `cardcli odds {self.name}`")

    def advice(self, view: Any, rng: Random, **params: Any) -> Sequence[tuple[Any, float, str]]:
        """The best few moves of `opponent`, each with its expected points and a reason."""
        return ()

    def odds(self, rules: Any, left: int | None, copies: int) -> Any:
        """A named tuple of exact fractions."""
        raise BadInput(f"{self.name} has no exact odds; `cardcli compare` measures its players")

    def hint(self, view: Any, rng: Random) -> str:
        return "This game has no hints."

    # Shared tables

    def one_round(self, rules: Any) -> Any:
        """If people come and go between rounds (T10), the rules for a game of one round."""
        return None

    def chips(self, rules: Any) -> tuple[int, int, int]:
        """In such a game: the bank, a newcomer's purse, and the least that lets either play."""
        return 0, 0, 0

    def absent(self, view: Any) -> Any:
        """In such a game, the move of someone who has gone."""
        return view.moves[0]
