import os
import signal
import subprocess
from pathlib import Path

import pytest

from tests.support import ENV, alive, match_file, started, until, write


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_run_that_is_stopped_leaves_no_process_and_no_scratch_folder(ending):
    write(
        "bot.py",
        """
        import os, pathlib
        def choose(view, rng):
            pathlib.Path.home().joinpath(f"{os.getpid()}.pid").touch()
            while True: pass
        """,
    )
    (temporary := Path("tmp").resolve()).mkdir()
    file = match_file(["bot.py", "bot.py"], move_time="1m", games=1)
    with started("match", file, "--sandbox", env=ENV | {"TMPDIR": str(temporary)}) as run:
        pid = until(lambda: subprocess.getoutput("ls tmp/*/*/*.pid 2>/dev/null")).split("/")[-1][
            :-4
        ]
        run.send_signal(ending)
        run.communicate()
    until(lambda: not alive(pid) and not os.listdir(temporary))
