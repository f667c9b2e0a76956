import os
import stat
from pathlib import Path

import pytest

from tests.support import cardcli, slow, with_room_for, write
from tests.support.records import recorded_text


@pytest.mark.parametrize(("option", "name"), [slow("--html", "out.html"), ("--plot", "out.svg")])
def test_a_full_disk_leaves_the_old_page_or_plot(option, name):
    recorded_text()
    Path("site").mkdir()
    (path := write(f"site/{name}", "old")).chmod(0o640)
    done = cardcli("report", "r.jsonl", option, path, code=1, **with_room_for(4000))
    assert f"{path} cannot be written" in done.stderr
    assert (path.read_text(), os.listdir("site")) == ("old", [name])
    os.symlink(path, name)
    cardcli("report", "r.jsonl", option, name)
    assert "greedy" in path.read_text()
    assert (stat.S_IMODE(path.stat().st_mode), os.listdir("site")) == (0o640, [name])
