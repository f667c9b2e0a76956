"""What every process that referees does: keep its bots, and hand on what they print."""

from cardcli.entries.entry import Entry
from cardcli.errors import Fault
from cardcli.match.playing import Batch, Note
from cardcli.players.bots import BotCache
from cardcli.process.child import Launcher


class NoteTaker:
    """A subclass makes `bots`, and sets `batch` and `number` to the game in hand."""

    bots: BotCache

    def __init__(self, launcher: Launcher) -> None:
        self.launcher, self.batch, self.number = launcher, Batch(), 0

    def note(self, name: str, text: str) -> None:
        self.batch.notes.append(Note(self.number, name, text))

    def admit(self, entry: Entry) -> tuple[Fault | None, list[Note]]:
        self.batch = Batch()
        return self.bots.admit(entry), self.batch.notes

    def close(self) -> list[Note]:
        self.batch = Batch()
        self.bots.close()
        self.launcher.close()
        return self.batch.notes
