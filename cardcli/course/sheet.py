"""A learning system's CSV file: reading it, and changing cells while every other byte stays."""

import codecs
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from cardcli.course.names import speaks_of_a_group
from cardcli.errors import BadInput
from cardcli.system.text import encoding_of, open_bytes
from cardcli.wording import brief, suggest

_LARGEST = 20 << 20
_SEPARATORS = ",;\t|"
_MOST_TITLE_ROWS = 20  # above the headings
_POINTS_POSSIBLE = re.compile(r"points\s+possible|\(read\sonly\)", re.IGNORECASE)


class _Cell(NamedTuple):
    """A _Cell holds its text without quotes, and where it lies in the file's text."""

    text: str
    start: int
    end: int


class Row(NamedTuple):
    """A Row holds the texts of its cells, and where it starts in the file's text."""

    start: int
    cells: tuple[str, ...]

    def at(self, place: int) -> str:
        """A spreadsheet may drop the empty cells at the end of a row."""
        if place < len(self.cells):
            return self.cells[place]
        return ""


def _cells(text: str, separator: str, place: int) -> Iterator[_Cell]:
    """Yield the cells of one row. The `csv` module would not say where each cell lies."""
    ends = re.escape(separator) + r"\r\n"
    quoted = rf' *"(?P<quoted>(?:[^"]|"")*+)" *(?=[{ends}]|\Z)'
    cell = re.compile(rf"\ufeff?(?:{quoted}|(?P<bare>[^{ends}]*))")
    while found := cell.match(text, place):
        value = found["bare"]
        if value is None:
            value = found["quoted"].replace('""', '"')
        yield _Cell(value.strip(), place, found.end())
        place = found.end() + 1
        if text[found.end() : place] != separator:
            return


def _rows(text: str, separator: str) -> Iterator[Row]:
    """Yield the rows that are not empty. A spreadsheet may save a million that are."""
    empty_rows = re.compile(rf'(?:(?:[ {re.escape(separator)}]++|"")*+[\r\n])*+')
    start = 0
    while start < len(text):
        skipped = empty_rows.match(text, start)
        assert skipped
        start = end = skipped.end()
        cells = []
        for cell in _cells(text, separator, start):
            cells.append(cell.text)
            end = cell.end
        if any(cells):
            yield Row(start, tuple(cells))
        start = end + 1


def _is_called(heading: str, name: str) -> bool:
    """A byte that is not UTF-8 stands for any letter."""
    pattern = re.sub("[\udc80-\udcff]", ".", re.escape(heading))
    return bool(re.fullmatch(pattern, name, re.IGNORECASE))


def _places_of(name: str, row: Row) -> list[int]:
    """Return the columns that have this heading. The closest kind of match wins."""
    headings = [cell[:200] for cell in row.cells]
    name = name.strip()
    exact = [place for place, each in enumerate(headings) if each == name]
    if exact:
        return exact
    alike = [place for place, each in enumerate(headings) if _is_called(each, name)]
    if alike:
        return alike
    # Canvas adds ` (123)` to an assignment's name, and Blackboard ` [Total Pts: 20 Score] |123`.
    headings = [re.sub(r" \(\d+\)$| \[Total Pts: .*", "", each) for each in headings]
    return [place for place, each in enumerate(headings) if _is_called(each, name)]


def _is_points_possible(row: Row) -> bool:
    """Canvas has this row in every language. Its label is lost with the column of names."""
    return any(_POINTS_POSSIBLE.fullmatch(cell) for cell in row.cells)


