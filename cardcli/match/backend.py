"""Where a run's games are played."""

from abc import ABC, abstractmethod
from collections.abc import Generator, Iterable

from cardcli.errors import Fault
from cardcli.match.batch import Batch, Note
from cardcli.match.schedule import Match
from cardcli.players.entry import Entry


class Backend(ABC):
    """Plays games: `Interactive` in this process, `WorkerPool` on this machine, or a `Cluster`."""

    @abstractmethod
    def admit(self, entry: Entry) -> tuple[Fault | None, list[Note]]:
        """Start a bot. Returns why it cannot play, if it cannot, and what it printed."""

    def prepare(self, match: Match) -> None:  # noqa: B027
        """The last chance to raise BadInput, now that the match is settled."""

    @abstractmethod
    def play(
        self, match: Match, numbers: Iterable[int], count: int, recorded: bool
    ) -> Generator[Batch, None, None]:
        """The games, in order. `count` is about how many they are."""

    @abstractmethod
    def close(self) -> list[Note]:
        """End every process. Returns what bots printed as they went."""
