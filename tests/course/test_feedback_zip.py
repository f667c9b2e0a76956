"""`report --feedback-zip` gives Moodle each student's page, under that student's id."""

import zipfile
from pathlib import Path

import pytest

from tests.support import cardcli, made_once, write
from tests.support.course import course, hand_in, zipped

SHEET = """Identifier,Full name,Group,Grade,Maximum Grade
Participant 9,Ada,Red_7,,20.00
Participant 12,Bo,Red_7,EX,20.00
Participant 11,Cy,Équipe,,20.00
Participant 14,Di,Absent,,20.00
"""
REPORT = "report", "r.jsonl", "--gradebook", "sheet.csv", "--id-column", "Group"


@made_once
def graded():
    hand_in(**{"Red_7_11": "def choose(view, rng): 1 / 0", "Équipe_12": "(", "Late_13": "("})
    marks = [{"against": "random", "from": -99, "to": -98, "points": 50}]
    match = course(games=2, against=["random"], marks=marks)
    cardcli("match", match, "--skip-broken", "--record", "r.jsonl")
    return Path("r.jsonl").read_bytes()


@pytest.fixture(autouse=True)
def _own_copy(graded, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("r.jsonl").write_bytes(graded)
    write("sheet.csv", SHEET)


def as_moodle_reads(path):
    """Moodle cuts the folder's name into five parts at most, and goes by the second."""
    pages = {}
    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            folder, file = name.split("/")
            _, participant, *plugin = folder.split("_", 4)
            assert (plugin, file) == (["assignsubmission", "file", ""], "feedback.html")
            pages[int(participant)] = archive.read(name)
    return pages


def test_each_member_gets_the_groups_page():
    more = "--column", "Grade", "--out-of", "20", "--feedback", "pages"
    done = cardcli(*REPORT, "--feedback-zip", "f.zip", *more)
    assert done.stdout == SHEET.replace("Ada,Red_7,", "Ada,Red_7,20.00")
    red = Path("pages/Red_7_11.html").read_bytes()
    other = Path("pages/Équipe_12.html").read_bytes()
    assert as_moodle_reads("f.zip") == {9: red, 12: red, 11: other}


def test_it_needs_no_column_and_replaces_its_own_zip():
    Path("f.zip").write_bytes(zipped({"Di_14_assignsubmission_file_/feedback.html": "old"}))
    done = cardcli(*REPORT, "--feedback-zip", "f.zip")
    assert done.stdout == ""
    assert "Late_13 has no row" in done.stderr
    assert as_moodle_reads("f.zip").keys() == {9, 11, 12}


@pytest.mark.parametrize("old", [b"notes", zipped({"A_1_assignsubmission_file/bot.py": ""})])
def test_it_replaces_no_other_file(old):
    Path("f.zip").write_bytes(old)
    done = cardcli(*REPORT, "--column", "Grade", "--feedback-zip", "f.zip", code=2)
    assert "is not a zip of feedback pages" in done.stderr
    assert (done.stdout, Path("f.zip").read_bytes()) == ("", old)


def test_a_stopped_run_is_refused():
    write("r.jsonl", "".join(Path("r.jsonl").read_text("utf-8").splitlines(keepends=True)[:2]))
    assert "finished match" in cardcli(*REPORT, "--feedback-zip", "f.zip", code=2).stderr
    assert not Path("f.zip").exists()


@pytest.mark.parametrize(
    ("sheet", "complaint"),
    [
        ("Student,ID,Group\n    Points Possible,,\nAda,11,Red_7\n", "needs Moodle's ids"),
        ("Table,Group\nTeam 1,Red_7\nTeam 2,Équipe\n", "needs Moodle's ids"),
        (SHEET.replace("Participant 14", "Participant 9"), "has no id of its own"),
    ],
)
def test_a_sheet_without_sure_ids_is_refused(sheet, complaint):
    write("sheet.csv", sheet)
    assert complaint in cardcli(*REPORT, "--feedback-zip", "f.zip", code=2).stderr


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("--feedback-zip f.zip", "add --gradebook"),
        ("--out-of 20", "add --gradebook"),
        ("--gradebook sheet.csv", "go together"),
        ("--gradebook sheet.csv --column Grade --out-of 0", "above 0"),
        ("--gradebook sheet.csv --column Grade --out-of nan", "above 0"),
        ("--gradebook sheet.csv --id-column Group --feedback-zip no/f.zip", "make it first"),
    ],
)
def test_options_that_do_not_go_together(words, complaint):
    assert complaint in cardcli("report", "r.jsonl", *words.split(), code=2).stderr


def test_a_renamed_student_gets_a_grade_and_a_page_when_the_ids_are_trusted():
    write("sheet.csv", "Identifier,Full name,Grade\nParticipant 11,Ada Marlowe,\n")
    report = *REPORT[:4], "--column", "Grade", "--feedback-zip", "f.zip"
    assert "give --trust-ids" in cardcli(*report, code=2).stderr
    assert cardcli(*report, "--trust-ids").stdout.endswith("Ada Marlowe,50.00\n")
    assert as_moodle_reads("f.zip").keys() == {11}
