"""The form of each table on a screen, with fewer columns than in a file, to fit in 80."""

from collections.abc import Sequence
from itertools import pairwise
from textwrap import fill

from cardcli.output.formats import Row
from cardcli.stats.elo import AVERAGE
from cardcli.stats.gaps import Gap
from cardcli.stats.grades import Grade
from cardcli.stats.interval import VERY_FEW_DEALS
from cardcli.stats.risk import Risk
from cardcli.stats.sequential import Verdict
from cardcli.stats.standings import Standing, Tally
from cardcli.wording import counted

_NARROWEST_NAME = 12


class Figure(str):
    """Text that lines up as a number does."""


def laid_out(columns: Sequence[str], rows: Sequence[Row], header: bool = True) -> str:
    import tabulate  # late: it is slow to import, and pipes do not need it

    tabulate.MIN_PADDING = 0
    if not rows:
        return "  ".join(columns) if header else ""
    return tabulate.tabulate(
        [[_text(value) for value in row] for row in rows],
        columns if header else (),
        tablefmt="simple" if header else "plain",
        disable_numparse=True,  # or a player called 007 would become 7
        colalign=[_alignment(column) for column in zip(*rows, strict=True)],
    )


def _text(value: object) -> str:
    return "" if value is None else str(value)


def _alignment(column: Sequence[object]) -> str:
    if any(isinstance(value, int | float | Figure) for value in column):
        return "right"
    return "left"


def within(width: int, columns: Sequence[str], rows: Sequence[Row], header: bool) -> str:
    """Lay out a table. One that would be too wide becomes a paragraph for each row."""
    table = laid_out(columns, rows, header)
    if max(map(len, table.split("\n"))) <= width + 2:
        return table
    paragraphs = []
    for row in rows:
        cells = zip(columns, row, strict=True)
        line = ", ".join(f"{column} {cell}" for column, cell in cells if cell is not None)
        paragraphs.append(fill(line, width, subsequent_indent="  "))
    return "\n".join(paragraphs)


def games(columns: Sequence[str], rows: Sequence[Row], header: bool) -> str:
    """Lay out any table that lists games, without the columns that have nothing in them."""
    used = [place for place in range(len(columns)) if any(row[place] is not None for row in rows)]
    titles = [columns[place] for place in used]
    if "player_2" in titles:  # With so many seats, the scores' titles take too much room.
        titles = ["" if title.startswith("score_") else title for title in titles]
    return laid_out(titles, [[row[place] for place in used] for row in rows], header)


def _figure(value: float | None) -> Figure | None:
    if value is None:
        return None
    return Figure(f"{value:z.2f}")


def _interval(low: float | None, high: float | None) -> Figure | None:
    if low is None or high is None:
        return None
    return Figure(f"{low:z.2f} to {high:z.2f}")


def standings(tally: Tally, header: bool = True) -> str:
    lines = [laid_out(*standings_cells(tally), header)]
    if header:
        lines += standings_legend(tally)
    return "\n".join(lines)


def standings_cells(tally: Tally) -> tuple[list[str], list[Row]]:
    """Return the titles and the rows of the standings, for a screen or a page."""
    rows = tally.standings()
    close = _close(tally)
    columns: dict[str, Sequence[object]] = {
        "rank": [_rank(row, row.player in close) for row in rows],
        "player": [row.player for row in rows],
        "games": [row.games for row in rows],
        **_results(rows),
        "points": [row.points for row in rows],
        "mean": [_figure(row.mean) for row in rows],
    }
    if any(row.mean_low is not None for row in rows):
        columns["95%"] = [_interval(row.mean_low, row.mean_high) for row in rows]
    if _shows_elo(tally):
        columns["elo"] = [_elo(row) for row in rows]
    return list(columns), list(zip(*columns.values(), strict=True))


def _rank(row: Standing, is_close: bool) -> Figure:
    if is_close:
        return Figure(f"~{row.rank}")
    return Figure(row.rank)


