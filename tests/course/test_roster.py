"""A grade goes to a row only if all that the sheet says agrees."""

import pytest

from cardcli.errors import BadInput
from tests.support.gradebook import filled

TEAMS = {"Team Red_11": 90.0, "Team Blue_12": 10.0}
MOODLE_TEAMS = """Identifier,Full name,Group,Grade
Participant 9,Ada Marlowe,Team Red,{0}
Participant 12,Bo Lisle,Team Red,{0}
Participant 11,Cy Dorran,Team Blue,{1}
Participant 14,Di Ekwall,Team Blue,{1}
Participant 15,Ed Alone,,
"""
CANVAS_TEAMS = """Student,ID,Project,Grade
    Points Possible,,,100.00
"Marlowe, Ada",501,The_Red Team!,{0}
"Lisle, Bo",502,the_red team!,{0}
"Dorran, Cy",503,Équipe 2,{1}
"Ekwall, Di",504,Équipe 2,{1}
"""


def check(form, grades, *cells, **options):
    blank = form.format(*[""] * len(cells))
    assert filled(blank, grades, **options) == form.format(*cells)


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


@pytest.mark.parametrize("heading", ["Full name", "Koko nimi"])
def test_an_id_beside_another_name_stops_the_run_or_is_left(heading, capsys):
    form = f"ID,{heading},Grade\n41,Ann Lee,{{}}\n42,Bo Lisle,\n"
    grades = {"Ann Lee_41": 5.0, "Bo Wu_42": 6.0}
    with pytest.raises(BadInput, match=r'Bo Wu_42 .* 42, Bo Lisle.* --id-column "ID"'):
        check(form, grades, "")
    check(form, grades, "5.00", id_column="ID")
    assert "Bo Wu_42 has the id of someone else" in capsys.readouterr().err


@pytest.mark.parametrize("id_column", [None, "ID"])
@pytest.mark.parametrize(
    "form",
    [
        "ID,Name,Grade\n41,Wu,\n42,Lee,\n",
        "ID,Who,Grade\n41,Cy Dorran,\n42,Di Ekwall,\n",
        "LastName,FirstName,ID,Grade\nDorran,Cy,41,\nEkwall,Di,42,\n",
    ],
)
def test_a_sheet_in_which_no_name_agrees_is_refused(form, id_column):
    with pytest.raises(BadInput, match="has the id of someone else"):
        filled(form, id_column=id_column)


def test_a_column_is_known_to_hold_names_by_those_that_agree():
    with pytest.raises(BadInput, match="Wu_042 has the id of someone else"):
        filled("ID,Nimi,Grade\n41,Lee,\n42,Dorran,\n")


@pytest.mark.parametrize(
    ("headings", "first", "second", "folders"),
    [
        ("Identifier", "Participant 41", "Participant 42", "Lee_41 Wu_42"),
        ("Student", "s41", "p42", "Lee_41 Wu_42"),
        ("ID,Student,Tutor", "41,x9@a.b,Jo Doe", "42,y7@a.b,Jo Doe", "Lee_41 Wu_42"),
        ("ID,Name", "41,Ann Lee", "42,Bo Wu", "student_41 student_42"),
        ("ID,Name", "41,Ann Lee", "42,Bo Wu", "41 42"),
        ("ID,Name,Mail", "41,Ann Lee,xq1@a.b", "42,Bo Wu,zz@a.b", "xq1_41 zz_42"),
        ("ID,Name", "41,Ann Lee", "42,Ann Lee", "leeann_41 Lee_42"),
        ("login,Name", "ab41,Ann Lee", "cd42,Bo Wu", "leeann_41 wubo_42"),
        ("Identifier,Name", "Participant 41,Ann", "Participant 42,Bo", "Participant_41 Bo_42"),
        ("ID,Team", "41,Red", "42,Blue", "Red_41 Blue_42"),
        ("Team", "Red", "Blue", "Red Blue"),
    ],
)
def test_a_sheet_that_says_nothing_against_the_ids_is_filled(headings, first, second, folders):
    grades = dict(zip(folders.split(), [1.0, 2.0], strict=True))
    check(f"{headings},Grade\n{first},{{}}\n{second},{{}}\n", grades, "1.00", "2.00")


@pytest.mark.parametrize("id_column", [None, "login"])
def test_the_digits_of_a_login_are_not_an_id(id_column, capsys):
    grades = {"john_7": 1.0, "mary_8": 2.0, "zed_9": 3.0}
    form = "login,Grade\nanna7,\nmary8,{}\nzed_9,{}\n"
    check(form, grades, "2.00", "3.00", id_column=id_column)
    assert "john_7 has no row" in capsys.readouterr().err
    check(form + "john7,{}\n", grades, "2.00", "3.00", "1.00", id_column=id_column)
    with pytest.raises(BadInput, match="holds no hand-in's id"):
        filled("login,Grade\nanna7,\n", {"john_7": 1.0}, id_column=id_column)


