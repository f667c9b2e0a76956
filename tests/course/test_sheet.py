"""A sheet is read however it was saved, and every byte but the grades stays."""

import tracemalloc
from pathlib import Path

import pytest

from cardcli.course.sheet import Sheet
from cardcli.errors import BadInput
from tests.support.gradebook import filled

MOODLE = 'Identifier,"Full name",Grade,"Maximum Grade",Notes\r\n"Participant 41","Lee, Zoë",{},100.00,"a ""b""\nc"\r\n"Participant 42",Wu,{},100.00,\r\n'
CANVAS = 'Student,ID,SIS User ID,Bots (77),Quiz (78)\n    Points Possible,,,"100,00","50,00"\nLee,41,9001,{},"42,00"\nWu,42,9002,{},'


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        ("", "utf-8"),
        ("\ufeff", "utf-8"),
        ("", "cp1252"),
        ("\ufeff", "utf-16-le"),
        ("\ufeff", "utf-16-be"),
    ],
)
def test_moodles_worksheet_in_any_encoding(mark, encoding):
    text = mark + MOODLE.format("", '"12"')
    assert filled(text, encoding=encoding) == mark + MOODLE.format("87.50", '"0.00"')


def test_canvas_with_decimal_commas():
    assert filled(CANVAS.format("", ""), column="Bots") == CANVAS.format('"87,50"', '"0,00"')


@pytest.mark.parametrize(
    ("form", "lee", "wu"),
    [
        ("sep=;\nKennung;Évaluation\nTeilnehmer/in41;{}\nTeilnehmer/in42;{}\n", "87,50", "0,00"),
        ("Autumn, week 1\r\rid\tÉvaluation\r41.0\t{}\r\r'042\t{}", "87.50", "0.00"),
        ("Évaluation;id;most\n{};41;99.5\n{};42;99.5\n;;\n", "87.50", "0.00"),
        ("id,name,Évaluation\n41{}\n42,Wu{}\n", ",,87.50", ",0.00"),
    ],
)
def test_as_spreadsheets_save_it(form, lee, wu):
    assert filled(form.format("", ""), column="Évaluation", encoding="cp1252") == form.format(
        lee, wu
    )


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("ID,Grades\n41,\n", "did you mean `Grades`"),
        ("ID,Grade,Grade\n41,,\n", "has `Grade` twice"),
        ("ID,Grade\n7,\n", "holds the ids of most hand-ins"),
        ("ID,Grade\n41,Ann Lee\n42,Wu Ming\n", "which would be lost"),
        ("", "is empty"),
        ("PK\3\4", "save it as CSV"),
    ],
)
def test_a_file_that_cannot_be_filled(text, complaint):
    with pytest.raises(BadInput, match=complaint):
        filled(text)


@pytest.mark.parametrize("empty", [",,,,\r\n", '"","",""\n', "\n"])
def test_empty_rows_take_no_memory_of_their_own(empty):
    text = "ID,Grade\n41,{0}\n" + empty * 300_000 + "42,{0}\n"
    Path("book.csv").write_bytes(text.format("").encode())
    tracemalloc.start()
    try:
        sheet = Sheet("book.csv", "Grade")
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert held < 2 * len(text)
    assert sheet.with_numbers(1, dict.fromkeys(sheet.rows, 5)) == text.format("5.00").encode()
