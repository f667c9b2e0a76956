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
    """A _Cell holds its text without quotes, and where it lies in the file's text."""

    text: str
    start: int
    end: int


Line = list[_Cell]


def _lines(text: str, separator: str) -> Iterator[Line]:
    """Yield the cells of each line. The `csv` module would not say where each cell lies."""
    ends = re.escape(separator) + r"\r\n"
    quoted = rf' *"(?P<quoted>(?:[^"]|"")*+)" *(?=[{ends}]|\Z)'
    cell = re.compile(rf"\ufeff?(?:{quoted}|(?P<bare>[^{ends}]*))")
    line: Line = []
    place = 0
    while found := cell.match(text, place):
        value = found["bare"]
        if value is None:
            value = found["quoted"].replace('""', '"')
        line.append(_Cell(value.strip(), place, found.end()))
        place = found.end() + 1
        if text[found.end() : place] != separator:
            yield line
            line = []
            if text.startswith("\r\n", found.end()):
                place += 1
            if place >= len(text):
                return


def _is_called(heading: str, name: str) -> bool:
    """A byte that is not UTF-8 stands for any letter."""
    pattern = re.sub("[\udc80-\udcff]", ".", re.escape(heading))
    return bool(re.fullmatch(pattern, name, re.IGNORECASE))


def _places_of(name: str, line: Line) -> list[int]:
    """Return the columns that have this heading. The closest kind of match wins."""
    headings = [cell.text[:200] for cell in line]
    name = name.strip()
    exact = [place for place, each in enumerate(headings) if each == name]
    if exact:
        return exact
    alike = [place for place, each in enumerate(headings) if _is_called(each, name)]
    if alike:
        return alike
    # Canvas adds a number to an assignment's name, as in `Homework (123)`.
    headings = [re.sub(r" \(\d+\)$", "", each) for each in headings]
    return [place for place, each in enumerate(headings) if _is_called(each, name)]


def _text_at(line: Line, place: int) -> str:
    """A spreadsheet may drop the empty cells at the end of a line."""
    if place < len(line):
        return line[place].text
    return ""


def _keys_in(text: str) -> set[str]:
    """Return what a cell may be matched by: its text, and the id in it."""
    keys = {text.casefold()}
    found = len(text) < 100 and _ID.fullmatch(text)
    if found:
        keys.add(found[1].lstrip("0"))
    return keys - {""}


def _key_of(grade: Grade) -> str:
    """A hand-in with no id goes by its name."""
    if grade.id:
        return grade.id.lstrip("0")
    return grade.player.casefold()


class Gradebook:
    """A Gradebook is a learning system's worksheet, however a spreadsheet has saved it."""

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
        self.id_column = None
        if id_column is not None:
            self.id_column = self._place_of(id_column, "--id-column")
        if self.column == self.id_column:
            raise BadInput("--column and --id-column name the same column; the ids would be lost")

    def _headings_with(self, column: str) -> tuple[str, int]:
        """Return the separator, and the number of the line with the headings.

        That is the line with this column; then the one with most cells; then the first.
        """
        fits = {}
        for separator in _SEPARATORS:
            for number, line in enumerate(islice(_lines(self.text, separator), _MOST_TITLE_ROWS)):
                has_column = bool(_places_of(column, line))
                fits[separator, number] = has_column, len(line), -number
        return max(fits, key=lambda choice: fits[choice])

    def _place_of(self, name: str, option: str) -> int:
        places = _places_of(name, self.headings)
        if len(places) > 1:
            raise BadInput(f"{option}: {self.path} has `{brief(name)}` twice; rename one")
        if not places:
            fix = brief(suggest(name, [cell.text for cell in self.headings if cell.text]), 400)
            raise BadInput(f"{option}: {self.path} has no column `{brief(name)}`; {fix}")
        return places[0]

    def _matches(self, place: int, grades: Sequence[Grade]) -> dict[str, list[int]]:
        """Return the numbers of the lines that each hand-in has, going by the ids in one column."""
        by_key = defaultdict(list)
        for number, line in enumerate(self.lines):
            for key in _keys_in(_text_at(line, place)):
                by_key[key].append(number)
        return {each.player: by_key[_key_of(each)] for each in grades if _key_of(each) in by_key}

    def _find_ids(self, grades: Sequence[Grade]) -> int:
        """Return the column of ids. Another, such as an earlier grade, can hold a few by chance."""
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
        """Return the file with the grades in it. Warn of everybody whose cell is not filled."""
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
            if number not in claims and _text_at(line, place):
                who = ", ".join(cell.text for cell in line[: max(place + 1, 2)] if cell.text)
                terminal.warn(f"{self.path} has a row with no hand-in: {brief(who, 100)}")
        terminal.say(
            f"Filled {counted(len(values), 'cell')}, by the ids in `{self.headings[place].text}`."
        )
        return self._with(values).encode(self.encoding, "surrogateescape")

    def _check_column(self, ids: int, numbers: list[int]) -> None:
        """Raise BadInput if no line has matched, or if the grades would replace words."""
        if not numbers:
            raise BadInput(
                f"`{brief(self.headings[ids].text)}` holds no hand-in's id; change --id-column"
            )
        lines = [self.lines[number] for number in numbers]
        old = {_text_at(line, self.column) for line in lines}
        if len(old) == len(lines) > 1 and all(re.search(r"[^\W\d]{3}", text) for text in old):
            raise BadInput(
                f"--column: `{brief(self.headings[self.column].text)}` holds text, such as "
                f"`{brief(min(old))}`, which would be lost; choose the column for grades"
            )

    def _decimal_mark(self) -> str:
        """Return the mark that the file's numbers use most, or else guess by its separator."""
        marks: Counter[str] = Counter()
        for line in self.lines:
            for cell in line:
                number = re.fullmatch(r"-?\d+([.,])\d\d?", cell.text)
                if number:
                    marks[number[1]] += 1
        if marks:
            return marks.most_common()[0][0]
        return "," if self.separator == ";" else "."

    def _with(self, values: dict[int, float]) -> str:
        """Return the file's text with these grades, which are keyed by the line's number."""
        mark = self._decimal_mark()
        parts = []
        done = 0
        for number, grade in sorted(values.items()):
            line = self.lines[number]
            lacking = self.column + 1 - len(line)  # a spreadsheet may drop empty cells at the end
            if lacking > 0:
                start = end = line[-1].end
            else:
                _, start, end = line[self.column]
            text = f"{grade:.2f}".replace(".", mark)
            if mark == self.separator or self.text.startswith('"', start):
                text = f'"{text}"'
            parts += [self.text[done:start], self.separator * lacking, text]
            done = end
        return "".join([*parts, self.text[done:]])
