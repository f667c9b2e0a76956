import shutil
from pathlib import Path

import pytest

from tests.support import ROOT, cardcli, link, match_file, slow, write
from tests.support.bots import SOUND

# This is how Landlock fails on a shared disk: it takes the rule, which then grants nothing.
ON_A_SHARED_DISK = """
_all_rules = _rules
def _rules(paths, rights):
    return _all_rules([path for path in paths if "/mnt/" not in path], rights)
"""


@pytest.mark.parametrize(
    ("player", "temporary"), [("mnt/ben/", "."), slow("mnt/ben/bot.py", "."), slow("ada/", "mnt")]
)
def test_a_disk_on_which_landlock_denies_what_it_granted_stops_the_run(player, temporary):
    shutil.copytree(ROOT / "cardcli", "cardcli")
    with open("cardcli/sandbox/landlock.py", "a") as source:
        source.write(ON_A_SHARED_DISK)
    for folder in "ada", "mnt/ben":
        write(f"{folder}/bot.py", f"print('it ran')\n{SOUND}")
    words = "match", match_file(["ada/", player, "greedy"]), "--sandbox", "--skip-broken"
    said = cardcli(*words, code=2, env={"TMPDIR": str(Path(temporary).resolve())}).stderr
    assert "the sandbox cannot be used here: a bot may read mnt/" in said
    assert ("/mnt/c under WSL" in said, "it ran" in said) == (True, False)


def test_odd_files_in_a_hand_in_do_not_fail_it():
    write("ada/bot.py", SOUND)
    write("ada/.closed", "").chmod(0)
    link("ada/.link", write("grades.csv", "").resolve())
    link("ada/.nowhere", "gone")
    cardcli("match", match_file(["ada/", "greedy"]), "--sandbox", "--dry-run")
