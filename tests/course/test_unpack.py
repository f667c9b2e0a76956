import io
import itertools
import os
import shutil
import sys
from pathlib import Path

import pytest

from cardcli.course.unpack import unpack
from tests.support import cardcli, match_file, with_room_for, write
from tests.support.bots import FIRST
from tests.support.course import on_disk, unpacked, zipped


def test_a_later_export_updates_and_keeps_every_edit():
    def export(name, **files):
        return {f"{name}_assignsubmission_file/{path}": text for path, text in files.items()}

    first = dict.fromkeys(
        ["same", "changed", "gone", "edited", "both", "edited_gone", "deleted"], "1"
    )
    unpacked(
        export("Ann_1", **first)
        | export("Bo_2", a="1")
        | export("Cy_3", a="1")
        | export("Di_4", a="1")
    )
    for name in "edited", "both", "edited_gone", "mine":
        write(f"class/Ann_1/{name}", "edit")
    os.remove("class/Ann_1/deleted")
    second = {"same": "1", "changed": "2", "edited": "1", "both": "2", "added": "2", "deleted": "1"}
    later = (
        export("Ann Renamed_1", **second)
        | export("Bo_2", a="1")
        | export("Cy_3", **{"a.zip": "junk"})
    )
    table = unpacked(later)
    assert {name: row["status"] for name, row in table.items()} == {
        "Ann_1": "updated",
        "Bo_2": "unchanged",
        "Cy_3": "refused",
    }
    assert table["Ann_1"]["note"] == (
        "kept your edit of edited_gone; removed gone; added added; kept your edit, beside both.new; changed changed"
        "; it has no bot: no bot.yaml, no bot.py and no .py file with `choose`"
    )
    own = {"same": "1", "changed": "2", "added": "2", "both.new": "2"}
    own |= dict.fromkeys(["edited", "both", "edited_gone", "mine"], "edit")
    expected = {f"Ann_1/{name}": text for name, text in own.items()} | {
        "Bo_2/a": "1",
        "Cy_3/a": "1",
        "Di_4/a": "1",
    }
    assert on_disk() == expected
    assert unpacked(later)["Ann_1"]["status"] == "unchanged"
    assert on_disk() == expected


def test_it_does_not_write_through_a_link_that_is_there():
    Path("class/ada").mkdir(parents=True)
    Path("outside").mkdir()
    Path("class/ada/data").symlink_to("../../outside")
    unpacked({"ada/data/x": "1", "ben/bot.py": FIRST})
    assert (os.listdir("outside"), Path("class/ada/x.new").read_text()) == ([], "1")


def test_a_full_disk_loses_nothing_and_the_next_run_finishes():
    unpacked({"ada/a": "1", "ada/b": "1", "ben/a": "1"})
    later = {"ada/a": "2", "ada/b": "2" * 9999, "ben/a": "2"}
    Path("export.zip").write_bytes(zipped(later))
    cardcli("unpack", "export.zip", "class", code=1, **with_room_for(5000))
    assert on_disk() == {"ada/a": "2", "ada/b": "1", "ben/a": "1"}
    said = cardcli("match", match_file(["class/*/"]), "--skip-broken", code=2).stderr
    assert "unpack has not finished in class" in said
    unpacked(later)
    assert on_disk() == later


def test_the_stored_index_of_version_1_opens():
    write("class/Ann_1/bot.py", "1")
    digest = "6b86b273ff34fce19d6b804eff5a3f5747ada4eaa22f1d49c01e52ddb7875b4b"
    student = f'"1": {{"folder": "Ann_1", "files": {{"bot.py": "{digest}"}}, "sample": false}}'
    write(
        "class/.cardcli-unpacked.json",
        f'{{"format": "cardcli-unpacked", "version": 1, "students": {{{student}}}}}',
    )
    assert unpacked({"ann_1_9_bot.py": "2"})["Ann_1"]["note"] == "changed bot.py"


def unpack_here(files):
    return unpack(io.BytesIO(zipped(files)), "export.zip", Path("class"))


def killed_at(step, files):
    """Unpack in a fork that dies at this change to the disk. Say whether it got so far."""
    steps = itertools.count()

    def watch(event, details):
        writes = event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)
        changes = event in ("os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.chmod")
        if (writes or changes) and next(steps) >= step:
            os._exit(9)

    child = os.fork()
    if not child:
        try:
            sys.addaudithook(watch)
            unpack_here(files)
            os._exit(0)
        finally:
            os._exit(9)
    return os.waitpid(child, 0)[1] != 0


@pytest.mark.slow
def test_after_a_kill_at_any_write_only_an_edit_passes_for_one(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda file: None)  # A kill loses nothing that was written.
    first = {"ada/bot.py": "1", "ada/back": "1", "ada/mine": "1", "cy/a": "1"}
    second = {"ada/bot.py": "2", "ada/d/x": "2", "ada/mine": "1", "ben/run": "#!2", "cy/a": "1"}
    third = first | {"ada/bot.py": "3", "ada/d": "3", "ben/run": "#!2"}
    for step in itertools.count():
        unpack_here(first)
        write("class/ada/mine", "edit")
        shutil.rmtree("class/cy")
        was_killed = killed_at(step, second)
        killed_at(step // 2, third)
        unpack_here(third)
        assert on_disk() == third | {"ada/mine": "edit"}, step
        assert os.access("class/ben/run", os.X_OK)
        assert sorted(os.listdir("class")) == [".cardcli-unpacked.json", "ada", "ben", "cy"]
        shutil.rmtree("class")
        if not was_killed:
            break
    assert step > 20


def test_a_file_that_the_index_lacks_is_not_called_an_edit():
    write("class/ada/bot.py", FIRST)
    write("class/ada/old.py", "")
    note = unpacked({"ada/bot.py": "2", "ben/bot.py": FIRST})["ada"]["note"]
    assert note == "kept the unknown old.py; kept an unknown file, beside bot.py.new"
    said = cardcli("match", match_file(["class/*/"], sandbox=False), "--dry-run").stderr
    assert "not the student's later class/ada/bot.py.new" in said


def test_a_path_too_long_for_the_disk_costs_only_its_student():
    folder = Path(*["f" * 200] * 16)
    files = {"ada/bot.py": "1", "ada/" + "/".join(["z" * 240] * 4): "", "ben/bot.py": "1"}
    ada, ben = unpack(io.BytesIO(zipped(files)), "export.zip", folder)
    assert (ada.status, ben.status) == ("refused", "new")
    assert os.listdir(folder / "ada") == ["NOT_UNPACKED.txt"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("class export.zip", "export.zip is a file; give the zip first"),
        ("new export.zip", "export.zip is a file; give the zip first"),
        ("class new", "class is a folder; give the zip first"),
    ],
)
def test_the_zip_comes_first(words, cause):
    unpacked({"ada/bot.py": FIRST, "ben/bot.py": FIRST})
    assert cause in cardcli("unpack", *words.split(), code=2).stderr
    assert not Path("new").exists()
