"""The tables `moves`, `players` and `kinds`. Give each the games in order, then `close` it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from cardcli.coach.decisions import Decision, by_kind
from cardcli.coach.many import Task
from cardcli.games.koltsina.judging.judgement import MISTAKE_IN_POINTS
from cardcli.games.koltsina.moves import Move
from cardcli.output import screen
from cardcli.output.formats import Row, Style, TableWriter
from cardcli.output.results import is_on_screen, open_results, print_table, print_text
from cardcli.system import terminal

MOVE_COLUMNS = (
    *("game", "move", "seat", "player", "played", "best", "loss", "reason"),
    *("advice", "chance", "chance_lost", "kind"),
)
PLAYER_COLUMNS = ("player", "games", "decisions", "loss", "mistakes", "chance_lost")
KIND_COLUMNS = ("player", "kind", "moves", "chance_lost")


class MovesTable:
    """A row for each decision, printed as each game is reviewed."""

    def __init__(self, style: Style) -> None:
        self.style = style
        self.writer = TableWriter(open_results(style), style, MOVE_COLUMNS)

    def add(self, task: Task, found: Sequence[Decision]) -> None:
        number = task.recorded.number
        names = task.recorded.players
        rows: list[Row] = [
            (
                number,
                move,
                seat,
                names[seat],
                *(str(v) if type(v) is Move else v for v in judgement),
            )
            for move, seat, _, _, judgement in found
        ]
        if rows and is_on_screen(self.style):
            # The reasons are too long for a column, so they follow.
            columns, *cells = [(*row[:7], *row[8:]) for row in (MOVE_COLUMNS, *rows)]
            table = screen.laid_out(list(map(str, columns)), cells, not self.style.no_header)
            reasons = [f"Move {e.move}: {e.judgement.reason}" for e in found if e.judgement.grade]
            print_text("\n".join([table, *map(terminal.wrapped, reasons), ""]), signs=True)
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
    chance_lost: float = 0.0
    kinds: list[tuple[str, float]] = field(default_factory=list)


class PlayersTable:
    """A row for each player, the least loss first."""

    def __init__(self, style: Style) -> None:
        self.style = style
        self.totals: dict[str, Totals] = {}

    def add(self, task: Task, found: Sequence[Decision]) -> None:
        for name in task.players:
            self.totals.setdefault(name, Totals()).games += 1
        for decision in found:
            judgement = decision.judgement
            totals = self.totals[task.recorded.players[decision.seat]]
            totals.decisions += 1
            totals.loss += judgement.loss
            totals.mistakes += judgement.loss >= MISTAKE_IN_POINTS
            totals.chance_lost += judgement.chance_lost
            if judgement.kind:
                totals.kinds.append((judgement.kind, judgement.chance_lost))

    def close(self) -> None:
        rows = [
            (name, n := own.games, own.decisions, own.loss / n, own.mistakes, own.chance_lost / n)
            for name, own in self.totals.items()
        ]
        print_table(self.style, PLAYER_COLUMNS, sorted(rows, key=lambda row: row[3]))


class KindsTable(PlayersTable):
    """A row for each player and kind of mistake, the costliest kind first."""

    def close(self) -> None:
        rows = [
            (name, kind, count, lost / own.games)
            for name, own in self.totals.items()
            for kind, count, lost in by_kind(own.kinds)
        ]
        print_table(self.style, KIND_COLUMNS, rows)
