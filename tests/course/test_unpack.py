"""`unpack`: exports as they come, archives that nobody vouches for, and later exports."""

import io
import os
import tarfile
import zipfile
from pathlib import Path

import pytest

from tests.support import cardcli, rows, with_room_for, write

BOT = "choose = lambda view, rng: view.moves[0]\n"


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(data := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def tarred(files, kind="gz", **fields):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode=f"w:{kind}") as archive:
        for name, text in files.items():
            info = tarfile.TarInfo(name).replace(**{k: v for k, v in fields.items() if k != "type"})
            info.size, info.type = len(text), fields.get("type", tarfile.REGTYPE)
            archive.addfile(info, io.BytesIO(text.encode()))
    return data.getvalue()


def unpacked(files):
    Path("export.zip").write_bytes(zipped(files))
    return {row["player"]: row for row in rows("unpack", "export.zip", "class")}


def on_disk():
    files = (path for path in Path("class").glob("*/**/*") if path.is_file())
    return {
        path.relative_to("class").as_posix(): path.read_bytes().decode("latin-1") for path in files
    }


def test_moodle_in_folders_and_flat():
    table = unpacked(
        {
            "Ann Lee_41_assignsubmission_file/bot.py": "1",
            "Ann Lee_41_assignsubmission_onlinetext/onlinetext.html": "hi",
            "Ann Lee_42_assignsubmission_file_/src/bot.py": "2",
            "Zoë_43_assignsubmission_file_my_bot.py": "3",
            "Participant_44_assignsubmission_file/hw.zip": zipped(
                {"hw/bot.py": "4", "__MACOSX/hw/._bot.py": ""}
            ),
        }
    )
    assert on_disk() == {
        "Ann Lee_41/bot.py": "1",
        "Ann Lee_41/onlinetext.html": "hi",
        "Ann Lee_42/src/bot.py": "2",
        "Zoë_43/my_bot.py": "3",
        "Participant_44/hw/bot.py": "4",
    }
    assert table["Ann Lee_41"] == {
        "player": "Ann Lee_41",
        "id": "41",
        "files": 2,
        "status": "new",
        "note": None,
    }


def test_canvas_gives_files_their_own_names_back():
    table = unpacked(
        {
            "leeann_41_900_bot-1.py": "open('table-2.json')",
            "leeann_41_901_table-2.json": "{}",
            "leeann_LATE_42_902_bot.py": "old",
            "leeann_LATE_42_1003_bot-2.py": "new",
            "wu_43_904_hw.tar-1.gz": tarred({"./bot.py": "3"}),
            "wu_43_905_layer-1.npy": "a",
            "wu_43_906_layer-2.npy": "b",
            "anon_x7Q_907_bot.py": "4",
            "ito_44_text.html": "sorry",
        }
    )
    assert on_disk() == {
        "leeann_41/bot.py": "open('table-2.json')",
        "leeann_41/table-2.json": "{}",
        "leeann_42/bot.py": "new",
        "leeann_42/bot.py.older": "old",
        "wu_43/bot.py": "3",
        "wu_43/layer-1.npy": "a",
        "wu_43/layer-2.npy": "b",
        "anon_x7Q/bot.py": "4",
        "ito_44/text.html": "sorry",
    }
    assert (table["leeann_41"]["note"], table["leeann_42"]["note"]) == (
        "bot-1.py is now bot.py",
        "late; bot.py is now bot.py.older; bot-2.py is now bot.py",
    )


def test_names_with_dates_are_not_taken_for_canvas():
    names = ["ada_2026_12_01", "bob_2026_12_01"]
    assert list(unpacked({f"{name}.zip": zipped({"bot.py": BOT}) for name in names})) == names


def test_no_guess_costs_a_student_their_bot():
    table = unpacked(
        {
            "a_1_9_hw.zip": zipped(
                dict.fromkeys(["p/bot.py", "p/pyvenv.cfg", "p/Lib/x", "Icon\r"], "")
            ),
            "b_2_9_bot.zip": zipped({"bot.py": ""}),
            "b_2_9_pack.sh": "zip bot.zip bot.py",
            "c_3_9_bot.py": "open(f'layer-{n}.txt'), 'data.zip'",
            "c_3_9_layer-1.txt": "",
            "c_3_9_data.zip": "",
        }
    )
    assert sorted(on_disk()) == [
        "a_1/p/bot.py", "b_2/bot.py", "b_2/pack.sh", "c_3/bot.py", "c_3/data.zip", "c_3/layer-1.txt"
    ]  # fmt: skip
    assert table["c_3"]["note"] == "data.zip stays closed, since the code names it"


