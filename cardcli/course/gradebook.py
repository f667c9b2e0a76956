"""`report --gradebook`: filling one column of a CSV file, and keeping every other byte."""

import codecs
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from cardcli.errors import BadInput
from cardcli.stats.grades import Grade
from cardcli.system import terminal
from cardcli.system.text import encoding_of, open_bytes
from cardcli.wording import brief, counted, listed, suggest

_LARGEST = 20 << 20
_SEPARATORS = ",;\t|"
_MOST_TITLE_ROWS = 20  # above the headings
# Moodle puts a word before an id. A spreadsheet may add `="…"`, `'` or `.0`.
_ID = re.compile(r"""[^\d@]*?(\d+)(?:[.,]0+)?"?""")


class _Cell(NamedTuple):
    text: str
    start: int
    end: int


Line = list[_Cell]


def _lines(text: str, separator: str) -> Iterator[Line]:
    """The `csv` module would not say where each cell lies."""
    s = re.escape(separator)
    cell = re.compile(rf'\ufeff?(?: *"((?:[^"]|"")*+)" *(?=[{s}\r\n]|\Z)|([^{s}\r\n]*))')
    line: Line = []
    place = 0
    while found := cell.match(text, place):
        value = found[2] if found[1] is None else found[1].replace('""', '"')
        line.append(_Cell(value.strip(), place, found.end()))
        place = found.end() + 1
        if text[found.end() : place] != separator:
            yield line
            line = []
            place += text.startswith("\r\n", found.end())
            if place >= len(text):
                return


def _is_called(heading: str, name: str) -> bool:
    """A byte that is not UTF-8 stands for any letter."""
    return bool(
        re.fullmatch(re.sub("[\udc80-\udcff]", ".", re.escape(heading)), name, re.IGNORECASE)
    )


def _places_of(name: str, line: Line) -> list[int]:
    """Canvas adds a number to an assignment's name, as in `Homework (123)`."""
    headings = [cell.text[:200] for cell in line]
    name = name.strip()
    return (
        [place for place, each in enumerate(headings) if each == name]
        or [place for place, each in enumerate(headings) if _is_called(each, name)]
        or [
            p for p, each in enumerate(headings) if _is_called(re.sub(r" \(\d+\)$", "", each), name)
        ]
    )


