"""A person and every kind of bot are players, and have this much in common."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple, Protocol

from cardcli.engine.game import Game, State
from cardcli.entries.entry import BUILT_IN, Entry
from cardcli.errors import RETIRED, Fault
from cardcli.process.child import Printed
from cardcli.settings.restrictions import UNRESTRICTED, Restrictions
from cardcli.system import shortage


class Player(Protocol):
    """A Player makes the moves of a seat."""

    def start(self, seat: int, seats: int, seed: str) -> None:
        """A game begins. If a bot fails to start, that is the fault of its first move."""

    def choose(self, state: State, seat: int) -> object:
        """Answer the view of `seat`, which is all that it may be shown; or raise a Fault."""

    def end(self, scores: Sequence[int]) -> None: ...

    def close(self) -> None:
        """Its next game starts afresh."""


class Retired:
    """Retired sits in for an entry that reached `max_faults`, and forfeits at its first turn."""

    def start(self, seat: int, seats: int, seed: str) -> None:
        pass

    def choose(self, state: State, seat: int) -> object:
        raise Fault(RETIRED, "it had reached max_faults")

    def end(self, scores: Sequence[int]) -> None:
        pass

    def close(self) -> None:
        pass


class Delegate:
    """A Delegate is a Player that changes only how another one chooses."""

    player: Player

    def start(self, seat: int, seats: int, seed: str) -> None:
        self.player.start(seat, seats, seed)

    def end(self, scores: Sequence[int]) -> None:
        self.player.end(scores)

    def close(self) -> None:
        self.player.close()


_MOST_PRINTED_IN_A_GAME = 1 << 20

OnPrint = Callable[[str, str], None]  # takes a bot's name and what it printed


class BotSetup(NamedTuple):
    """A BotSetup says how the bots of one referee are run."""

    game: Game
    move_time: float  # seconds, for a bot that has a process of its own
    on_print: OnPrint
    here: Collection[str] = (BUILT_IN,)  # the kinds of entry that play in the referee's process
    time_here: float = math.inf  # the seconds that those have for a move
    jobs: int = 1  # how many referees share the machine
    debug: bool = False
    restrictions: Restrictions = UNRESTRICTED
    temporary: str = ""  # a folder that those referees share; without it, each makes its own


class Bot(ABC):
    """A Bot is one copy of an entry, and plays one seat at a time."""

    def __init__(self, entry: Entry, game: Game, move_time: float, on_print: OnPrint):
        self.entry = entry
        self.game = game
        self.on_print = on_print
        self.limit = move_time
        self.printed_in_game = 0

    @abstractmethod
    def prepare(self) -> None:
        """Load it or launch it, unless that is done. Raise a Fault if it cannot be."""

    @abstractmethod
    def start(self, seat: int, seats: int, seed: str) -> None: ...

    @abstractmethod
    def choose(self, state: State, seat: int) -> object: ...

    def end(self, scores: Sequence[int]) -> None:
        self.printed_in_game = 0

    @abstractmethod
    def close(self) -> None: ...

    def verdict(self, fault: Fault) -> Fault:
        """Return a fault as it counts against the bot. Raise RunFailed if it is the machine's."""
        said = f"{fault.cause}\n{fault.trace}"
        shortage.check_allowance(self.entry.name, said, shortage.BOT, self.writes_in())
        return fault

    def writes_in(self) -> list[str]:
        """Return the folders in which it is likely to write, the temporary one first."""
        return [shortage.temporary_folder(), self.entry.folder or "."]

    def too_slow(self) -> Fault:
        return Fault("timeout", f"it took more than {self.limit:g} s over a move")

    def pass_on(self, printed: Printed) -> None:
        """Give what the bot has printed to `on_print`, up to a limit for each game."""
        if not printed.size:
            return
        text = printed.take()
        if printed.unwanted and not text:
            return
        if self.printed_in_game <= _MOST_PRINTED_IN_A_GAME:
            self.printed_in_game += len(text) + 1
            if self.printed_in_game > _MOST_PRINTED_IN_A_GAME:
                text += "\n(over 1 MB in this game; the rest is left out)"
            self.on_print(self.entry.name, text)
