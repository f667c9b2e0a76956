"""One table, written in any format a block of rows at a time."""

import csv
import io
import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, groupby
from operator import itemgetter
from typing import TextIO

FORMATS = ("table", "markdown", "csv", "tsv", "json", "jsonl")
TABLES = ("scores", "games", "standings", "head-to-head", "faults", "grades", "gaps")
Row = Sequence[object]


@dataclass(frozen=True)
class Style:
    """Which table to print, and how."""

    format: str = "table"
    show: str | None = None
    no_header: bool = False
    bom: bool = False


def rounded(rows: Sequence[Row]) -> list[Row]:
    """Four decimals at most, and no minus zero."""
    return [[round(v, 4) + 0.0 if isinstance(v, float) else v for v in row] for row in rows]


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
            header = not self.started and not self.style.no_header
            text = getattr(self, f"_{self.style.format}")(rows, header)
            self.started = True
            self.out.write(text)
            self.out.flush()

    def write_games(self, rows: Sequence[Row]) -> None:
        """Rows that start with their game's number. Any split gives the same text."""
        if self.style.format in ("table", "markdown"):
            before = self.widths.copy(), self.numeric.copy()
            text = getattr(self, f"_{self.style.format}")(rows, False)
            if self.started and before == (self.widths, self.numeric):
                self.out.write(text)
                return self.out.flush()
            self.widths, self.numeric = before  # a column grows, at the game that needs it
            for _, game in groupby(rows, itemgetter(0)):
                self.write(list(game))
        else:
            self.write(rows)

    def close(self) -> None:
        if self.style.format == "json":
            self.out.write("\n]\n" if self.started else "[]\n")
            self.out.flush()
        else:
            self.write([])

    def _objects(self, rows: Sequence[Row]) -> list[str]:
        return [_as_json(dict(zip(self.columns, row, strict=True))) for row in rows]

    def _json(self, rows: Sequence[Row], header: bool) -> str:
        return ("," if self.started else "[") + ",".join(f"\n{row}" for row in self._objects(rows))

    def _jsonl(self, rows: Sequence[Row], header: bool) -> str:
        return "".join(f"{row}\n" for row in self._objects(rows))

    def _csv(self, rows: Sequence[Row], header: bool) -> str:
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerows(_for_spreadsheets([self.columns, *rows] if header else rows))
        return text.getvalue()

    def _tsv(self, rows: Sequence[Row], header: bool) -> str:
        """No cell holds a tab, so quotes are needed only where a reader would swallow one."""
        lines = _for_spreadsheets([self.columns, *rows] if header else rows)
        return "".join("\t".join(map(_tsv_cell, line)) + "\n" for line in lines)

    def _table(self, rows: Sequence[Row], header: bool) -> str:
        """For `awk` and `sort`: every cell is one word."""
        lines = self._aligned(rows, header, "-", _one_word)
        return "".join("  ".join(line).rstrip() + "\n" for line in lines)

    def _markdown(self, rows: Sequence[Row], header: bool) -> str:
        lines = self._aligned(rows, header, "", _escaped)
        if header:
            rule = zip(self.widths, self.numeric, strict=True)
            lines.insert(1, ["-" * (width - 1) + (":" if right else "-") for width, right in rule])
        return "".join(f"| {' | '.join(line)} |\n" for line in lines)

    def _aligned(
        self, rows: Sequence[Row], header: bool, empty: str, as_text: Callable[[str], str]
    ) -> list[Sequence[str]]:
        """tabulate cannot stream. Here a column keeps its width until a longer cell comes."""
        columns = []
        for place, title in enumerate(self.columns):
            values = [row[place] for row in rows]
            cells = {v: as_text(v) if isinstance(v, str) else str(v) for v in set(values)}
            self.numeric[place] |= any(isinstance(v, int | float) for v in cells)
            cells[None] = empty
            width = self.widths[place] = max(
                self.widths[place], len(title), *map(_width, cells.values())
            )
            right = self.numeric[place]
            padded = {value: _pad(text, width, right) for value, text in cells.items()}
            titles = [_pad(title, width, right)] if header else []
            columns.append(titles + [padded[v] for v in values])
        return list(zip(*columns, strict=True))


_as_json = json.JSONEncoder(ensure_ascii=False, check_circular=False, allow_nan=False).encode


# Where a spreadsheet may start a cell: in some countries it splits lines at semicolons.
_FORMULA = re.compile(r"""(^|;)(?=[ "]*[=+@-])""")


def _for_spreadsheets(rows: Sequence[Row]) -> Sequence[Row]:
    cells = set(chain.from_iterable(rows))
    formulas = [cell for cell in cells if isinstance(cell, str) and _FORMULA.search(cell)]
    safe: dict[object, str] = {cell: _FORMULA.sub(r"\g<0>'", cell) for cell in formulas}
    return [[safe.get(value, value) for value in row] for row in rows] if safe else rows


def _tsv_cell(value: object) -> str:
    text = "" if value is None else str(value)
    return '"' + text.replace('"', '""') + '"' if text.startswith('"') else text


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
