from pathlib import Path

from cardcli.api import run_match
from tests.support import PATIENCE, alive, cardcli, match_file, on_linux, write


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
    cardcli("match", match_file(["ada.py", "greedy"], games=2, move_time=PATIENCE), "--strict")


@on_linux
def test_a_bots_daemon_lives_as_long_as_that_bot():
    daemon = 'subprocess.check_output("setsid sleep 999 >&- 2>&- & echo $!", shell=True)'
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
