"""A user sets some restrictions on bots, and the sandbox has fixed limits too."""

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

    @classmethod
    def of(cls, sandbox: bool | None, memory: int | None) -> "Restrictions":
        if sandbox:
            return cls(True, memory or DEFAULT_MEMORY)
        return cls(False, memory or None)

    def __str__(self) -> str:
        memory = f"{size(self.memory)} of memory" if self.memory else "no memory limit"
        where = "in the sandbox" if self.sandbox else "outside the sandbox"
        return f"{where}, with {memory}"


UNRESTRICTED = Restrictions()


class Confinement(NamedTuple):
    """A Confinement holds for one process. With a `scratch` folder, that is in the sandbox."""

    memory: int | None = None
    scratch: str = ""
    readable: Sequence[str] = ()  # besides the system's files
    building: str = ""  # a folder in which it may write and run programs, with child processes
