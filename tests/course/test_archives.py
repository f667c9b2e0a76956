import os
import tarfile
import zipfile

import pytest

from tests.support.bots import FIRST
from tests.support.course import on_disk, tarred, unpacked, zipped


def nested(depth):
    return zipped({"in.zip": nested(depth - 1)} if depth > 1 else {"bot.py": FIRST})


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("a.zip", lambda: zipped({"../ben_2/bot.py": "x"}), "leads out of its folder"),
        ("a.zip", lambda: zipped({"..\\..\\out": "x"}), "leads out of its folder"),
        ("a.tgz", lambda: tarred({f"{os.getcwd()}/out": "x"}), "leads out of its folder"),
        ("../../out", lambda: "x", "leads out of its folder"),
        ("a.zip", lambda: zipped({"bot.py": FIRST * 99})[:-30], "a.zip is damaged"),
        ("a.tar.gz", lambda: tarred({"bot.py": FIRST})[:60], "a.tar.gz is damaged"),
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
        "ben_2/bot.py": FIRST,
    }
    assert sorted(os.listdir()) == ["class", "export.zip"]


def test_links_are_left_out():
    link = tarred({"bot.py": ""}, type=tarfile.SYMTYPE, linkname="../ben/bot.py")
    assert "links were left out" in unpacked({"ada.tgz": link, "ben/bot.py": FIRST})["ada"]["note"]
    assert os.listdir("class/ada") == []
