"""A shared table's record, which is begun when its first game ends."""

import os
from itertools import count
from pathlib import Path

from cardcli.engine.referee import Referee
from cardcli.errors import BadInput, RunFailed
from cardcli.lobby.config import TableConfig
from cardcli.records.file import Writer
from cardcli.records.format import Header, game_line
from cardcli.system import terminal


class TableRecord:
    """Keeps a table's games, if the server has a folder for them."""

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
            self.writer.append([game_line(referee, game, deal)])
        except (BadInput, RunFailed) as error:
            terminal.warn(f"{error}. Table {self.number} plays on unrecorded")
            self.folder = None

    def _begin(self, folder: Path) -> Writer:
        """An earlier server's records stay as they are."""
        endings = (f"-{run}" if run > 1 else "" for run in count(1))
        paths = (folder / f"table-{self.number}{ending}.jsonl" for ending in endings)
        writer = Writer(str(next(p for p in paths if not os.path.lexists(p))), resume=False)
        setup = self.config.setup
        robots = tuple(each.for_record() for each in self.config.robots)
        writer.begin(
            Header(
                setup.game,
                self.seed,
                setup.seats,
                robots,
                deck=setup.deck_digest,
                table=self.number,
            )
        )
        return writer

    def close(self) -> None:
        if self.writer:
            self.writer.close()
