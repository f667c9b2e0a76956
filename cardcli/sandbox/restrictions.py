"""A user sets some restrictions on bots, and the sandbox has fixed limits too."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from cardcli.wording import size

DEFAULT_MEMORY = 1 << 30
MOST_THREADS = 100
MOST_OPEN_FILES = 256
SCRATCH_SIZE = 64 << 20
MOST_SCRATCH_FILES = 1000


class Restrictions(NamedTuple):
    """Restrictions hold for every strategy file and program of a match."""

    sandbox: bool = False
    memory: int | None = None  # bytes
    game_time: float | None = None  # seconds, for all of a bot's turns in one game

    @classmethod
    def of(
        cls, sandbox: bool | None, memory: int | None, game_time: float | None = None
    ) -> "Restrictions":
        if game_time == math.inf:
            game_time = None
        if sandbox:
            return cls(True, memory or DEFAULT_MEMORY, game_time)
        return cls(False, memory or None, game_time)

    def __str__(self) -> str:
        limits = f"{size(self.memory)} of memory" if self.memory else "no memory limit"
        if self.game_time:
            limits += f" and {self.game_time:g} s for a game"
        where = "in the sandbox" if self.sandbox else "outside the sandbox"
        return f"{where}, with {limits}"


UNRESTRICTED = Restrictions()


class Confinement(NamedTuple):
    """A Confinement holds for one process. With a `scratch` folder, that is in the sandbox."""

    memory: int | None = None
    scratch: str = ""
    readable: Sequence[str] = ()  # besides the system's files
    building: str = ""  # a folder in which it may write and run programs, with child processes
