"""What a game must provide. The members that docs/games.md names are public, and must stay."""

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
        """Return the view as one line, as the protocol for programs carries it."""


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
        """Return the values of `Game.columns` for each seat."""


class Question(NamedTuple):
    """A reply to a typed line that could mean any of `moves`."""

    text: str
    moves: Sequence[str]
    about: str = ""  # handed back to `Display.read` with the answer


class Display(ABC):
    """One game in words, for people. A subclass holds the game's state and the players' names."""

    width = 78  # of a line
    earlier_moves: Sequence[str] = ()  # of the person to move, over a shared table's games

    @abstractmethod
    def table(self, seat: int | None) -> str:
        """Show the table as `seat` sees it. For None, show it as an observer does."""

    @abstractmethod
    def last_move(self) -> str:
        """Tell the last move and what came of it, in words that every seat may hear."""

    @abstractmethod
    def result(self) -> str:
        """Tell how the scores came about."""

    @abstractmethod
    def read(self, line: str, about: str) -> str | Question:
        """Return the legal move that the person to move has typed. Raises IllegalMove.

        The line is empty if they pressed only Enter at a terminal.
        """

    def table_in_short(self) -> str:
        """Return a line that lets an observer follow the moves, if the game needs one."""
        return ""

    def face_up(self) -> str:
        """Show the table with every hand face up, for a replay."""
        return self.table(None)

    def unseen(self, seat: int | None) -> str:
        """List the cards that `seat`, or an observer, has not seen; nothing if it is of no use."""
        return ""

    def question(self) -> str:
        return "Your move"

    def numbered_moves(self) -> Sequence[str]:
        """Return the moves that a person can pick from a list, the likeliest first."""
        return ()

    def other_moves(self) -> str:
        """Say what can be played, when the list of moves is empty."""
        return "Type `help` to see how to write a move."

    def round_ended(self) -> bool:
        """Say whether the last move ended a round, so that observers see the table again."""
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
    level_spellings: ClassVar[Mapping[str, str]] = {}  # other words for levels, never shown
    has_review: ClassVar[bool] = False  # and a tutor
    hints_help: ClassVar[bool] = False  # if so, a game with a hint does not count in a score

    has_bank: ClassVar[bool] = False  # true for a BankingGame
    croupiers: ClassVar[Mapping[str, Robot]] = {}
    house: ClassVar[str] = ""  # the usual croupier
    house_ignores: ClassVar[Mapping[str, str]] = {}  # house rules, and a croupier who obeys each

    typing_help: ClassVar[str] = "Type one of your moves."
    starter_bot: ClassVar[str] = "def choose(view, rng):\n    return rng.choice(view.moves)\n"

    def __init__(self, rules: HouseRules | None = None) -> None:
        self.rules = self.rules_type() if rules is None else rules

    @abstractmethod
    def seats_for(self, players: int) -> int:
        """Return the seats of the smallest table for `players`, or raise BadInput."""

    @abstractmethod
    def start(self, names: Names, packs: Packs) -> tuple[State, Display]: ...

    @abstractmethod
    def view_from_json(self, text: str) -> View:
        """Read what `View.to_json` wrote for the seat to move."""

    @abstractmethod
    def how_to_play(self, short: bool = False) -> str:
        """Explain the game on one screen. If `short`, say just enough for a first move."""

    @classmethod
    def level_named(cls, word: str) -> str | None:
        """Return the level that a typed word means, if it means one."""
        level = cls.level_spellings.get(word.lower(), word.lower())
        return level if level in cls.levels else None

    def table_sizes(self) -> list[int]:
        sizes = set()
        with suppress(BadInput):
            for players in range(1, 100):
                sizes.add(self.seats_for(players))
        return sorted(sizes)

    def sides(self, seats: int) -> tuple[int, ...]:
        """Return the side that each seat plays for."""
        return tuple(range(seats))

    def pack(self) -> Cards:
        return PACK

    def packs_per_game(self) -> int:
        return 1

    def stand_in(self) -> Robot:
        """Return the robot that finishes the game of a player who has forfeited."""
        return self.robots[self.filler]

    def results(self, scores: Sequence[int], out: Collection[int]) -> list[str]:
        """Return each seat's result, given the sides that are `out` by forfeit."""
        sides = self.sides(len(scores))
        standing = {side: scores[seat] for seat, side in enumerate(sides) if side not in out}
        best = max(standing.values(), default=0)
        is_shared = list(standing.values()).count(best) > 1
        results = []
        for side in sides:
            if side in out:
                results.append("forfeit")
            elif standing[side] < best:
                results.append("loss")
            elif is_shared:
                results.append("draw")
            else:
                results.append("win")
        return results

    def hint(self, view_json: str, names: Names = ()) -> str:
        return "This game has no hints."

    def tutor(self, view: View, move: str, names: Names) -> str:
        """Say why a review would call this move a mistake. If it would not, say nothing."""
        return ""

    # A strategy's process is sent its first view whole, and then only what has changed. A game
    # that overrides these two methods to send less is several times faster.

    def changes(self, state: State, since: int) -> str:
        """Return one line for the seat to move. The log had `since` moves at its last turn."""
        return state.view(state.turn or 0).to_json()

    def view_updater(self, first_view_json: str) -> Callable[[str], View]:
        """Return a function that turns each line of `changes`, in order, into a view."""
        return self.view_from_json


class BankingState(State, Protocol):
    """One game against a bank, in progress."""

    @property
    def bank_was_short(self) -> bool:
        """Whether a punter has missed a round because the bank could cover no more."""

    def risks(self) -> tuple[float, ...]:
        """Return a bound on the standard deviation of each seat's score."""

    def absent_move(self) -> str:
        """Return the move to make for a person who has left a shared table."""


class Chips(NamedTuple):
    """What the bank and a new punter start with, and the least that lets either play."""

    bank: int
    purse: int
    least: int


class BankingGame(Game):
    """Seat 0 holds the bank, scores are chips won or lost, and each round takes a new pack.

    If one of its `columns` is `staked`, the table `risk` also has each punter's edge.
    """

    top_score = 0  # there is none
    has_bank = True
    purses: Sequence[int] | None = None  # by seat, if they carry on from an earlier round

    @abstractmethod
    def start(self, names: Names, packs: Packs) -> tuple[BankingState, Display]: ...

    @abstractmethod
    def chips(self) -> Chips: ...

    @abstractmethod
    def one_round(self) -> Self:
        """Return the variant for a shared table, where people change between rounds (T10)."""

    @abstractmethod
    def how_to_bank(self) -> str:
        """Explain enough for a person to be the croupier."""

    def with_purses(self, purses: Sequence[int]) -> Self:
        game = type(self)(self.rules)
        game.purses = purses
        return game

    def stand_in(self) -> Robot:
        return self.croupiers[self.house]

    def results(self, scores: Sequence[int], out: Collection[int]) -> list[str]:
        results = []
        for seat, net in enumerate(scores):
            if seat in out:
                results.append("forfeit")
            elif net > 0:
                results.append("win")
            elif net < 0:
                results.append("loss")
            else:
                results.append("draw")
        return results


def built_ins(game: Game, croupier: bool) -> Mapping[str, Robot]:
    """Return the robots for the croupier's seat, or for the others."""
    return game.croupiers if croupier else game.robots


def names_a_croupier(game: Game, name: str) -> bool:
    """Say whether this is a built-in that only the croupier's seat has."""
    return name.lower() in game.croupiers.keys() - game.robots.keys()
