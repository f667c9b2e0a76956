import os
from pathlib import Path

from tests.support import cardcli, with_room_for, write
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
