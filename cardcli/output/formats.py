"""One table, written in any format a block of rows at a time."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from typing import TextIO

FORMATS = ("table", "markdown", "csv", "tsv", "json", "jsonl")
_ROWS_AT_ONCE = 50
# A long cell in these columns moves the rest of its own row, and does not make every row wide.
_LONG_COLUMNS = ("plays_like", "reason")
_MOST_PADDED = 60
Row = Sequence[object]


@dataclass(frozen=True)
class Style:
    """Which table to print, and how."""

    format: str = "table"
    show: str | None = None
    no_header: bool = False
    bom: bool = False

    @property
    def header(self) -> bool:
        return not self.no_header

    @property
    def is_for_people(self) -> bool:
        return self.format in ("table", "markdown")


def rounded(rows: Sequence[Row]) -> list[Row]:
    """Return the rows with four decimals at most, and with no minus zero."""
    return [[_rounded(value) for value in row] for row in rows]


def _rounded(value: object) -> object:
    if isinstance(value, float):
        return round(value, 4) + 0.0
    return value


def write_table(out: TextIO, style: Style, columns: Sequence[str], rows: Iterable[Row]) -> None:
    """Write a whole table. Only columns that line up need all their rows in memory at once."""
    writer = TableWriter(out, style, columns)
    waiting = iter(rows)
    size = None if style.is_for_people else _ROWS_AT_ONCE
    for block in iter(lambda: list(islice(waiting, size)), []):
        writer.write(rounded(block))
    writer.close()


class TableWriter:
    """Writes one table. Call `write` any number of times, then `close`. Each call flushes.

    In `table` and `markdown`, the first rows decide the widths, together with the cells that
    `make_room` was given. A wider cell that comes later moves only the rest of its own row.
    """

    def __init__(self, out: TextIO, style: Style, columns: Sequence[str]) -> None:
        self.out = out
        self.style = style
        self.columns = columns
        self.started = False
        self.expected: dict[str, list[object]] = {column: [] for column in columns}
        self.widths: list[int] = []
        self.numeric: list[bool] = []

    def make_room(self, column: str, *cells: object) -> None:
        """Make a column wide enough for these cells. Call this before the first `write`."""
        self.expected[column] += cells

    def widest_first(self, texts: Iterable[str]) -> list[str]:
        """Sort some texts by the room that they take in this format."""
        return sorted(texts, key=lambda text: -_width(self._cell(text)))

    def write(self, rows: Sequence[Row]) -> None:
        if not self.started and self.style.is_for_people:
            self._choose_widths(rows)
        if rows or not self.started:
            self._send(self._text(rows, header=self.style.header and not self.started))

    def close(self) -> None:
        if self.style.format != "json":
            self.write([])
        elif self.started:
            self._send("\n]\n")
        else:
            self._send("[]\n")

    def _send(self, text: str) -> None:
        self.started = True
        self.out.write(text)
        self.out.flush()

    def _text(self, rows: Sequence[Row], header: bool) -> str:
        match self.style.format:
            case "table":
                return self._table(rows, header)
            case "markdown":
                return self._markdown(rows, header)
            case "csv":
                return _csv(self._for_spreadsheets(rows, header))
            case "tsv":
                return _tsv(self._for_spreadsheets(rows, header))
            case "json":
                opening = "," if self.started else "["
                return opening + ",".join(f"\n{row}" for row in self._objects(rows))
            case _:
                return "".join(f"{row}\n" for row in self._objects(rows))

    def _objects(self, rows: Sequence[Row]) -> list[str]:
        return [_as_json(dict(zip(self.columns, row, strict=True))) for row in rows]

    def _for_spreadsheets(self, rows: Sequence[Row], header: bool) -> Sequence[Row]:
        if header:
            rows = [self.columns, *rows]
        return _without_formulas(rows)

    def _table(self, rows: Sequence[Row], header: bool) -> str:
        return "".join("  ".join(line).rstrip() + "\n" for line in self._aligned(rows, header))

    def _markdown(self, rows: Sequence[Row], header: bool) -> str:
        lines = self._aligned(rows, header)
        if header:
            lines.insert(1, list(map(_markdown_rule, self.widths, self.numeric)))
        return "".join(f"| {' | '.join(line)} |\n" for line in lines)

    def _cell(self, value: object) -> str:
        """Return a cell's text. In `table` it is always one word, for `awk` and `sort`."""
        is_table = self.style.format == "table"
        if value is None:
            return "-" if is_table else ""
        if not isinstance(value, str):
            return str(value)
        return _one_word(value) if is_table else _escaped(value)

    def _choose_widths(self, rows: Sequence[Row]) -> None:
        for place, title in enumerate(self.columns):
            seen = {row[place] for row in rows} - {None}
            expected = self.expected[title]
            widths = [_width(self._cell(value)) for value in (*seen, *expected)]
            if title in _LONG_COLUMNS and title != self.columns[-1]:
                widths = [width for width in widths if width <= _MOST_PADDED]
            self.widths.append(max([len(title), *widths]))
            self.numeric.append(any(isinstance(value, int | float) for value in seen or expected))

    def _aligned(self, rows: Sequence[Row], header: bool) -> list[Sequence[str]]:
        """Pad the cells. This is not left to tabulate, which cannot stream."""
        columns = []
        for place, title in enumerate(self.columns):
            width = self.widths[place]
            right = self.numeric[place]
            values = [row[place] for row in rows]
            # Most values come many times.
            padded = {value: _pad(self._cell(value), width, right) for value in set(values)}
            column = [padded[value] for value in values]
            if header:
                column.insert(0, _pad(title, width, right))
            columns.append(column)
        return list(zip(*columns, strict=True))


_as_json = json.JSONEncoder(ensure_ascii=False, check_circular=False, allow_nan=False).encode


# Where a spreadsheet may start a cell: in some countries it splits lines at semicolons.
_FORMULA = re.compile(r"""(^|;)(?=[ "]*[=+@-])""")


def _without_formulas(rows: Sequence[Row]) -> Sequence[Row]:
    cells = set(chain.from_iterable(rows))
    formulas = [cell for cell in cells if isinstance(cell, str) and _FORMULA.search(cell)]
    if not formulas:
        return rows
    safe: dict[object, str] = {cell: _FORMULA.sub(r"\g<0>'", cell) for cell in formulas}
    return [[safe.get(value, value) for value in row] for row in rows]


def _csv(rows: Sequence[Row]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _tsv(rows: Sequence[Row]) -> str:
    return "".join("\t".join(map(_tsv_cell, row)) + "\n" for row in rows)


def _tsv_cell(value: object) -> str:
    """No cell holds a tab, so quotes are needed only where a reader would swallow one."""
    if value is None:
        return ""
    text = str(value)
    if text.startswith('"'):
        return '"' + text.replace('"', '""') + '"'
    return text


def _markdown_rule(width: int, numeric: bool) -> str:
    if numeric:
        return "-" * (width - 1) + ":"
    return "-" * width


def _one_word(text: str) -> str:
    return re.sub(r"\s", "_", text)


def _escaped(text: str) -> str:
    """An underscore inside a word is safe as it is."""
    return re.sub(r"[\\`*\[\]<>|~&$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)


def _pad(text: str, width: int, right: bool) -> str:
    gap = " " * (width - _width(text))
    return gap + text if right else text + gap


@lru_cache(maxsize=1024)
def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth  # late: few names need it

    return max(int(wcswidth(text)), 0) or len(text)
