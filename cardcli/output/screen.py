"""Tables laid out for a person to read."""

from collections.abc import Sequence
from itertools import pairwise
from textwrap import fill

from cardcli.output.formats import Row
from cardcli.stats.elo import AVERAGE
from cardcli.stats.gaps import Gap
from cardcli.stats.grades import Grade
from cardcli.stats.standings import HeadToHead, Standing, Tally
from cardcli.wording import brief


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


def within(width: int, columns: Sequence[str], rows: Sequence[Row], header: bool) -> str:
    """A table that would be too wide becomes a paragraph for each row."""
    table = laid_out(columns, rows, header)
    if max(map(len, table.split("\n"))) <= width + 2:
        return table
    pairs = (zip(columns, row, strict=True) for row in rows)
    lines = (", ".join(f"{key} {cell}" for key, cell in row if cell is not None) for row in pairs)
    return "\n".join(fill(line, width, subsequent_indent="  ") for line in lines)


class Figure(str):
    """Text that lines up as a number does."""


def _estimate(value: float, low: float | None, high: float | None, places: int) -> list[str | None]:
    span = None if low is None else Figure(f"{low:z.{places}f} to {high:z.{places}f}")
    return [Figure(f"{value:z.{places}f}"), span]


def standings(tally: Tally, header: bool = True) -> str:
    notes = [*standings_legend(tally), *tally.few_deals()] if header else []
    return "\n".join([laid_out(*standings_cells(tally), header), *notes])


def standings_cells(tally: Tally) -> tuple[list[str], list[Row]]:
    """Fewer and narrower columns than in a file, so that they fit in 80."""
    rows = tally.standings()
    rated = _shows_elo(tally)
    close = _close(rows, tally.by_elo())
    forfeits = any(row.forfeits for row in rows)
    shown: list[Row] = []
    for row in rows:
        rank = f"~{row.rank}" if row.player in close else row.rank
        counts = f"{row.wins}-{row.draws}-{row.losses}" + (f"-{row.forfeits}" if forfeits else "")
        cells = [Figure(rank), row.player, row.games, Figure(counts), row.points]
        cells += _estimate(row.mean, row.mean_low, row.mean_high, 2)
        shown.append([*cells, _elo(row)] if rated else cells)
    columns = [
        "rank",
        "player",
        "games",
        "W-D-L-F" if forfeits else "W-D-L",
        "points",
        "mean",
        "95%",
    ]
    return [*columns, "elo"] if rated else columns, shown


def standings_legend(tally: Tally) -> list[str]:
    lines = []
    if _close(tally.standings(), tally.by_elo()):
        lines.append("~ marks a gap to the row above that may be noise: the intervals overlap.")
    if _shows_elo(tally):
        lines.append(f"Elo: these players average {AVERAGE}.")
    return lines


def _shows_elo(tally: Tally) -> bool:
    """It says nothing after a few games, and misleads among entries that never met."""
    enough = any(row.elo and row.games >= 10 for row in tally.standings())
    return tally.by_elo() or (enough and not tally.field.references)


def _elo(row: Standing) -> str | None:
    if row.elo is None:
        return None
    return f"{row.elo:.0f}" + ("" if row.elo_high is None else f" +-{row.elo_high - row.elo:.0f}")


def _close(rows: Sequence[Standing], by_elo: bool) -> set[str]:
    """The players whose interval overlaps that of the row above."""
    ends = [(r.elo_low, r.elo_high) if by_elo else (r.mean_low, r.mean_high) for r in rows]
    return {
        row.player
        for row, ((low, _), (_, high)) in zip(rows[1:], pairwise(ends), strict=True)
        if low is None or high is None or high >= low
    }


def head_to_head(rows: Sequence[HeadToHead], header: bool = True) -> str:
    shown = [
        [player, opponent, games, *_estimate(margin, low, high, 2), _in_words(low, high)]
        for player, opponent, games, margin, low, high in rows
    ]
    return laid_out(["player", "opponent", "games", "margin", "95%", ""], shown, header)


def _in_words(low: float | None, high: float | None) -> str:
    if low is None or high is None:
        return "too few deals to tell"
    return "ahead" if low > 0 else "behind" if high < 0 else "no clear difference"


def gaps(rows: Sequence[Gap], header: bool = True) -> str:
    words = {"behind": "ruled out", "no clear difference": "may be the best"}
    shown = [
        [player, *_estimate(gap, low, high, 2), words.get(told := _in_words(low, high), told)]
        for player, gap, low, high in rows[1:]
    ]
    leader = [[row.player, None, None, "leads"] for row in rows[:1]]
    return laid_out(["player", "gap", "interval", ""], [*leader, *shown], header)


def grades(rows: Sequence[Grade], header: bool = True) -> str:
    """The notes are too long for a column, so they follow."""
    shown = [
        [
            row.player,
            *(
                [None, None]
                if row.grade is None
                else _estimate(row.grade, row.grade_low, row.grade_high, 2)
            ),
            row.faults,
            brief(row.plays_like or "", 30),
        ]
        for row in rows
    ]
    notes = [
        fill(f"{row.player}: {row.note}", 78, subsequent_indent="  ") for row in rows if row.note
    ]
    table = laid_out(["player", "grade", "95%", "faults", "plays like"], shown, header)
    return "\n\n".join([table, *notes])
