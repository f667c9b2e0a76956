import os
import struct
import tarfile
import zipfile
import zlib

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
        ("d/" * 30 + "a.zip", lambda: zipped({"d/" * 30 + "x": ""}), "50 folders deep"),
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


def test_a_name_in_another_encoding_is_read_or_said_to_be_unknown():
    name = "веса.txt"
    stored = name.encode("cp866")

    def with_field(made_for):
        info = zipfile.ZipInfo("QQQQ.txt")
        field = struct.pack("<BI", 1, zlib.crc32(made_for)) + name.encode()
        info.extra = struct.pack("<HHHH", 0xCAFE, 0, 0x7075, len(field)) + field
        return zipped({"bot.py": "", info: "1"}).replace(b"QQQQ.txt", stored)

    in_tar = dict.fromkeys(["bot.py", "\udce0", "\udce1"], "")
    table = unpacked(
        {"ada.zip": with_field(stored), "ben.zip": with_field(b"other"), "cy.tgz": tarred(in_tar)}
    )
    assert (on_disk()[f"ada/{name}"], table["ada"]["note"]) == ("1", None)
    assert "the encoding of a name is not known" in table["ben"]["note"]
    assert "the encoding of a name is not known" in table["cy"]["note"]
    assert table["cy"]["files"] == 3
