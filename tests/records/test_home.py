import re
import stat
from pathlib import Path

import pytest

from tests.support import in_terminal, write
from tests.support.terminal import EASY, play_on, sitting


@pytest.mark.parametrize(
    ("data", "folder"), [("", "me/.local/share"), ("near", "me/.local/share"), ("{}/far", "far")]
)
def test_the_data_folder_follows_the_xdg_specification(data, folder, tmp_path):
    env = {"CARDCLI_HOME": "", "HOME": str(tmp_path / "me"), "XDG_DATA_HOME": data.format(tmp_path)}
    with in_terminal("play", "koltsina", "--level", "easy", env=env) as screen:
        screen.expect("Your move")
    (saved,) = Path().rglob("*.jsonl")
    assert saved.parent == Path(folder, "cardcli", "unfinished")
    assert stat.S_IMODE(Path(folder).stat().st_mode) == 0o700


@pytest.mark.parametrize("junk", ["home", "home/games/1.jsonl"])
def test_a_damaged_home_never_stops_play(junk):
    write(junk, "junk")
    assert re.search("You against easy: (1–0|0–1|0–0, with 1)", play_on(sitting("play", *EASY)))
    assert Path(junk).read_text() == "junk"
