"""The tables `moves` and `players`. Give each the games in order, then `close` it."""

from collections.abc import Sequence
from dataclasses import dataclass

from cardcli.output import screen
from cardcli.output.formats import Row, Style, TableWriter
from cardcli.output.results import is_on_screen, open_results, print_table, print_text
from cardcli.review.decisions import Decision
from cardcli.review.many import Task

MOVE_COLUMNS = ("game", "move", "seat", "player", "played", "best", "loss", "reason")
PLAYER_COLUMNS = ("player", "games", "decisions", "loss", "mistakes")


class MovesTable:
    """A row for each decision, printed as each game is reviewed."""

    def __init__(self, style: Style) -> None:
        self.style = style
        self.writer = TableWriter(open_results(style), style, MOVE_COLUMNS)

    def add(self, task: Task, found: Sequence[Decision]) -> None:
        number = task.recorded.number
        names = task.recorded.players
        rows: list[Row] = [
            (number, move, seat, names[seat], str(played), str(best), loss, reason)
            for move, seat, _, _, (played, best, loss, _, reason) in found
        ]
        if rows and is_on_screen(self.style):
            print_text(screen.laid_out(MOVE_COLUMNS, rows, not self.style.no_header), signs=True)
        elif rows:
            self.writer.write(rows)

    def close(self) -> None:
        if not is_on_screen(self.style):
            self.writer.close()


@dataclass
class Totals:
    """One player's, over the games so far."""

    games: int = 0
    decisions: int = 0
    loss: float = 0.0
    mistakes: int = 0


class PlayersTable:
    """A row for each player, the least loss first."""

    def __init__(self, style: Style) -> None:
        self.style = style
        self.totals: dict[str, Totals] = {}

    def add(self, task: Task, found: Sequence[Decision]) -> None:
        for name in task.players:
            self.totals.setdefault(name, Totals()).games += 1
        for decision in found:
            totals = self.totals[task.recorded.players[decision.seat]]
            totals.decisions += 1
            totals.loss += decision.judgement.loss
            totals.mistakes += decision.judgement.is_mistake

    def close(self) -> None:
        rows = [
            (name, own.games, own.decisions, own.loss / own.games, own.mistakes)
            for name, own in self.totals.items()
        ]
        print_table(self.style, PLAYER_COLUMNS, sorted(rows, key=lambda row: row[3]))
