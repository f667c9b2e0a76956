"""Tables laid out for a person to read."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from cardcli.output.formats import Row
from cardcli.stats.elo import AVERAGE


def laid_out(columns: Sequence[str], rows: Sequence[Row], header: bool = True) -> str:
    import tabulate  # late: it is slow to import, and pipes do not need it

    tabulate.MIN_PADDING = 0
    if not rows:
        return "  ".join(columns) if header else ""
    figures = [
        any(isinstance(row[place], int | float | Figure) for row in rows)
        for place in range(len(columns))
    ]
    return tabulate.tabulate(
        [["" if value is None else str(value) for value in row] for row in rows],
        columns if header else (),
        tablefmt="simple" if header else "plain",
        disable_numparse=True,  # or a player called 007 would become 7
        colalign=["right" if is_figure else "left" for is_figure in figures],
    )


class Figure(str):
    """Text that lines up as a number does."""


def _estimate(value: float, low: float | None, high: float | None, places: int) -> list[Any]:
    span = None if low is None else Figure(f"{low:z.{places}f} to {high:z.{places}f}")
    return [Figure(f"{value:z.{places}f}"), span]


def standings(rows: Sequence[Row], header: bool = True) -> str:
    """Fewer and narrower columns than in a file, so that it fits in 80."""
    rated = any(len(row) > 11 and row[2] >= 10 for row in rows)  # before that, Elo says nothing
    forfeits = any(row[6] for row in rows)
    close = [False] + [_overlap(above[9:11], row[9:11]) for above, row in pairwise(rows)]
    shown = []
    for row, near in zip(rows, close, strict=True):
        record = Figure("-".join(map(str, row[3 : 6 + forfeits])))
        cells = [Figure(f"{'~' * near}{row[0]}"), row[1], row[2], record, row[7]]
        cells += _estimate(row[8], row[9], row[10], 2)
        if rated and row[11] is not None:
            spread = "" if row[12] is None else f" +-{row[13] - row[11]:.0f}"
            cells.append(f"{row[11]:.0f}{spread}")
        shown.append(cells + [None] * (7 + rated - len(cells)))
    columns = ["rank", "player", "games", "W-D-L" + "-F" * forfeits, "points", "mean", "95%"]
    notes = ["~ marks a gap to the row above that may be noise: the intervals overlap."] * any(
        close
    )
    notes += [f"Elo: these players average {AVERAGE}."] * rated
    return "\n".join([laid_out(columns + ["elo"] * rated, shown, header), *notes * header])


def _overlap(first: Row, second: Row) -> bool:
    return None in (*first, *second) or bool(second[1] >= first[0])


def head_to_head(rows: Sequence[Row], header: bool = True) -> str:
    shown = [
        [*row[:3], *_estimate(row[3], row[4], row[5], 2), _reading(row[4], row[5])] for row in rows
    ]
    return laid_out(["player", "opponent", "games", "margin", "95%", ""], shown, header)


def _reading(low: float | None, high: float | None) -> str:
    if low is None or high is None:
        return "too little to go on"
    return "ahead" if low > 0 else "behind" if high < 0 else "within the noise"