@pytest.mark.parametrize("top", ["", "week 1/"])
def test_a_plain_zip_of_folders_and_archives(top):
    data = zipped({"weights": "1"})
    files = {
        "ada/bot.py": "open('data.zip')",
        "ada/data.zip": data,
        "ada/env/pyvenv.cfg": "",
        "ada/env/lib/x.py": "",
        "Ada.zip": zipped({"inner.tar.xz": tarred({"run": "x"}, "xz", mode=0o755)}),
        "ben/a.zip": zipped({"bot.py": "a"}),
        "ben/b.zip": zipped({"bot.py": "b", "win\\dows.py": "c"}),
    }
    unpacked({top + name: content for name, content in files.items()})
    assert on_disk() == {
        "Ada/run": "x",
        "ada-2/bot.py": "open('data.zip')",
        "ada-2/data.zip": data.decode("latin-1"),
        "ben/bot.py": "a",
        "ben/b.zip-files/bot.py": "b",
        "ben/b.zip-files/win/dows.py": "c",
    }
    assert os.access("class/Ada/run", os.X_OK)


def test_a_class_of_one_keeps_its_name():
    assert list(unpacked({"ada/bot.py": BOT, "ada/data/x": ""})) == ["ada"]


def nested(depth):
    return zipped({"in.zip": nested(depth - 1)} if depth > 1 else {"bot.py": BOT})


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.zip", lambda: zipped({"../ben_2/bot.py": "x"}), "leads out of its folder"),
        ("a.zip", lambda: zipped({"..\\..\\out": "x"}), "leads out of its folder"),
        ("a.tgz", lambda: tarred({f"{os.getcwd()}/out": "x"}), "leads out of its folder"),
        ("../../out", lambda: "x", "leads out of its folder"),
        ("a.zip", lambda: zipped({"bot.py": BOT * 99})[:-30], "a.zip is damaged"),
        ("a.tar.gz", lambda: tarred({"bot.py": BOT})[:60], "a.tar.gz is damaged"),
        ("a.zip", lambda: zipped({"big": bytes(101 << 20)}), "limit of 100 MB"),
        (
            "a.zip",
            lambda: zipped({f"{n}.zip": zipped({n: bytes(51 << 20)}) for n in "xy"}),
            "100 MB",
        ),
        ("a.zip", lambda: zipped({"big": b"0"}, zipfile.ZIP_BZIP2), "unusual method"),
        ("a.zip", lambda: zipped({str(n): "" for n in range(5001)}), "limit of 5,000 files"),
        ("a.zip", lambda: nested(4), "limit of 3 deep"),
        ("a.zip", lambda: zipped({"x": "", "x/y": ""}), "both a file and a folder"),
        ("a.zip", lambda: zipped({"\x1b[2J": ""}), "holds a character"),
    ],
)
def test_a_bad_archive_costs_only_its_student(name, content, reason):
    table = unpacked(
        {
            f"ada_1_assignsubmission_file/{name}": content(),
            "ben_2_assignsubmission_file/a.zip": nested(3),
        }
    )
    assert (table["ada_1"]["status"], table["ben_2"]["status"]) == ("refused", "new")
    assert reason in table["ada_1"]["note"]
    assert on_disk() == {
        "ada_1/NOT_UNPACKED.txt": table["ada_1"]["note"] + "\n",
        "ben_2/bot.py": BOT,
    }
    assert sorted(os.listdir()) == ["class", "export.zip"]


def test_links_are_left_out():
    link = tarred({"bot.py": ""}, type=tarfile.SYMTYPE, linkname="../ben/bot.py")
    assert "links were left out" in unpacked({"ada.tgz": link, "ben/bot.py": BOT})["ada"]["note"]
    assert os.listdir("class/ada") == []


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
    unpacked({"ada/data/x": "1", "ben/bot.py": BOT})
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


@pytest.mark.parametrize(
    ("data", "complaint"),
    [(b"text", "is no zip file"), (zipped({"notes.txt": ""}), "holds no hand-in")],
)
def test_an_export_that_is_none(data, complaint):
    Path("export.zip").write_bytes(data)
    assert complaint in cardcli("unpack", "export.zip", "class", code=2).stderr
    assert not Path("class").exists()