def test_moodles_groups(capsys):
    with pytest.raises(BadInput, match=r"groups in `Group`.*--id-column"):
        check(MOODLE_TEAMS, TEAMS, "", "")
    with pytest.raises(BadInput, match="has the id of someone else"):
        check(MOODLE_TEAMS, TEAMS, "", "", id_column="Identifier")
    check(MOODLE_TEAMS, TEAMS, "90.00", "10.00", id_column="Group")
    assert "no hand-in: Participant 15, Ed Alone" in capsys.readouterr().err


@pytest.mark.parametrize("id_column", [None, "Identifier"])
@pytest.mark.parametrize(
    ("text", "grades"),
    [
        ("Identifier,Grade\nParticipant 11,\nParticipant 12,\n", TEAMS),
        ("Identifier,Group,Grade\nParticipant 1,B,\nParticipant 2,A,\n", {"A_1": 1.0, "B_2": 2.0}),
    ],
)
def test_a_groups_id_is_not_a_participants_where_the_sheet_has_no_names(text, grades, id_column):
    with pytest.raises(BadInput, match="--id-column"):
        filled(text, grades, id_column=id_column)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_canvas_groups(encoding):
    grades = {"the_redteam_502": 90.0, "équipe2_503": 10.0}
    with pytest.raises(BadInput, match="groups in `Project`"):
        check(CANVAS_TEAMS, grades, "", "", encoding=encoding)
    check(CANVAS_TEAMS, grades, "90.00", "10.00", id_column="Project", encoding=encoding)


def test_the_member_who_handed_in_on_canvas_must_be_in_the_group():
    with pytest.raises(BadInput, match="has the id of Dorran, Cy"):
        check(CANVAS_TEAMS, {"the_redteam_503": 90.0}, "", "", id_column="Project")


def test_the_numbers_in_the_names_of_groups_are_not_ids():
    form = "Group,Grade\nGroup 1,{0}\nGroup 1,{0}\nGroup 11,{1}\nGroup 1.1,{2}\nGroup 21,\n"
    grades = {"Group 1_11": 1.0, "Group 11_1": 2.0, "Group 1.1_21": 3.0, "Group 2_1": 4.0}
    check(form, grades, "1.00", "2.00", "3.00", id_column="Group")
    check("Group,Grade\nTeam 1,{0}\nTeam 1,{0}\n", {"Team_1": 1.0}, "1.00", id_column="Group")


@pytest.mark.parametrize(
    ("heading", "cells", "folders"),
    [
        ("Group", ["Team 1.1", "Team 11"], ["team11_5"]),
        ("Group", ["Red", "Red"], ["Red_5", "Red_6"]),
        ("Full name", ["Ann Lee", "Ann Lee"], ["Ann Lee_5"]),
    ],
)
def test_a_name_that_two_have_gets_no_grade(heading, cells, folders, capsys):
    text = f"{heading},Grade\n" + "".join(f"{cell},\n" for cell in cells)
    assert filled(text, dict.fromkeys(folders, 1.0), id_column=heading) == text
    assert "shares a name" in capsys.readouterr().err


def test_a_name_in_an_encoding_that_lacks_its_letters():
    text = "ID,Name,Grade\n41,Łukasz Müller,\n42,Иван Петров,\n"
    grades = {"müllerłukasz_41": 1.0, "Иван Петров_42": 2.0}
    expected = "ID,Name,Grade\n41,?ukasz Müller,1.00\n42,???? ??????,2.00\n"
    assert filled(text, grades, encoding="cp1252") == expected


@pytest.mark.parametrize("id_column", [None, "ID"])
@pytest.mark.parametrize(
    ("form", "second"),
    [
        ("ID,Name,Grade\n41,Robert Lee,{}\n42,Иван Петров,{}\n", "42, Иван Петров"),
        ("ID,Grade\nrl41,{}\nip42,{}\n", "ip42"),
    ],
)
def test_trusted_ids_settle_other_names_and_each_pair_is_named(form, second, id_column, capsys):
    grades = {"Bob_41": 1.0, "Ivan Petrov_42": 2.0}
    with pytest.raises(BadInput, match="give --trust-ids"):
        check(form, grades, "", "", id_column=id_column)
    check(form, grades, "1.00", "2.00", id_column=id_column, trust=True)
    assert f"Ivan Petrov_42 is taken by its id alone for {second}" in capsys.readouterr().err


def test_trusted_ids_still_prefer_the_login_that_agrees():
    check("login,Grade\nanna7,\njohn7,{}\n", {"john_7": 1.0}, "1.00", trust=True)


@pytest.mark.parametrize("text", [MOODLE_TEAMS, "Identifier,Name,Grade\nParticipant 11,Cy,\n"])
def test_a_groups_id_is_never_trusted_as_a_participants(text):
    with pytest.raises(BadInput, match="has the id of someone else") as refusal:
        check(text, TEAMS, "", "", id_column="Identifier", trust=True)
    assert "--trust-ids" not in str(refusal.value)
