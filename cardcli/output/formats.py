"""One table, written in any format a block of rows at a time."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import TextIO

FORMATS = ("table", "markdown", "csv", "tsv", "json", "jsonl")
_ROWS_AT_ONCE = 50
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
    """Writes one table. Call `write` any number of times, then `close`. Each call flushes."""

    def __init__(self, out: TextIO, style: Style, columns: Sequence[str]) -> None:
        self.out = out
        self.style = style
        self.columns = columns
        self.started = False
        self.widths = [0] * len(columns)
        self.numeric = [False] * len(columns)

    def write(self, rows: Sequence[Row]) -> None:
        if rows or not self.started:
            self._send(self._text(rows, header=self.style.header and not self.started))

    def write_games(self, rows: Sequence[Row]) -> None:
        """Write rows that start with their game's number. Any split of them gives the same text."""
        if not self.style.is_for_people:
            self.write(rows)
            return
        before = self.widths.copy(), self.numeric.copy()
        text = self._text(rows, header=False)
        if self.started and before == (self.widths, self.numeric):
            self._send(text)
            return
        # A column must grow, and it does so at the game that needs it.
        self.widths, self.numeric = before
        for _, game in groupby(rows, itemgetter(0)):
            self.write(list(game))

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
        """Make every cell one word, for `awk` and `sort`."""
        lines = self._aligned(rows, header, "-", _one_word)
        return "".join("  ".join(line).rstrip() + "\n" for line in lines)

    def _markdown(self, rows: Sequence[Row], header: bool) -> str:
        lines = self._aligned(rows, header, "", _escaped)
        if header:
            lines.insert(1, list(map(_markdown_rule, self.widths, self.numeric)))
        return "".join(f"| {' | '.join(line)} |\n" for line in lines)

    def _aligned(
        self, rows: Sequence[Row], header: bool, empty: str, as_text: Callable[[str], str]
    ) -> list[Sequence[str]]:
        """Pad the cells. tabulate cannot stream, so a column grows when a longer cell comes."""
        columns = []
        for place, title in enumerate(self.columns):
            values = [row[place] for row in rows]
            texts: dict[object, str] = {None: empty}  # Most values come many times.
            for value in set(values) - {None}:
                texts[value] = as_text(value) if isinstance(value, str) else str(value)
                self.numeric[place] |= isinstance(value, int | float)
            width = max(self.widths[place], len(title), *map(_width, texts.values()))
            self.widths[place] = width
            padded = {each: _pad(text, width, self.numeric[place]) for each, text in texts.items()}
            column = [padded[value] for value in values]
            if header:
                column.insert(0, _pad(title, width, self.numeric[place]))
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