def _results(rows: Sequence[Standing]) -> dict[str, list[Figure]]:
    """Return one column with the wins, draws and losses, and the forfeits if there are any."""
    if any(row.forfeits for row in rows):
        return {"W-D-L-F": [Figure(f"{r.wins}-{r.draws}-{r.losses}-{r.forfeits}") for r in rows]}
    return {"W-D-L": [Figure(f"{row.wins}-{row.draws}-{row.losses}") for row in rows]}


def standings_legend(tally: Tally) -> list[str]:
    """Return the notes under the standings. They speak only of intervals that are shown."""
    rows = tally.standings()
    lines = []
    close = _close(tally)
    mark = "~ marks a gap to the row above that may be noise"
    if not all(close.values()):
        lines.append(f"{mark}.")
    elif close and tally.by_elo():
        lines.append(f"{mark}: the Elo intervals overlap.")
    elif close:
        lines.append(f"{mark}: the intervals overlap.")
    ends = [row.mean_high for row in rows]
    if _shows_elo(tally):
        lines.append(f"Elo: these players average {AVERAGE}.")
        ends += [row.elo_high for row in rows]
    if tally.has_few_deals():
        lines.append(few_deals(tally, has_intervals=any(end is not None for end in ends)))
    return lines


def few_deals(tally: Tally, has_intervals: bool) -> str:
    """Return the note for a table that comes from few deals."""
    deals = counted(tally.deals, "deal")
    if has_intervals:
        return f"Only {deals}: the intervals are rough, and may be too narrow."
    return f"Only {deals}: these results may be luck."


def _shows_elo(tally: Tally) -> bool:
    """Elo says nothing after a few games, and misleads among entries that never met."""
    enough = any(row.elo and row.games >= 10 for row in tally.standings())
    return tally.by_elo() or (enough and not tally.field.references)


def _elo(row: Standing) -> str | None:
    if row.elo is None:
        return None
    if row.elo_high is None:
        return f"{row.elo:.0f}"
    return f"{row.elo:.0f} +-{row.elo_high - row.elo:.0f}"


def _close(tally: Tally) -> dict[str, bool]:
    """Return the players who are not clearly behind the row above.

    Each has True if both rows show an interval, so that a reader can see them overlap.
    """
    close = {}
    for above, row in pairwise(tally.standings()):
        if tally.by_elo():
            low, high = above.elo_low, row.elo_high
            are_shown = None not in (low, high)
        else:
            low, high = _end(tally, above, above.mean_low), _end(tally, row, row.mean_high)
            are_shown = None not in (above.mean_low, row.mean_high)
        if low is None or high is None or high >= low:
            close[row.player] = are_shown
    return close


def _end(tally: Tally, row: Standing, end: float | None) -> float | None:
    """A mean has no interval if it was the same in every deal. After many deals, that is sure."""
    if end is None and tally.means[row.player].deals >= VERY_FEW_DEALS:
        return row.mean
    return end


def without_empty(
    columns: Sequence[str], rows: Sequence[Row], column: str
) -> tuple[Sequence[str], Sequence[Row]]:
    """Return a table's titles and rows, without this `column` if it has nothing in it."""
    place = columns.index(column)
    if any(row[place] for row in rows):
        return columns, rows
    rest = [[*row[:place], *row[place + 1 :]] for row in rows]
    return [*columns[:place], *columns[place + 1 :]], rest


def head_to_head(tally: Tally, header: bool = True) -> str:
    shown = []
    for player, opponent, games, margin, low, high in tally.head_to_head():
        if low is not None and high is not None:
            words = _in_words(low, high)
        elif tally.banking:
            words = "cannot tell"
        elif tally.margins[player, opponent].deals < VERY_FEW_DEALS:
            words = "too few deals to tell"
        else:
            words = "the same in every deal"
        shown.append([player, opponent, games, _figure(margin), _interval(low, high), words])
    columns = ["player", "opponent", "games", "margin", "95%", ""]
    return laid_out(*without_empty(columns, shown, "95%"), header)


def verdict(row: Verdict, width: int, header: bool = True) -> str:
    cells = {
        "a": row.a,
        "b": row.b,
        "games": row.games,
        "margin": _figure(row.margin),
        "interval": _interval(row.margin_low, row.margin_high),
        "verdict": row.verdict,
        "W-D-L": Figure(f"{row.wins}-{row.draws}-{row.losses}"),
    }
    return within(width, list(cells), [list(cells.values())], header)