class Sheet:
    """A Sheet is a learning system's worksheet, however a spreadsheet has saved it."""

    def __init__(self, path: str, heading: str) -> None:
        """The `heading` of one column helps to tell the headings from a title above them."""
        self.path = path
        with open_bytes(path) as file:
            data = file.read(_LARGEST + 1)
        if len(data) > _LARGEST:
            raise BadInput(f"{path} is over the limit of 20 MB; export fewer columns")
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
        if not re.search(r"\w", self.text):
            raise BadInput(f"{path} is empty; export it again, and send the result to another file")
        self.separator, top = self._headings_with(heading)
        self.headings, *rows = islice(_rows(self.text, self.separator), top, None)
        self.places = range(len(self.headings.cells))
        self.points_possible = None  # Only Canvas has it.
        self.rows = []
        for row in rows:
            if _is_points_possible(row):
                self.points_possible = row
            else:
                self.rows.append(row)

    def _headings_with(self, heading: str) -> tuple[str, int]:
        """Return the separator, and the number of the row with the headings.

        That is the row with this heading; then the one with most cells; then the first.
        """
        fits = {}
        for separator in _SEPARATORS:
            for number, row in enumerate(islice(_rows(self.text, separator), _MOST_TITLE_ROWS)):
                has_heading = bool(_places_of(heading, row))
                fits[separator, number] = has_heading, len(row.cells), -number
        return max(fits, key=lambda choice: fits[choice])

    def place_of(self, name: str, option: str) -> int:
        """Return the column that this `option` names."""
        places = _places_of(name, self.headings)
        if len(places) > 1:
            raise BadInput(f"{option}: {self.path} has `{brief(name)}` twice; rename one")
        if not places:
            fix = brief(suggest(name, [cell for cell in self.headings.cells if cell]), 400)
            raise BadInput(f"{option}: {self.path} has no column `{brief(name)}`; {fix}")
        return places[0]

    def places_headed(self, pattern: str) -> list[int]:
        """Return the columns whose whole heading fits the pattern, in capitals or not."""
        fits = re.compile(pattern, re.IGNORECASE).fullmatch
        return [place for place in self.places if fits(self.headings.at(place)[:200])]

    def quoted(self, place: int) -> str:
        """Return a column's heading, for a message."""
        return f"`{brief(self.headings.at(place))}`"

    def filled_cells(self, place: int) -> list[str]:
        return [row.at(place) for row in self.rows if row.at(place)]

    def participant_ids(self) -> int | None:
        """Return the column of ids, such as `Participant 41`, if this is Moodle's worksheet."""
        if self.points_possible:
            return None
        for place in self.places_headed("identifier"):
            return place
        # In every language it is the first, and has the same word before each number.
        found = [re.fullmatch(r"(\D{3,40})\d+", cell) for cell in self.filled_cells(0)]
        words = Counter(each[1] for each in found if each)
        if len(words) != 1 or 2 * words.total() <= len(found):
            return None
        [word] = words
        is_login = word.islower()
        return None if is_login or speaks_of_a_group(word) else 0

    def _decimal_mark(self) -> str:
        """Return the mark that the file's numbers use most, or else guess by its separator."""
        marks: Counter[str] = Counter()
        for row in filter(None, [self.points_possible, *self.rows]):
            for cell in row.cells:
                number = re.fullmatch(r"-?\d+([.,])\d\d?", cell)
                if number:
                    marks[number[1]] += 1
        if marks:
            return marks.most_common()[0][0]
        return "," if self.separator == ";" else "."

    def with_numbers(self, place: int, numbers: dict[Row, float]) -> bytes:
        """Return the file with these numbers in one column."""
        mark = self._decimal_mark()
        parts = []
        done = 0
        for row, number in sorted(numbers.items()):
            cells = list(islice(_cells(self.text, self.separator, row.start), place + 1))
            _, start, end = cells[-1]
            lacking = place + 1 - len(cells)
            if lacking:
                start = end
            text = f"{number:.2f}".replace(".", mark)
            if mark == self.separator or self.text.startswith('"', start):
                text = f'"{text}"'
            parts += [self.text[done:start], self.separator * lacking, text]
            done = end
        return b"".join([self._encoded("".join(parts)), self._encoded(self.text[done:])])

    def _encoded(self, text: str) -> bytes:
        return text.encode(self.encoding, "surrogateescape")
