"""Prints the rows of `review --show moves`, `players` and `kinds`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from operator import itemgetter

from cardcli.coach.decisions import Decision, by_kind
from cardcli.coach.reviewing import Task, reviewing
from cardcli.errors import BadInput
from cardcli.games.koltsina.judging.judgement import MISTAKE_IN_POINTS
from cardcli.games.koltsina.judging.reasons import KINDS
from cardcli.output import screen
from cardcli.output.formats import Row, Style, TableWriter
from cardcli.output.stdout import is_on_screen, open_results, print_table, print_text
from cardcli.records.file import Reader
from cardcli.records.format import RecordedGame
from cardcli.system import signals, terminal
from cardcli.wording import counted

MOVE_COLUMNS = (
    *("game", "move", "seat", "player", "played", "best", "loss", "reason"),
    *("advice", "chance", "chance_lost", "kind"),
)
PLAYER_COLUMNS = ("player", "games", "decisions", "loss", "mistakes", "chance_lost")
KIND_COLUMNS = ("player", "kind", "moves", "chance_lost")
_LONGEST_MOVE = "10S AC AD AH AS 2C 2D 2H"


def as_shown(columns: Sequence[str], rows: Iterable[Row]) -> list[Row]:
    """Return the rows for a screen, where a chance is a percentage as it is in a sentence."""
    shown: list[Row] = []
    for row in rows:
        cells = list(row)
        for place, cell in enumerate(row):
            if isinstance(cell, float):
                form = ".1%" if columns[place].startswith("chance") else ".2f"
                cells[place] = screen.Figure(format(cell, form))
        shown.append(cells)
    return shown


def _print_table(style: Style, columns: Sequence[str], rows: Sequence[Row]) -> None:
    print_table(style, columns, as_shown(columns, rows) if is_on_screen(style) else rows)


class MoveRows:
    """MoveRows has a row for each decision, and prints it as soon as its game is reviewed."""

    def __init__(self, style: Style) -> None:
        self.style = style
        self.writer = TableWriter(open_results(style), style, MOVE_COLUMNS)

    def make_room(self, reader: Reader) -> None:
        """Make the columns wide enough for every game of this record, and not only the first."""
        if not self.style.is_for_people or is_on_screen(self.style):
            return
        names = [player.name for player in reader.header.players]
        self.writer.make_room("game", reader.count_lines())
        self.writer.make_room("player", *names, *reader.guests())
        self.writer.make_room("kind", *KINDS)
        for column in "played", "best", "advice":
            self.writer.make_room(column, _LONGEST_MOVE)

    def add(self, task: Task, found: Sequence[Decision]) -> None:
        if not found:
            return
        rows = [_move_row(task.recorded, decision) for decision in found]
        if is_on_screen(self.style):
            self._print_on_screen(rows, found)
        else:
            self.writer.write(rows)

    def _print_on_screen(self, rows: Sequence[Row], found: Sequence[Decision]) -> None:
        """The reasons are too long for a column, so they follow the rows."""
        reason = MOVE_COLUMNS.index("reason")
        columns = MOVE_COLUMNS[:reason] + MOVE_COLUMNS[reason + 1 :]
        cells = [(*row[:reason], *row[reason + 1 :]) for row in rows]
        lines = [screen.laid_out(columns, as_shown(columns, cells), not self.style.no_header)]
        for decision in found:
            if decision.judgement.grade:
                lines.append(terminal.wrapped(f"Move {decision.move}: {decision.judgement.reason}"))
        print_text("\n".join([*lines, ""]), signs=True)

    def close(self) -> None:
        if not is_on_screen(self.style):
            self.writer.close()


def _move_row(game: RecordedGame, decision: Decision) -> Row:
    judged = decision.judgement
    return (
        *(game.number, decision.move, decision.seat, game.players[decision.seat]),
        *(str(judged.played), str(judged.best), judged.loss, judged.reason),
        *(str(judged.advice), judged.chance, judged.chance_lost, judged.kind),
    )


@dataclass
class Totals:
    """Totals holds one player's sums over the games so far."""

    games: int = 0
    decisions: int = 0
    loss: float = 0.0
    mistakes: int = 0
    chance_lost: float = 0.0
    kinds: list[tuple[str, float]] = field(default_factory=list)


class PlayerRows:
    """PlayerRows has a row for each player, with the least loss first."""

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
        rows = []
        for name, own in self.totals.items():
            loss = own.loss / own.games
            chance_lost = own.chance_lost / own.games
            rows.append((name, own.games, own.decisions, loss, own.mistakes, chance_lost))
        rows.sort(key=itemgetter(PLAYER_COLUMNS.index("loss")))
        _print_table(self.style, PLAYER_COLUMNS, rows)


class KindRows(PlayerRows):
    """KindRows has a row for each player and kind of mistake, with the costliest kind first."""

    def close(self) -> None:
        rows = []
        for name, own in self.totals.items():
            for kind, moves, lost in by_kind(own.kinds):
                rows.append((name, kind, moves, lost / own.games))
        _print_table(self.style, KIND_COLUMNS, rows)


ROWS: dict[str, type[MoveRows | PlayerRows]] = {
    "moves": MoveRows,
    "players": PlayerRows,
    "kinds": KindRows,
}


def print_rows(rows: MoveRows | PlayerRows, tasks: Iterable[Task], jobs: int, count: int) -> None:
    """Review the games and print their rows. If it is stopped, print those that it has."""
    done = 0
    try:
        with reviewing(tasks, jobs, count) as reviews:
            for task, found in reviews:
                with signals.uninterrupted():
                    rows.add(task, found)
                    done += 1
    except (KeyboardInterrupt, BadInput) as error:
        if done:
            rows.close()
            error.add_note(f"The review stopped after {counted(done, 'game')}.")
        raise
    rows.close()