class Gradebook:
    """A learning system's worksheet, however a spreadsheet has saved it."""

    def __init__(self, path: str, column: str, id_column: str | None) -> None:
        self.path = path
        with open_bytes(path) as file:
            data = file.read(_LARGEST + 1)
        if len(data) > _LARGEST:
            raise BadInput(f"{path} is over the limit of 20 MB; export fewer columns")
        if not data.strip():
            raise BadInput(f"{path} is empty; export it again, and send the result to another file")
        if data.startswith((b"PK\3\4", b"\xd0\xcf")):
            raise BadInput(f"{path} is a spreadsheet's own file; save it as CSV")
        # A codec that names its byte order keeps the mark as a character.
        self.encoding = encoding_of(data).removesuffix("-sig")
        if self.encoding in ("utf-16", "utf-32"):
            self.encoding += "-le" if data.startswith(codecs.BOM_UTF16_LE) else "-be"
        try:
            self.text = data.decode(self.encoding, "surrogateescape")
        except UnicodeError:
            raise BadInput(f"{path} is damaged, or is not text; export it again") from None
        self.separator, top = self._headings_with(column)
        self.headings, *self.lines = islice(_lines(self.text, self.separator), top, None)
        self.column = self._place_of(column, "--column")
        self.id_column = None if id_column is None else self._place_of(id_column, "--id-column")
        if self.column == self.id_column:
            raise BadInput("--column and --id-column name the same column; the ids would be lost")

    def _headings_with(self, column: str) -> tuple[str, int]:
        """The separator and the line: of those that have this column, the one with most cells."""
        lines = [
            (bool(_places_of(column, line)), len(line), -place, separator)
            for separator in _SEPARATORS
            for place, line in enumerate(islice(_lines(self.text, separator), _MOST_TITLE_ROWS))
        ]
        *_, place, separator = max(lines, key=lambda each: each[:3])
        return separator, -place

    def _place_of(self, name: str, option: str) -> int:
        places = _places_of(name, self.headings)
        if len(places) > 1:
            raise BadInput(f"{option}: {self.path} has `{brief(name)}` twice; rename one")
        if not places:
            fix = brief(suggest(name, [cell.text for cell in self.headings if cell.text]), 400)
            raise BadInput(f"{option}: {self.path} has no column `{brief(name)}`; {fix}")
        return places[0]

    def _rows_by_key(self, place: int) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for number, line in enumerate(self.lines):
            if place < len(line) and (text := line[place].text):
                found = _ID.fullmatch(text) if len(text) < 100 else None
                for key in {text.casefold(), found[1].lstrip("0") if found else ""} - {""}:
                    rows[key].append(number)
        return rows

    def _matches(self, place: int, grades: Sequence[Grade]) -> dict[str, list[int]]:
        """By hand-in, its rows. One with no id goes by its name."""
        rows = self._rows_by_key(place)
        found = {
            each.player: rows.get(each.id.lstrip("0") if each.id else each.player.casefold())
            for each in grades
        }
        return {name: numbers for name, numbers in found.items() if numbers}

    def _find_ids(self, grades: Sequence[Grade]) -> int:
        """Another column, such as an earlier grade, can hold a few of the ids by chance."""
        others = [place for place in range(len(self.headings)) if place != self.column]
        matches = {place: self._matches(place, grades) for place in others}
        most = max(map(len, matches.values()), default=0)
        if 2 * most < min(len(grades), len(self.lines)) or not most:
            raise BadInput(
                f"no column of {self.path} holds the ids of most hand-ins; check that it is of "
                "this assignment, or name the column with --id-column"
            )
        best, *rivals = [place for place in others if 2 * len(matches[place]) > most]
        if any(matches[place] != matches[best] for place in rivals):
            names = listed([f"`{brief(self.headings[place].text)}`" for place in (best, *rivals)])
            raise BadInput(f"{names} in {self.path} may each hold the ids; choose with --id-column")
        return best

    def filled(self, grades: Sequence[Grade]) -> bytes:
        """It warns of everybody whose cell it does not fill."""
        place = self._find_ids(grades) if self.id_column is None else self.id_column
        matches = self._matches(place, grades)
        self._check_column(place, [numbers[0] for numbers in matches.values()])
        claims = Counter(number for numbers in matches.values() for number in numbers)
        values = {}
        for each in grades:
            numbers = matches.get(each.player, [])
            if not numbers:
                terminal.warn(f"{each.player} has no row in {self.path}")
            elif len(numbers) > 1 or claims[numbers[0]] > 1:
                terminal.warn(
                    f"{each.player} shares an id with another row or hand-in; fill it in yourself"
                )
            elif each.grade is None:
                terminal.warn(f"{each.player} has no grade, so its cell stays as it was")
            else:
                values[numbers[0]] = each.grade
        for number, line in enumerate(self.lines):
            if number not in claims and place < len(line) and line[place].text:
                who = ", ".join(cell.text for cell in line[: max(place + 1, 2)] if cell.text)
                terminal.warn(f"{self.path} has a row with no hand-in: {brief(who, 100)}")
        terminal.say(
            f"Filled {counted(len(values), 'cell')}, by the ids in `{self.headings[place].text}`."
        )
        return self._with(values).encode(self.encoding, "surrogateescape")

    def _check_column(self, ids: int, numbers: list[int]) -> None:
        if not numbers:
            raise BadInput(
                f"`{brief(self.headings[ids].text)}` holds no hand-in's id; change --id-column"
            )
        lines = [self.lines[number] for number in numbers]
        old = {line[self.column].text if self.column < len(line) else "" for line in lines}
        if len(old) == len(lines) > 1 and all(re.search(r"[^\W\d]{3}", text) for text in old):
            raise BadInput(
                f"--column: `{brief(self.headings[self.column].text)}` holds text, such as "
                f"`{brief(min(old))}`, which would be lost; choose the column for grades"
            )

    def _decimal_mark(self) -> str:
        numbers = (
            re.fullmatch(r"-?\d+([.,])\d\d?", cell.text) for line in self.lines for cell in line
        )
        marks = Counter(found[1] for found in numbers if found)
        return marks.most_common()[0][0] if marks else "," if self.separator == ";" else "."

    def _with(self, values: dict[int, float]) -> str:
        mark = self._decimal_mark()
        parts = []
        done = 0
        for number, grade in sorted(values.items()):
            line = self.lines[number]
            lacking = self.column + 1 - len(line)  # a spreadsheet may drop empty cells at the end
            _, start, end = (
                _Cell("", line[-1].end, line[-1].end) if lacking > 0 else line[self.column]
            )
            text = f"{grade:.2f}".replace(".", mark)
            quote = '"' if mark == self.separator or self.text.startswith('"', start) else ""
            parts += [self.text[done:start], self.separator * lacking, quote, text, quote]
            done = end
        return "".join([*parts, self.text[done:]])
