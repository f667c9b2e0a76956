"""A shared table's record, which is begun when its first game ends."""

import os
from itertools import count
from pathlib import Path

from cardcli import terminal
from cardcli.engine import Referee
from cardcli.errors import BadInput, RunFailed
from cardcli.files import record
from cardcli.lobby.setup import Plan


class Book:
    def __init__(self, folder: Path | None, number: int, plan: Plan, seed: str) -> None:
        self.folder, self.number, self.plan, self.seed = folder, number, plan, seed
        self.writer: record.Writer | None = None

    def add(self, referee: Referee, game: int, deal: int) -> None:
        if self.folder is None:
            return
        try:
            self.writer = self.writer or self._begin(self.folder)
            self.writer.append([record.as_line(referee.transcript(game, deal))])
        except (BadInput, RunFailed) as error:
            terminal.warn(f"{error}. Table {self.number} plays on unrecorded")
            self.folder = None

    def _begin(self, folder: Path) -> record.Writer:
        """An earlier server's records stay as they are."""
        endings = (f"-{run}" * (run > 1) for run in count(1))
        paths = (folder / f"table-{self.number}{ending}.jsonl" for ending in endings)
        writer = record.Writer(str(next(p for p in paths if not os.path.lexists(p))), resume=False)
        plan = self.plan
        about = {"game": plan.game.name, "seed": self.seed, "seats": plan.seats}
        robots = [robot.described() for robot in plan.robots]
        writer.begin(about | {"rules": dict(plan.rules), "players": robots, "table": self.number})
        return writer

    def close(self) -> None:
        if self.writer:
            self.writer.close()
