"""Filling a sheet with given grades, without a match."""

from pathlib import Path

from cardcli.course.gradebook import Gradebook
from cardcli.course.roster import Roster
from cardcli.course.sheet import Sheet
from cardcli.stats.grades import Grade, id_of


def filled(
    text,
    grades=None,
    column="Grade",
    id_column=None,
    encoding="utf-8",
    out_of=None,
    trust=False,
    notes=None,
):
    Path("book.csv").write_bytes(text.encode(encoding, "replace"))
    grades = grades or {"Lee_41": 87.5, "Wu_042": 0.0}
    notes = notes or {}
    table = [
        Grade(name, id_of(name), grade, None, None, 0, None, notes.get(name))
        for name, grade in grades.items()
    ]
    sheet = Sheet("book.csv", column)
    book = Gradebook(sheet, column, 100, out_of)
    roster = Roster(sheet, grades, id_column, book.place, trust)
    return book.filled(roster, table).decode(encoding)
