"""What a game must provide. A folder in `games/` whose `game.py` sets `GAME` is a game."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from random import Random
from typing import Any, ClassVar, NamedTuple, Protocol, Self

from cardcli.cards import PACK, Cards
from cardcli.engine.house_rules import HouseRules
from cardcli.errors import BadInput

Robot = Callable[..., Any]  # called as a strategy file is: `choose(view, rng, **params)`
Packs = Callable[[int], Cards]  # a game's packs by number, from 0
Names = Sequence[str]  # by seat


class View(Protocol):
    """What one seat may know."""

    @property
    def seat(self) -> int: ...

    @property
    def moves(self) -> Sequence[object]: ...

    def to_json(self) -> str:
        """One line, as the protocol for programs carries it."""


class State(Protocol):
    """One game in progress, with nothing hidden."""

    @property
    def turn(self) -> int | None:
        """The seat to move, or None when the game is over."""

    @property
    def log(self) -> Sequence[tuple[int, object]]:
        """Each move so far, after its seat."""

    def view(self, seat: int) -> View: ...

    def apply(self, move: str) -> None:
        """Make a move, given as text or as a `Game.move_type`. Raises IllegalMove."""

    def forfeit(self, seat: int) -> None:
        """Penalise the seat to move. If it has turns left, a stand-in takes them."""

    def scores(self) -> list[int]: ...

    def details(self) -> Sequence[tuple[int | str, ...]]:
        """By seat, the values of `Game.columns`."""


class Question(NamedTuple):
    """A reply to a typed line that could mean any of `moves`."""

    text: str
    moves: Sequence[str]
    about: str = ""  # handed back to `Display.read` with the answer


class Display(ABC):
    """One game in words, for people. A subclass holds the game's state and the players' names."""

    width = 78  # of a line

    @abstractmethod
    def table(self, seat: int | None) -> str:
        """The table as `seat` sees it; for None, as an observer does."""

    @abstractmethod
    def last_move(self) -> str:
        """The move just made and what came of it, with nothing that any seat may not know."""

    @abstractmethod
    def result(self) -> str:
        """How the scores came about."""

    @abstractmethod
    def read(self, line: str, about: str) -> str | Question:
        """The legal move that the person to move has typed. Raises IllegalMove.

        The line is empty if they pressed only Enter at a terminal.
        """

    def face_up(self) -> str:
        """For a replay: the table with every hand shown."""
        return self.table(None)

    def question(self) -> str:
        return "Your move"

    def numbered_moves(self) -> Sequence[str]:
        """The moves that a person can pick from a list, the likeliest first."""
        return ()

    def other_moves(self) -> str:
        """What can be played, in words, when the list is empty."""
        return "Type `help` to see how to write a move."

    def round_ended(self) -> bool:
        """Whether the last move ended a round, so that observers should see the table again."""
        return False


def random(view: View, rng: Random) -> object:
    """Makes any listed move, each as often as another."""
    return view.moves[int(rng.random() * len(view.moves))]


class Game(ABC):
    """A game with its house rules. The class describes the game; an instance is one variant."""

    name: ClassVar[str]
    spellings: ClassVar[tuple[str, ...]] = ()
    summary: ClassVar[str]
    rules_type: ClassVar[type[HouseRules]] = HouseRules
    move_type: ClassVar[type]
    columns: ClassVar[tuple[str, ...]] = ()  # the game's own, in the `games` table
    top_score: ClassVar[int]  # scores run from 0 to this

    robots: ClassVar[Mapping[str, Robot]] = {"random": random}
    filler: ClassVar[str] = "random"  # fills seats in a match, and finishes a forfeited game
    opponent: ClassVar[str] = "random"  # fills seats where people play
    levels: ClassVar[Mapping[str, str]] = {}  # the built-in for each, easiest first
    has_review: ClassVar[bool] = False  # and a tutor

    has_bank: ClassVar[bool] = False  # true for a BankingGame
    croupiers: ClassVar[Mapping[str, Robot]] = {}
    house: ClassVar[str] = ""  # the usual croupier

    typing_help: ClassVar[str] = "Type one of your moves."
    starter_bot: ClassVar[str] = "def choose(view, rng):\n    return rng.choice(view.moves)\n"

    def __init__(self, rules: HouseRules | None = None) -> None:
        self.rules = self.rules_type() if rules is None else rules

    @abstractmethod
    def seats_for(self, players: int) -> int:
        """The seats at the smallest table for `players`. Raise BadInput if there is none."""

    @abstractmethod
    def start(self, names: Names, packs: Packs) -> tuple[State, Display]: ...

    @abstractmethod
    def view_from_json(self, text: str) -> View:
        """The opposite of `View.to_json`, for the seat to move."""

    @abstractmethod
    def how_to_play(self, short: bool = False) -> str:
        """On one screen; or if `short`, just enough for a first move."""

    def table_sizes(self) -> list[int]:
        sizes = set()
        with suppress(BadInput):
            for players in range(1, 100):
                sizes.add(self.seats_for(players))
        return sorted(sizes)

    def sides(self, seats: int) -> tuple[int, ...]:
        """By seat, the side that it plays for."""
        return tuple(range(seats))

    def pack(self) -> Cards:
        return PACK

    def packs_per_game(self) -> int:
        return 1

    def stand_in(self) -> Robot:
        """The robot that finishes the game of a player who has forfeited."""
        return self.robots[self.filler]

    def results(self, scores: Sequence[int], out: Collection[int]) -> list[str]:
        """By seat, how the game went, given the sides that are `out` by forfeit."""
        sides = self.sides(len(scores))
        standing = {side: scores[seat] for seat, side in enumerate(sides) if side not in out}
        best = max(standing.values(), default=0)
        top = "win" if list(standing.values()).count(best) == 1 else "draw"
        return [
            "forfeit" if side in out else top if standing[side] == best else "loss"
            for side in sides
        ]

    def hint(self, view_json: str, names: Names = ()) -> str:
        return "This game has no hints."

    def tutor(self, view: View, move: str, names: Names) -> str:
        """If the game `has_review`: why that would call this move a mistake, or nothing."""
        return ""

    # A strategy's process is sent its first view whole, and then only what has changed. A game
    # that overrides these two methods to send less is several times faster.

    def changes(self, state: State, since: int) -> str:
        """One line for the seat to move, which last moved when the log had `since` moves."""
        return state.view(state.turn or 0).to_json()

    def view_updater(self, first_view_json: str) -> Callable[[str], View]:
        """A function that is given each line of `changes` in turn, and returns the new view."""
        return self.view_from_json


class BankingState(State, Protocol):
    """One game against a bank, in progress."""

    @property
    def bank_was_short(self) -> bool:
        """Whether a punter has missed a round because the bank could cover no more."""

    def risks(self) -> tuple[float, ...]:
        """By seat, a bound on the standard deviation of its score."""

    def absent_move(self) -> str:
        """The move to make for a person who has left a shared table."""


class Chips(NamedTuple):
    """What the bank and a new punter start with, and the least that lets either play."""

    bank: int
    purse: int
    least: int


class BankingGame(Game):
    """Seat 0 holds the bank, scores are chips won or lost, and each round takes a new pack."""

    top_score = 0  # there is none
    has_bank = True
    purses: Sequence[int] | None = None  # by seat, if they carry on from an earlier round

    @abstractmethod
    def start(self, names: Names, packs: Packs) -> tuple[BankingState, Display]: ...

    @abstractmethod
    def chips(self) -> Chips: ...

    @abstractmethod
    def one_round(self) -> Self:
        """The variant for a shared table, where people come and go between rounds (T10)."""

    @abstractmethod
    def how_to_bank(self) -> str:
        """Enough for a person to be the croupier."""

    def with_purses(self, purses: Sequence[int]) -> Self:
        game = type(self)(self.rules)
        game.purses = purses
        return game

    def stand_in(self) -> Robot:
        return self.croupiers[self.house]

    def results(self, scores: Sequence[int], out: Collection[int]) -> list[str]:
        return [
            "forfeit" if seat in out else "win" if net > 0 else "loss" if net else "draw"
            for seat, net in enumerate(scores)
        ]


def built_ins(game: Game, croupier: bool) -> Mapping[str, Robot]:
    """The robots for the croupier's seat, or for the others."""
    return game.croupiers if croupier else game.robots


def names_a_croupier(game: Game, name: str) -> bool:
    """Whether this is a built-in that only the croupier's seat has."""
    return name.lower() in game.croupiers.keys() - game.robots.keys()
