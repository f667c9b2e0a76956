import os
from pathlib import Path

import pytest

from tests.support import cardcli
from tests.support.bots import FIRST
from tests.support.course import on_disk, tarred, unpacked, zipped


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
    assert list(unpacked({f"{name}.zip": zipped({"bot.py": FIRST}) for name in names})) == names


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
    assert list(unpacked({"ada/bot.py": FIRST, "ada/data/x": ""})) == ["ada"]


def test_every_way_that_canvas_renames_a_repeat_is_undone():
    uuid = "5f0c1d9e-3a52-4c0e-9b1e-712345678901"
    table = unpacked(
        {
            f"a_1_80_bot-{uuid}.py": "new",
            "a_1_79_bot-7.py": "old",
            "a_1_81_.env": "old",
            "a_1_82_.env": "new",
            "a_1_83_Makefile-2": "m",
            "a_1_84_net.min-1.js": "j",
            "b_2_85_hw-1.tar.gz": tarred({"bot.py": "b"}),
            "b_2_86_.env-1.env": "e",
            f"b_2_87_w-{uuid}.npy": "new",
            "b_2_70_w-7.npy": "old",
        }
    )
    assert on_disk() == {
        "a_1/bot.py": "new",
        "a_1/bot-7.py.older": "old",
        "a_1/.env": "new",
        "a_1/.env.older": "old",
        "a_1/Makefile": "m",
        "a_1/net.min.js": "j",
        "b_2/bot.py": "b",
        "b_2/.env": "e",
        "b_2/w.npy": "new",
        "b_2/w-7.npy.older": "old",
    }
    assert table["a_1"]["note"].startswith("an earlier .env is now .env.older; ")


@pytest.mark.parametrize(
    ("names", "paths"),
    [
        ("team_1_482_9000_bot.py", "team_1_482/bot.py"),
        ("team_1_LATE_482_9000_7_a.py", "team_1_482/7_a.py"),
        ("team_1_482_text.html", "team_1_482/text.html"),
        ("g_101_482_900_a.py g_101_482_901_b.py", "g_101_482/a.py g_101_482/b.py"),
        ("g_101_482_900_a.py h_101_483_901_a.py", "g_101_482/a.py h_101_483/a.py"),
        ("aces_481_9000_a.py g_101_482_9001_a.py", "aces_481/a.py g_101_482/a.py"),
        ("ann_41_900_bot.py ann_41_901_2026_a.py", "ann_41/2026_a.py ann_41/bot.py"),
        ("ann_41_900_bot.py bo_42_901_20261234_a.py", "ann_41/bot.py bo_42/20261234_a.py"),
        ("ann_41_900_1_a.py", "ann_41/1_a.py"),
        ("anon_x7Q_text.html", "anon_x7Q/text.html"),
    ],
)
def test_a_number_in_a_groups_name_or_a_files_name_is_no_id(names, paths):
    Path("export.zip").write_bytes(zipped(dict.fromkeys(names.split(), "")))
    assert "not known" not in cardcli("unpack", "export.zip", "class").stderr
    assert sorted(on_disk()) == paths.split()


def test_an_id_that_is_not_sure_is_told():
    Path("export.zip").write_bytes(zipped({"cs_101_482_9000_bot.py": ""}))
    assert "user 101 or from a group with user 482" in cardcli("unpack", "export.zip", "c").stderr


def test_blackboard_gives_each_user_their_last_attempt():
    table = unpacked(
        {
            "hw_1_200123_attempt_2026-01-30-20-30-10_old.py": "old",
            "hw_1_200123_attempt_2026-01-31-08-00-00_bot.py": "a",
            "hw_1_200123_attempt_2026-01-31-08-00-00.txt": "Name: Ada",
            "hw_1_b_wu_poging_2026-01-30-20-30-11_bot.py": "b",
            "hw_1_b_wu_poging_2026-01-30-20-30-11_util-1.py": "u",
        }
    )
    assert on_disk() == {
        "200123/bot.py": "a",
        "200123/blackboard.txt": "Name: Ada",
        "b_wu/bot.py": "b",
        "b_wu/util-1.py": "u",
    }
    assert table["200123"]["note"] == "the last of 2 attempts"