def short_margin(margin: float, largest: float) -> str:
    """Return a margin for a cell of a grid. If the `largest` is wide, none has decimals."""
    if largest < 10:
        return f"{margin:+z.1f}"
    return f"{margin:+z,.0f}"


def _in_words(
    low: float, high: float, behind: str = "behind", unclear: str = "no clear difference"
) -> str:
    if low > 0:
        return "ahead"
    if high < 0:
        return behind
    return unclear


def gaps(rows: Sequence[Gap], tally: Tally, header: bool = True) -> str:
    shown: list[Row] = [[leader.player, None, None, "leads"] for leader in rows[:1]]
    has_too_few = tally.means_compare() and tally.deals < VERY_FEW_DEALS
    for player, gap, low, high in rows[1:]:
        if low is not None and high is not None:
            words = _in_words(low, high, behind="ruled out", unclear="may be the best")
        elif has_too_few:
            words = "too few deals to tell"
        else:
            words = "cannot tell"
        shown.append([player, _figure(gap), _interval(low, high), words])
    columns = ["player", "gap", "interval", ""]
    return laid_out(*without_empty(columns, shown, "interval"), header)


RISK_LEGEND = (
    "edge: the chips lost for each chip staked.",
    "ruined: the games that end with less than the smallest stake.",
    "worst, median, best: the score of one game.",
)


def risk(rows: Sequence[Risk], header: bool = True) -> str:
    parts = [_with_long_names_wrapped(*cells, header) for cells in risk_cells(rows)]
    if header:
        parts.append("\n".join(RISK_LEGEND))
    return "\n\n".join(parts)


def _with_long_names_wrapped(columns: Sequence[str], rows: Sequence[Row], header: bool) -> str:
    """Lay out a table whose rows start with a name, which gets the room that the figures leave."""
    figures = laid_out(columns[1:], [row[1:] for row in rows])
    room = max(78 - max(map(len, figures.split("\n"))), _NARROWEST_NAME)
    return laid_out(columns, [[fill(str(name), room), *rest] for name, *rest in rows], header)


def risk_cells(rows: Sequence[Risk]) -> list[tuple[list[str], list[Row]]]:
    """Return the titles and rows of two tables, since one would be too wide for a screen."""
    stakes: list[Row] = []
    purses: list[Row] = []
    for row in rows:
        totals = map(_chips, (row.games, row.staked, row.net))
        scores = map(_chips, (row.worst, row.median, row.best))
        edge = _percentages(row.edge, row.edge_low, row.edge_high)
        ruined = _percentages(row.ruined, row.ruined_low, row.ruined_high)
        stakes.append([row.player, *totals, *edge])
        purses.append([row.player, *ruined, *scores])
    return [
        (["player", "games", "staked", "net", "edge", "95%"], stakes),
        (["player", "ruined", "95%", "worst", "median", "best"], purses),
    ]


def _chips(count: float | None) -> Figure | None:
    if count is None:
        return None
    return Figure(f"{count:,}")


def _percentages(share: float | None, low: float | None, high: float | None) -> Row:
    """Return the cells of a share and of its interval."""
    if share is None:
        return None, None
    return Figure(f"{share:z.2%}"), Figure(f"{low:z.2%} to {high:z.2%}")


def grades(rows: Sequence[Grade], header: bool = True) -> str:
    """Lay out the grades. The notes are too long for a column, so they follow."""
    shown = []
    notes = []
    for row in rows:
        interval = _interval(row.grade_low, row.grade_high)
        alike = (row.plays_like or "").replace(",and ", " and ")
        shown.append([row.player, _figure(row.grade), interval, row.faults, alike])
        if row.note:
            notes.append(fill(f"{row.player}: {row.note}", 78, subsequent_indent="  "))
    columns = ["player", "grade", "95%", "faults", "plays like"]
    table = laid_out(*without_empty(columns, shown, "95%"), header)
    return "\n\n".join([table, *notes])
