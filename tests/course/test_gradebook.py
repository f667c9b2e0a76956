"""A grade is on the sheet's scale, and replaces nothing but a grade."""

import pytest

from cardcli.errors import BadInput
from tests.support.gradebook import filled

MOODLE = "Identifier,Grade,Maximum Grade\nParticipant 41,{},20.00\nParticipant 42,{},20.00\n"
GERMAN = 'ID,Grade,Bestwertung\nTeilnehmer/in41,{},"20,00"\nTeilnehmer/in42,{},"20,00"\n'
CANVAS = (
    "Student,ID,Grade (7),Final Score\n,,Manual Posting,\n    Points Possible,,20.00,(read only)\n"
    "Lee,41,{},50.00\nWu,42,{},50.00\n"
)
LOCKS = "Identifier,Grade,Grade can be changed\nParticipant 41,{},{}\nParticipant 42,,No\n"


@pytest.mark.parametrize(
    "form",
    [
        MOODLE,
        MOODLE.replace("20.00", "2.00E+01"),
        GERMAN,
        CANVAS,
        CANVAS.replace("Points Possible", ""),
        CANVAS.replace("s P", "s\xa0p").replace("(read only)", ""),
    ],
)
def test_a_grade_above_the_maximum_is_refused(form):
    with pytest.raises(BadInput, match=r"Lee_41 would get 20\.01.*--out-of 20 "):
        filled(form.format("", ""), {"Lee_41": 20.01, "Wu_42": 0.0})


@pytest.mark.parametrize("form", [MOODLE, CANVAS])
def test_out_of_scales_the_grades(form, capsys):
    grades = {"Lee_41": 100.0, "Wu_42": 33.33}
    assert filled(form.format("", ""), grades, out_of=20) == form.format("20.00", "6.67")
    assert "Warning" not in capsys.readouterr().err


def test_a_grade_that_fits_another_scale_is_filled_with_a_warning(capsys):
    grades = {"Lee_41": 20.0, "Wu_42": 3.0}
    assert filled(MOODLE.format("", ""), grades) == MOODLE.format("20.00", "3.00")
    assert "full marks are 100, but `Grade` has a maximum of 20" in capsys.readouterr().err


def test_only_canvas_takes_extra_credit():
    assert filled(CANVAS.format("", ""), out_of=40) == CANVAS.format("35.00", "0.00")
    with pytest.raises(BadInput, match="maximum of 20"):
        filled(MOODLE.format("", ""), out_of=40)


def test_another_number_beside_the_grade_is_no_maximum():
    form = "login,Grade,Fee\nstudent41,{},2.50\nstudent42,{},2.50\n"
    assert filled(form.format("", "")) == form.format("87.50", "0.00")


@pytest.mark.parametrize("word", ["EX", "ex", "N/A", "B+", "免", "=A1", "5 (late)", "nan"])
def test_a_word_is_kept(word, capsys):
    assert filled(CANVAS.format(word, "-"), out_of=20) == CANVAS.format(word, "0.00")
    assert f"Lee_41 keeps `{word}`, in place of 17.50" in capsys.readouterr().err


def test_each_grade_that_changes_is_named(capsys):
    assert filled(MOODLE.format("17.5", "3"), out_of=20) == MOODLE.format("17.50", "0.00")
    said = capsys.readouterr().err
    assert "Wu_042 changes from 3 to 0.00" in said
    assert "Lee_41" not in said


def test_a_change_in_a_group_names_the_member(capsys):
    filled("Name,Group,Grade\nAnn,Red,0\nBo,Red,5\n", {"Red_1": 5.0}, id_column="Group")
    assert "Red_1 (Ann, Red) changes from 0 to 5.00" in capsys.readouterr().err


def test_a_locked_grade_is_kept(capsys):
    assert filled(LOCKS.format("", "Yes")) == LOCKS.format("87.50", "Yes")
    assert "Wu_042 is locked" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "column"),
    [
        (CANVAS, "Final Score"),
        (CANVAS.replace("read only", "schreibgeschützt"), "Final Score"),
        (CANVAS, "ID"),
        (MOODLE, "Maximum Grade"),
        (LOCKS.format("", "No"), "Grade"),
    ],
)
def test_a_column_that_is_read_only_is_refused(text, column):
    with pytest.raises(BadInput, match="is read only"):
        filled(text.format("", ""), column=column)


def test_a_scale_of_words_is_refused():
    with pytest.raises(BadInput, match="words of a scale"):
        filled('Identifier,Grade,Scale\nParticipant 41,,"Fail\nPass"\n')


BLACKBOARD = """Last Name,Username,Total [Total Pts: up to 20 Score] |6,Bot [Total Pts: 20 Score] |7
Lee,alee,,{}
Wu,bwu,,Exempt
"""


def test_blackboards_sheet_is_filled_on_its_scale():
    text = BLACKBOARD.format("Needs Grading")
    grades = {"alee": 50.0, "bwu": 10.0}
    with pytest.raises(BadInput, match="maximum of 20; give --out-of 20"):
        filled(text, grades, column="Bot")
    assert filled(text, grades, column="Bot", out_of=20) == BLACKBOARD.format("10.00")
    with pytest.raises(BadInput, match="is read only"):
        filled(text, grades, column="Total", out_of=20)


@pytest.mark.parametrize(("cell", "is_told"), [("", True), ("17.50", True), ("EX", False)])
def test_the_note_of_a_filled_cell_is_a_warning(cell, is_told, capsys):
    filled(MOODLE.format(cell, ""), out_of=20, notes={"Lee_41": "retired after 3 faults"})
    said = capsys.readouterr().err
    assert ("Lee_41 gets 17.50, with a note: retired after 3 faults" in said) == is_told
    assert "Wu_042" not in said
