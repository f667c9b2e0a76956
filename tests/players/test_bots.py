import resource
from pathlib import Path

import pytest

from tests.support import cardcli, match_file, program, write
from tests.support.faults import pids


@pytest.mark.slow
def test_idle_programs_are_capped_and_no_bot_pays_for_a_lack_of_files():
    ready = "read hello; echo ready; while read line; do :; done"
    players = [
        {"name": f"p{n}", "command": ["sh", "-c", f"touch pids/$$; {ready}; rm pids/$$"]}
        for n in range(40)
    ]
    Path("pids").mkdir()
    write("count.py", "import os\nprint('running', len(os.listdir('pids')))\nchoose = max\n")
    only_start = "--dry-run", "--only", 1
    assert "running 32" in cardcli("match", match_file([*players, "count.py"]), *only_start).stderr
    assert not pids()

    def few_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (30, 30))

    bots = [program(f"b{n}", "answer()") for n in range(8)]
    match_file(bots, games=1, schedule="gauntlet")
    assert "forfeit" not in cardcli("match", "match.yaml", "--jobs", 1, preexec_fn=few_files).stderr


@pytest.mark.slow
def test_just_past_the_bound_few_programs_are_started_again():
    bots = [
        program(f"b{n}", "if message['id'] == 1: open('starts', 'a').write('x')\nanswer()")
        for n in range(33)
    ]
    cardcli("match", match_file(bots, games=3, schedule="gauntlet"), "--jobs", 1)
    assert len(Path("starts").read_text()) < 45
