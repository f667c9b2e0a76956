"""A gradebook gets its grades, and every other byte stays."""

from pathlib import Path

import pytest

from cardcli.course.gradebook import Gradebook
from cardcli.errors import BadInput
from cardcli.stats.grades import Grade, id_of

MOODLE = 'Identifier,"Full name",Grade,"Maximum Grade",Notes\r\n"Participant 41","Lee, Zoë",{},100.00,"a ""b""\nc"\r\n"Participant 42",Wu,{},100.00,\r\n'
CANVAS = 'Student,ID,SIS User ID,Bots (77),Quiz (78)\n    Points Possible,,,"100,00","50,00"\nLee,41,9001,{},"42,00"\nWu,42,9002,{},'


def filled(text, grades=None, column="Grade", id_column=None, encoding="utf-8"):
    Path("book.csv").write_bytes(text.encode(encoding))
    grades = grades or {"Lee_41": 87.5, "Wu_042": 0.0}
    table = [
        Grade(name, id_of(name), grade, None, None, 0, None, None) for name, grade in grades.items()
    ]
    return Gradebook("book.csv", column, id_column).filled(table).decode(encoding)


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


def test_it_names_everybody_whose_cell_it_leaves(capsys):
    form = "ID,Name,Grade\n1,Ann,{}\n2,Bo,7\n3,Cy,\n3,Cy again,\n4,Di,\n5,Ed,\n"
    grades = {"a_1": 5.0, "b_2": None, "c_3": 5.0, "e_5": 5.0, "twin_5": 6.0, "f_6": 5.0}
    assert filled(form.format(""), grades) == form.format("5.00")
    said = capsys.readouterr().err
    for words in (
        "b_2 has no grade",
        "c_3 shares",
        "e_5 shares",
        "twin_5 shares",
        "f_6 has no row",
        "no hand-in: 4, Di",
    ):
        assert words in said


def test_two_columns_that_may_hold_the_ids_need_a_choice():
    form = "ID,Other,Grade\n41,42,{}\n42,41,{}\n"
    with pytest.raises(BadInput, match=r"`ID` and `Other` in book\.csv may each hold the ids"):
        filled(form.format("", ""))
    assert filled(form.format("", ""), id_column="other") == form.format("0.00", "87.50")


def test_a_column_with_no_id_is_refused():
    with pytest.raises(BadInput, match="holds no hand-in's id"):
        filled("ID,Mail,Grade\n41,a@b.c,\n", id_column="Mail")


def test_a_hand_in_with_no_id_goes_by_its_name():
    assert filled("login,Grade\nAda,\n", {"ada": 1.0}) == "login,Grade\nAda,1.00\n"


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


@pytest.mark.parametrize("known", [1, 2])
def test_a_column_that_holds_only_a_minority_of_the_ids_is_refused(known):
    grades = {f"student_{number}": 5.0 for number in range(1, 6)}
    ids = [*range(1, known + 1), *range(91, 96 - known)]
    with pytest.raises(BadInput, match="holds the ids of most hand-ins"):
        filled("ID,Grade\n" + "".join(f"{each},\n" for each in ids), grades)


def test_a_column_that_holds_a_bare_majority_of_the_ids_is_filled():
    grades = {f"student_{number}": 5.0 for number in range(1, 6)}
    form = "ID,Grade\n1,{0}\n2,{0}\n3,{0}\n91,\n92,\n"
    assert filled(form.format(""), grades) == form.format("5.00")
