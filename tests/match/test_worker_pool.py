import os
from pathlib import Path

import pytest

from tests.support import cardcli, match_file, write
from tests.support.faults import against_innocent, bad_strategy


@pytest.mark.parametrize("victim", ["os.getppid()", "parent(os.getppid())"])
def test_a_worker_or_its_fork_server_killed_from_outside_costs_nobody_a_game(victim):
    once = f"""
parent = lambda pid: int(os.popen(f"ps -o ppid= -p {{pid}}").read())
if not os.path.exists('once'):
    open('once', 'w').close(); os.kill({victim}, 9); time.sleep(0.1)"""
    killed = against_innocent(bad_strategy(once))
    os.remove("r.jsonl")
    assert killed.games == against_innocent("bad.py").games
    assert "forfeit" not in killed.stderr


@pytest.mark.slow
def test_the_same_bytes_for_any_number_of_jobs():
    write(
        "slips.py",
        "def choose(view, rng):\n    return rng.choice(view.moves) if rng.random() > 0.002 else 0\n",
    )
    match_file(["slips.py", "greedy", "random"], games=150)
    runs = [cardcli("match", "match.yaml", "--jobs", n, "--record", f"{n}.jsonl") for n in (1, 3)]
    assert runs[0].stdout == runs[1].stdout
    assert Path("1.jsonl").read_bytes() == Path("3.jsonl").read_bytes()
    assert "cores" in cardcli("match", "match.yaml", "--games", 2, "--jobs", 1000).stderr
