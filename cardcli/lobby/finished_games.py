"""A finished game is kept in two ways: for its players to review, and in the table's record."""

import json
from collections.abc import Collection, Sequence
from pathlib import Path

from cardcli.engine.referee import Referee
from cardcli.entries.entry import BUILT_IN, HUMAN, Entry
from cardcli.errors import BadInput, RunFailed
from cardcli.lobby.config import TableConfig
from cardcli.lobby.protocol import FINISHED_GAME
from cardcli.records.file import Writer, begin_new
from cardcli.records.format import Header, RecordedGame, RecordedPlayer, game_line, read_game
from cardcli.system import terminal


class FinishedGame:
    """A FinishedGame is a game as its players may review it and keep it.

    Every card in it has been played, so it hides nothing. It never holds the table's seed.
    """

    def __init__(
        self, referee: Referee, table: int, robots: Sequence[Entry], helped: Collection[str]
    ) -> None:
        self.game = referee.game
        self.story = referee.history()
        self.table = table
        self.helped = helped
        # What the host's own bots are made of, and why they fail, is the host's business.
        fields = json.loads(game_line(referee, 1, 1))
        fields.pop("causes", None)
        self.line = json.dumps(fields, ensure_ascii=False)
        built_in = {each.name: each.for_record() for each in robots if each.kind == BUILT_IN}
        self.players = [built_in.get(name) or _unknown(name) for name in referee.names]

    def _header(self, person: str) -> Header:
        own = RecordedPlayer(person, {}, HUMAN, False, HUMAN)
        players = tuple(own if each.name == person else each for each in self.players)
        header = Header(self.game, "", len(players), players, deck="unknown", table=self.table)
        return header._replace(helped=person in self.helped)

    def recorded(self) -> RecordedGame:
        return read_game(self.line, self._header(""), "")

    def to_keep(self, person: str) -> str:
        """Return the line from which this person's client makes a record."""
        return f"{FINISHED_GAME}{self._header(person).line()}\t{self.line}"


def _unknown(name: str) -> RecordedPlayer:
    return RecordedPlayer(name, {}, f"lobby {name}", False, f"lobby {name}")


class TableRecord:
    """A TableRecord keeps a table's games, if the server has a folder for them."""

    def __init__(self, folder: Path | None, number: int, config: TableConfig, seed: str) -> None:
        self.folder = folder
        self.number = number
        self.config = config
        self.seed = seed
        self.writer: Writer | None = None

    def add(self, referee: Referee, game: int, deal: int) -> None:
        if self.folder is None:
            return
        try:
            self.writer = self.writer or self._begin(self.folder)
            self.writer.add_game(referee, game, deal)
        except (BadInput, RunFailed) as error:
            terminal.warn(f"{error}. Table {self.number} plays on unrecorded")
            self.folder = None

    def _begin(self, folder: Path) -> Writer:
        """Begin the record when the first game ends, and leave an earlier server's alone."""
        setup = self.config.setup
        robots = tuple(each.for_record() for each in self.config.robots)
        header = Header(
            setup.game, self.seed, setup.seats, robots, deck=setup.deck_digest, table=self.number
        )
        return begin_new(folder, f"table-{self.number}", header)

    def close(self) -> None:
        if self.writer:
            self.writer.close()
