import os

import pytest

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
