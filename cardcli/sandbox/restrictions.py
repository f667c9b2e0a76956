"""The restrictions that a user sets, and the fixed limits of the sandbox."""

from collections.abc import Sequence
from typing import NamedTuple

from cardcli.wording import size

DEFAULT_MEMORY = 1 << 30
MOST_THREADS = 100
MOST_OPEN_FILES = 256
SCRATCH_SIZE = 64 << 20
MOST_SCRATCH_FILES = 1000


class Restrictions(NamedTuple):
    """What holds for every strategy file and program of a match."""

    sandbox: bool = False
    memory: int | None = None  # bytes

    @classmethod
    def of(cls, sandbox: bool | None, memory: int | None) -> "Restrictions":
        return cls(bool(sandbox), memory or (DEFAULT_MEMORY if sandbox else None))

    def __str__(self) -> str:
        memory = f"{size(self.memory)} of memory" if self.memory else "no memory limit"
        return f"{'in the sandbox' if self.sandbox else 'outside the sandbox'}, with {memory}"


UNRESTRICTED = Restrictions()


class Confinement(NamedTuple):
    """What holds for one process. With a `scratch` folder, it is in the sandbox."""

    memory: int | None = None
    scratch: str = ""
    readable: Sequence[str] = ()  # besides the system's files
    building: str = ""  # a folder in which it may write and run programs, with child processes
