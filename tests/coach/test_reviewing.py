import json
import os
import signal
import subprocess
import sys

import pytest

from tests.support import PATIENCE, alive, cardcli, record_lines, slow, started, until
from tests.support.records import LEAST_EFFORT, record, save


@pytest.mark.parametrize("damage", [slow("not a game"), {"moves": []}])
def test_any_number_of_jobs_gives_the_same_bytes_up_to_a_damaged_game(damage):
    lines = record_lines(record(seats=4, rules={"teams": True}))
    lines[4] = lines[4] | damage if isinstance(damage, dict) else damage
    path = save("damaged.jsonl", lines)
    one, two = (cardcli("review", path, *LEAST_EFFORT, "--jobs", jobs, code=2) for jobs in (1, 2))
    assert (one.stdout, one.stderr) == (two.stdout, two.stderr)
    assert "damaged.jsonl:5" in one.stderr and "after 3 games" in one.stderr


def children(pid):
    listed = subprocess.run(["pgrep", "-P", str(pid)], capture_output=True, text=True).stdout
    return list(map(int, listed.split()))


@pytest.mark.skipif(sys.platform == "win32", reason="it sends signals")
@pytest.mark.parametrize(("how", "code"), [("SIGINT", 130), slow("SIGKILL", -9), slow("pipe", 141)])
def test_a_stopped_review_leaves_no_traceback_and_no_process(how, code):
    with started("review", record(games=60), *LEAST_EFFORT, "--jobs", 2) as run:
        run.stdout.readline()
        (server,) = children(run.pid)
        until(lambda: len(children(server)) == 2)
        workers = children(server)
        if how == "pipe":
            run.stdout.close()
        else:
            run.send_signal(getattr(signal, how))
        # Ctrl-C lets a game's rows be written whole, so stdout must be read too.
        assert "Traceback" not in run.communicate(timeout=PATIENCE)[1]
        assert run.returncode == code
    until(lambda: not any(map(alive, [server, *workers])))


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it sends signals")
def test_a_killed_worker_loses_no_game():
    with started(
        "review", record(games=10), *LEAST_EFFORT, "--jobs", 2, "--format", "jsonl"
    ) as run:
        first = run.stdout.readline()
        os.kill(children(children(run.pid)[0])[0], signal.SIGKILL)
        games = {json.loads(line)["game"] for line in [first, *run.stdout]}
    assert (games, run.returncode) == (set(range(1, 11)), 0)
