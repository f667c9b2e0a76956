import os
import signal
import time
from pathlib import Path

import pytest

from tests.support import (
    SHORT_LIMIT,
    cardcli,
    match_file,
    rows,
    slow,
    started,
    until,
    with_room_for,
    write,
)
from tests.support.faults import bad_strategy


def test_a_silent_bot_forfeits_under_the_shortest_limit():
    write("loop.py", "def choose(view, rng):\n    while True: pass\n")
    played = rows("match", match_file(["loop.py", "greedy"], games=20, move_time="0.1ms"))
    assert [row["fault"] for row in played if row["player"] == "loop"] == ["timeout"] * 20


@pytest.mark.slow
def test_slow_readers_and_a_slow_start_are_on_nobodys_clock():
    write(
        "talker.py",
        f"import time\ntime.sleep({SHORT_LIMIT + 0.2})\ndef choose(view, rng):\n    print('x' * 9000)\n    return view.moves[0]\n",
    )
    match_file(["talker.py", {"strategy": "talker.py", "isolate": True}], move_time=SHORT_LIMIT)
    with started("match", "match.yaml") as run:
        time.sleep(4 * SHORT_LIMIT)  # both load, and then stderr is full for longer than the limit
        assert "timeout" not in run.communicate()[0]
    assert run.returncode == 0


@pytest.mark.parametrize("words", [[], slow(["--in-process"])])
def test_a_suspended_run_is_on_nobodys_clock(words):
    note = "open('pids.tmp', 'w').write(f'{os.getpid()} {os.getppid()}'); os.rename('pids.tmp', 'pids')"
    match_file(
        [bad_strategy(f"{note}\nwhile not os.path.exists('go'): pass"), "greedy"],
        games=1,
        move_time=2 * SHORT_LIMIT,
    )
    with started("match", "match.yaml", *words) as run:
        until(Path("pids").exists)
        family = [run.pid, *map(int, Path("pids").read_text().split())]
        for pid in family:
            os.kill(pid, signal.SIGSTOP)
        time.sleep(2 * SHORT_LIMIT + 0.3)
        Path("go").touch()
        for pid in family:
            os.kill(pid, signal.SIGCONT)
        assert "forfeit" not in run.communicate()[1]
    assert run.returncode == 0


def test_printing_needs_no_disk_and_is_bounded():
    write("loud.py", "def choose(view, rng):\n    print('x' * 99_999)\n    return view.moves[-1]\n")
    match_file(["loud.py"], game="schtoss", games=1, rules={"rounds": 99})
    said = cardcli("match", "match.yaml", **with_room_for(0)).stderr
    assert "forfeit" not in said
    assert 1 << 20 < len(said) < 1.1 * (1 << 20)


@pytest.mark.slow
@pytest.mark.parametrize("nap", [0.015, 0.1])
def test_game_time_adds_up_the_moves_and_is_in_the_record(nap):
    write("bot.py", f"import time\nchoose = lambda view, rng: time.sleep({nap}) or view.moves[0]")
    file = match_file(["bot.py", "greedy"], games=1, game_time="200ms")
    cardcli("match", file, "--record", "r.jsonl")
    (fault,) = rows("report", "r.jsonl", "--show", "faults")
    assert (fault["fault"], fault["cause"]) == ("timeout", "it took more than 0.2 s over the game")
    resumed = cardcli("match", file, "--record", "r.jsonl", "--resume", "--game-time", 9, code=2)
    assert "and 0.2 s for a game, and would now" in resumed.stderr


@pytest.mark.slow
def test_loading_is_not_in_game_time_outside_the_sandbox():
    write("bot.py", "import time\ntime.sleep(1.6)\nchoose = lambda view, rng: view.moves[0]")
    file = match_file(["bot.py", "greedy"], games=1, game_time=1.5)
    assert rows("match", file, "--show", "faults") == []
