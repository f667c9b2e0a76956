import os
import shutil
import sys
from pathlib import Path

import pytest

import cardcli as api
from tests.support import ROOT, cardcli, link, match_file, on_linux, slow, write
from tests.support.bots import SOUND

pytestmark = on_linux

WARNING = "add --sandbox, or set `sandbox: false`"


@pytest.mark.parametrize(
    ("words", "what"),
    [
        ("match.yaml --record ada/r.jsonl", "the record, ada/r.jsonl"),
        ("match.yaml --record linked/r.jsonl", "the record, linked/r.jsonl"),
        ("match.yaml --reuse ada/old.jsonl", "the record to reuse"),
        ("match.yaml --logs ada/logs", "the logs"),
        ("match.yaml --deck ada/koltsina.deck --games 1", "the deck"),
        ("ada/inside.yaml", "the match file"),
    ],
)
def test_a_run_whose_files_a_bot_could_read_is_refused(words, what):
    write("ada/bot.py", f"print('it ran')\n{SOUND}")
    link("linked", "ada")
    shutil.copy(ROOT / "seeds/koltsina.deck", "ada")
    write("ada/inside.yaml", "{game: koltsina, players: [./, greedy]}")
    match_file(["ada/", "greedy"])
    before = os.listdir("ada")
    said = cardcli("match", *words.split(), "--sandbox", code=2).stderr
    assert f"ada could read {what}" in said
    assert ("it ran" in said, os.listdir("ada")) == (False, before)


def test_a_record_among_the_systems_files_is_refused():
    words = "--sandbox", "--dry-run", "--record", Path(sys.prefix, "lib/r.jsonl")
    said = cardcli("match", match_file(["random", "greedy"]), *words, code=2).stderr
    assert "every bot could read the record" in said


def test_what_has_no_process_of_its_own_is_refused():
    file = match_file(["random", "greedy"])
    for option in "--sandbox", "--memory=1GB":
        assert "drop --in-process" in cardcli("match", file, option, "--in-process", code=2).stderr
    with pytest.raises(ValueError, match="a function as a player cannot be in the sandbox"):
        api.compare("koltsina", lambda view, rng: view.moves[0], "greedy", sandbox=True)


def test_folders_without_a_sandbox_get_one_warning():
    write("ada/bot.py", SOUND)
    write("ben/bot.py", SOUND)

    def warnings(players, **keys):
        return cardcli("match", match_file(players, **keys), "--dry-run").stderr.count(WARNING)

    assert warnings(["ada/", "ben/"]) == 1
    assert warnings(["ada/", "ben/"], sandbox=False) == warnings(["ada/bot.py", "greedy"]) == 0


@pytest.mark.parametrize(
    ("file", "change", "advice"),
    [
        ("sandbox/landlock.py", "_CREATE_RULESET = 9999", "use Linux 5.13 or later"),
        slow("sandbox/seccomp.py", "_LIBRARY = 'libnone.so'", "apt install libseccomp2"),
        slow("sandbox/landlock.py", "_RESTRICT_SELF = 9999", "a trial failed"),
        slow(
            "match/sandbox_checks.py",
            "class sys: platform = 'darwin'",
            "a Linux container or virtual",
        ),
    ],
)
def test_a_system_that_lacks_something_stops_before_any_bot_starts(file, change, advice):
    shutil.copytree(ROOT / "cardcli", "cardcli")
    with open(f"cardcli/{file}", "a") as source:
        source.write(f"\n{change}\n")
    write("bot.py", f"print('it ran')\n{SOUND}")
    file = match_file(["bot.py", "greedy"])
    said = cardcli("match", file, "--sandbox", code=2, fresh=True).stderr  # it imports the copy
    assert said.startswith("Error: the sandbox cannot be used here")
    assert (advice in said, "it ran" in said) == (True, False)
