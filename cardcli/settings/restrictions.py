"""A user sets these restrictions on bots."""

import math
from typing import NamedTuple

from cardcli.system.shortage import BOT
from cardcli.wording import size

# This is the fix on a machine that cannot keep the restrictions.
ELSEWHERE = "run cardcli in a Linux container or virtual machine"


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
            return cls(True, memory or BOT.memory, game_time)
        return cls(False, memory or None, game_time)

    def __str__(self) -> str:
        limits = f"{size(self.memory)} of memory" if self.memory else "no memory limit"
        if self.game_time:
            limits += f" and {self.game_time:g} s for a game"
        where = "in the sandbox" if self.sandbox else "outside the sandbox"
        return f"{where}, with {limits}"


UNRESTRICTED = Restrictions()
