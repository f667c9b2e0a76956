import os
import signal
from pathlib import Path
from textwrap import indent

import pytest

from tests.support import alive, match_file, on_linux, program, slow, started, until, write
from tests.support.faults import pids

SPAWN = """
os.makedirs('pids', exist_ok=True)
for pid in os.getpid(), os.getppid(), subprocess.Popen(['sleep', '999'], start_new_session={}).pid:
    open(f'pids/{{pid}}', 'w').close()
open('ready', 'w').close()
"""


def ancestors(pid, last):
    while pid != last:
        yield (pid := int(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[1]))


@on_linux
def test_a_program_ends_though_all_of_cardcli_is_killed_together():
    bot = program(
        "stuck",
        """
        open("new", "w").write(f"{os.getpid()} {subprocess.Popen(['sleep', '999']).pid}")
        os.rename("new", "pids")
        time.sleep(999)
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
    until(lambda: not any(map(alive, theirs)))


@pytest.mark.parametrize(
    "ending", [None, signal.SIGINT, slow(signal.SIGTERM), slow(signal.SIGHUP), signal.SIGKILL]
)
def test_no_process_outlives_the_run(ending):
    escapes = os.path.exists("/proc/self/environ")
    rest = "while True: pass" if ending else "answer()"
    bot = program(
        "parent", f"if not view['history']:\n{indent(SPAWN.format(escapes), '    ')}\n{rest}"
    )
    with started("match", match_file([bot, "greedy"], move_time="off", games=1)) as run:
        until(Path("ready").exists)
        if ending:
            run.send_signal(ending)
        run.communicate()
    assert len(pids()) == 3
    until(lambda: not any(map(alive, pids())))


def test_sigterm_while_bots_load_leaves_nothing():
    write("slow.py", f"import os, subprocess, time\n{SPAWN.format(True)}\ntime.sleep(999)")
    with started("match", match_file(["slow.py"])) as run:
        until(Path("ready").exists)
        run.terminate()
    assert (run.returncode, [pid for pid in pids() if alive(pid)]) == (143, [])
