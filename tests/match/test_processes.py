"""A run never hangs on a bot, and leaves no process behind."""

import os
import signal
import sys
from pathlib import Path

import pytest

from cardcli.api import run_match
from cardcli.process.child import Child, Launcher
from cardcli.process.commands import Command
from tests.support import alive, cardcli, match_file, program, rows, started, until, write

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux promises this")


@pytest.mark.timeout(20)
def test_a_time_that_has_run_out_is_no_wait_at_all():
    launcher = Launcher()
    child = Child(launcher, Command(["sleep", "99"], "."))
    try:
        assert child.receive(-0.01) == b""
    finally:
        child.end()
        launcher.close()


def test_a_silent_bot_forfeits_under_the_shortest_limit():
    write("loop.py", "def choose(view, rng):\n    while True: pass\n")
    played = rows("match", match_file(["loop.py", "greedy"], games=20, move_time="0.1ms"))
    assert [row["fault"] for row in played if row["player"] == "loop"] == ["timeout"] * 20


@on_linux
def test_a_bots_orphans_are_collected_while_it_plays():
    write(
        "ada.py",
        """
        import os, subprocess, time
        def choose(view, rng):
            if len(view.history) < 2:
                orphan = int(subprocess.check_output("sleep 0.05 & echo $!", shell=True))
                while os.path.exists(f"/proc/{orphan}"):
                    time.sleep(0.01)
            return view.moves[0]
        """,
    )
    cardcli("match", match_file(["ada.py", "greedy"], games=2, move_time=10), "--strict")


@on_linux
def test_a_bots_daemon_lives_as_long_as_that_bot():
    daemon = 'subprocess.check_output("setsid sleep 99 >&- 2>&- & echo $!", shell=True)'
    write(
        "keeper.py",
        f"""
        import os, subprocess
        mine = int({daemon})
        def choose(view, rng):
            os.kill(mine, 0)
            return view.moves[0]
        """,
    )
    write(
        "leaver.py",
        f"""
        import subprocess, time
        def choose(view, rng):
            open("daemons", "ab", 0).write({daemon})
            time.sleep(0.1)
            raise KeyError
        """,
    )
    played = run_match(match_file(["keeper.py", "leaver.py"], games=2), jobs=1)
    faults = [next(played)["fault"] for _ in range(4)]
    assert faults == [None, "crash", "crash", None]
    assert [alive(int(pid)) for pid in Path("daemons").read_text().split()] == [False, False]
    played.close()


def ancestors(pid, last):
    while pid != last:
        yield (pid := int(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[1]))


@on_linux
def test_a_program_ends_though_all_of_cardcli_is_killed_together():
    bot = program(
        "stuck",
        """
        open("new", "w").write(f"{os.getpid()} {subprocess.Popen(['sleep', '99']).pid}")
        os.rename("new", "pids")
        time.sleep(99)
        """,
    )
    with started("match", match_file([bot, "greedy"], move_time="off", games=1)) as run:
        until(Path("pids").exists)
        theirs = list(map(int, Path("pids").read_text().split()))
        ours = list(ancestors(theirs[0], run.pid))
        for number in signal.SIGSTOP, signal.SIGKILL:  # so that none can tidy up for another
            for pid in ours:
                os.kill(pid, number)
    assert len(ours) == 4
    until(lambda: not any(map(alive, theirs)), seconds=5)


def test_an_interrupted_loop_can_be_resumed_though_it_is_still_held():
    file = match_file(["greedy", "random"], games=2000)
    next(held := run_match(file, record="r.jsonl", jobs=1))
    assert len(list(run_match(file, record="r.jsonl", resume=True, jobs=1))) == 4000
    with pytest.raises(RuntimeError, match=r"a later one took r\.jsonl"):
        list(held)
