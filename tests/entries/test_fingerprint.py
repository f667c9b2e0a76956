import re
import shutil
import sys
from pathlib import Path

import pytest

from tests.support import SAMPLES, cardcli, match_file, program, record_lines, slow, write
from tests.support.bots import LAST
from tests.support.course import hand_in_files
from tests.support.matches import player_names


def test_a_version_1_record_keeps_its_names_and_fingerprints():
    """The first release wrote the sample, for these very files."""
    hand_in_files("ada/src/bot.py")
    hand_in_files("bob/src/bot.py", code=LAST.replace("-1", "0"))
    write("engine", "#!/bin/sh\nexec python3 prog.py\n").chmod(0o755)
    write("net.bin", "1")
    program("prog", "answer()")
    match_file(["class/*/src/bot.py", {"command": "./engine net.bin"}], games=2)
    shutil.copy(SAMPLES / "class-v1.jsonl", "r.jsonl")
    assert player_names("--record", "r.jsonl", "--resume", "--games", 4) == ["bot", "bot-2", "net"]
    assert record_lines("r.jsonl")[0]["version"] == 1
    done = cardcli("match", "match.yaml", "--reuse", "r.jsonl", "--record", "new.jsonl")
    assert "Reused 6 games" in done.stderr
    assert record_lines("new.jsonl")[1]["players"] == ["ada", "bob"]


@pytest.mark.parametrize(
    ("path", "counts"),
    [
        ("class/ada/data/book.txt", True),
        ("class/ada/run.log", False),
        slow("class/ada/.git/HEAD", False),
        slow("class/ada/__pycache__/bot.pyc", False),
        slow("class/ada/cache/a.pkl", False),
        slow("fast.cpython-311.so", True),
        slow("other.so", False),
        ("engine", True),
        slow("out.log", False),
    ],
)
def test_what_a_fingerprint_covers(path, counts):
    hand_in_files("ada/bot.py")
    write("class/ada/bot.yaml", "ignore: [cache/]")
    write("plain.py", f"if 0: import fast\n{LAST}")
    write("engine", f"#!/bin/sh\nexec {sys.executable} prog.py\n").chmod(0o755)
    program("prog", "answer()")
    match_file(["class/ada/", "plain.py", {"command": "./engine out.log prog.py"}], games=1)
    cardcli("match", "match.yaml", "--record", "r.jsonl")
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with open(path, "a") as file:
        file.write("# more\n")
    done = cardcli("match", "match.yaml", "--record", "r.jsonl", "--resume", code=2 * counts)
    assert ("code has changed" in done.stderr) == counts


def test_a_bot_that_writes_in_its_folder_is_told_of_ignore():
    hand_in_files("ada/bot.py", code=f"open(__file__ + '.cache', 'a').write('x')\n{LAST}")
    match_file(["class/*/"], games=1)
    for words in (
        ["check", "match.yaml", "--games", 1],
        ["match", "match.yaml", "--record", "r.jsonl"],
    ):
        assert re.search("bot.py.cache.*`ignore`", cardcli(*words).stderr)
    assert "`ignore`" in cardcli(*words, "--resume", code=2).stderr
    before = Path("r.jsonl").read_bytes()
    cardcli("report", "--html", "r.jsonl", SAMPLES / "koltsina-v1.jsonl", code=2)
    assert Path("r.jsonl").read_bytes() == before
