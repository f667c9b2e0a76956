import sys
from pathlib import Path

import pytest

from tests.support import cardcli, match_file, needs, program, record_lines, rows, slow, write
from tests.support.bots import compiled_c


@needs("cc")
@pytest.mark.parametrize(
    ("command", "option", "cause"),
    [
        slow("./bot memory", "--sandbox", "memory limit of 64 MB"),
        slow("./bot memory", "--seed=1", "may have reached the memory limit of 64 MB"),
        ("./bot fork", "--sandbox", "no new processes"),
        slow("./bot quiet", "--sandbox", "may need what the sandbox blocks: the network"),
        slow("sh -c './bot; true'", "--sandbox", "in a shell script use `exec`"),
    ],
)
def test_check_tells_a_programs_author_what_it_met(command, option, cause):
    compiled_c()
    write("c/bot.yaml", f"command: {command}")
    words = "check", "koltsina", "c/", "--games", 1, "--players", 2
    assert cause in rows(*words, option, "--memory", "64MB", code=3)[0]["detail"]
    assert rows(*words)[0]["result"] == "ok"


def causes_of(bots, **keys):
    """Return the recorded cause of each bot's crash."""
    file = match_file([f"{name}/" for name in bots], against=["greedy"], games=1, **keys)
    cardcli("match", file, "--record", "r.jsonl", "--jobs", 1)
    return {game["players"][0]: game["causes"][0] for game in record_lines("r.jsonl")[1:]}


def test_the_sandbox_is_not_blamed_for_a_students_own_exception():
    bots = {
        "words": "raise ValueError('not permitted: Permission denied, out of memory')",
        "number": "raise ValueError('the [Errno 13] of fork')",
        "no_number": "raise PermissionError('not permitted')",
        "missing": "open('zzz')",
        "module": "import no_such_module",
        "key": "{'environ': 1}['os.environ']",
        "handled": "try: open('/etc/passwd')\n  except OSError: 1 / 0",
    }
    for name, code in bots.items():
        write(f"{name}/bot.py", f"def choose(view, rng):\n  {code}")
    causes = causes_of(bots, sandbox=True)
    assert len(causes) == len(bots)
    assert [cause for cause in causes.values() if ";" in cause] == []


@pytest.mark.parametrize("sandbox", [True, False])
def test_a_missing_files_cause_names_the_nearest(sandbox):
    write("ada/bot.py", "def choose(view, rng):\n  open('weights.json')")
    write("ada/data/Weights.JSON", "")
    write("ada/notes.txt", "")
    write("ben/weights.json", "")
    cause = causes_of(["ada"], sandbox=sandbox)["ada"]
    assert cause.endswith(":2; its file with the nearest name is `data/Weights.JSON`")


def test_the_record_does_not_name_the_files_beside_a_loose_bot():
    write("bot.py", "def choose(view, rng):\n  open('grade.csv')")
    write("grades.csv", "")
    said = cardcli("match", match_file(["bot.py", "greedy"], games=1), "--record", "r.jsonl").stderr
    assert "nearest name is `grades.csv`" in said
    assert "grades.csv" not in record_lines("r.jsonl")[1]["causes"][0]


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("print('not permitted', file=sys.stderr, flush=True); os.abort()", "that may be a bug"),
        slow("os.fork()", "that may be because the sandbox allows no new processes"),
        slow("open('bots.py')", "the file that it wants may be `bot.py`"),
    ],
)
def test_a_programs_cause_is_never_sure(code, cause):
    Path("ada").mkdir()
    program("ada/bot", code)
    write("ada/bot.yaml", f"command: [{sys.executable}, -S, bot.py]")
    assert cause in causes_of(["ada"], sandbox=True)["ada"]


def test_a_module_that_only_the_sandbox_hides():
    write("shared/helper.py", "")
    write("ada/bot.py", "import helper")
    env = {"PYTHONPATH": str(Path("shared").resolve())}
    step = rows("check", "koltsina", "ada/", "--sandbox", code=3, env=env)[0]
    assert "in the sandbox a bot loads only its own files" in step["detail"]
