"""cardcli on Python for Windows. `.ci/windows` runs this."""

import json
import os
import re
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from subprocess import PIPE

from cardcli.system.terminal import quoted_for_cmd
from tests.support import (
    ENV,
    PATIENCE,
    ROOT,
    cardcli,
    match_file,
    program,
    record_lines,
    started,
    until,
    write,
)

WINDOWS = ["wine", os.environ["WINDOWS_PYTHON"], "-Pm", "cardcli"]
HANGS = "import time\ndef choose(view, rng):\n    open('stuck', 'w').close(); time.sleep(999)\n"


def windows(*words, stdin="", code=0):
    command = [*WINDOWS, *map(str, words)]
    done = subprocess.run(
        command, input=stdin.encode(), capture_output=True, env=ENV, timeout=PATIENCE
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode(errors="replace")
    assert (done.returncode, "\nTraceback" in "\n" + done.stderr) == (code, False), done.stderr
    return done


@contextmanager
def running(*words):
    with started(*words, command=WINDOWS, stdin=PIPE) as run:
        yield run
        run.kill()


def test_play():
    words = ["play", "koltsina", "--deck", ROOT / "seeds/koltsina.deck"]
    assert "You took 3C 7S with 10D" in windows(*words, stdin="10 3 7\r\nquit\r\n").stderr
    assert "plié" in windows("rules", "schtoss").stdout
    assert '"my bots\\match.yaml"' in windows("new", "koltsina", "my bots").stderr


def test_a_league_on_two_jobs_and_a_resume_give_the_record_of_linux():
    league = ROOT / "matches/league.yaml"
    words = ["match", league, "--games", 20, "--jobs", 2, "--format", "csv", "--record"]
    expected = cardcli(*words, "linux.jsonl").stdout
    assert windows(*words, "windows.jsonl").stdout == expected
    assert Path("windows.jsonl").read_bytes() == Path("linux.jsonl").read_bytes()
    os.truncate("windows.jsonl", 50_000)
    assert windows(*words, "windows.jsonl", "--resume").stdout == expected
    assert Path("windows.jsonl").read_bytes() == Path("linux.jsonl").read_bytes()
    review = ["review", "linux.jsonl", "--game", 1, "--effort", 1]
    assert windows(*review).stdout == cardcli(*review).stdout


def test_bots_that_crash_hang_or_are_programs():
    write("hangs.py", HANGS)
    write("raises.py", "choose = lambda view, rng: 1 / 0")
    write("exits.py", "import os\nchoose = lambda view, rng: os._exit(3)")
    program("bot", "answer()")
    players = ["hangs.py", "raises.py", "exits.py", {"command": "python bot.py"}]
    done = windows(
        "match", match_file(players, against=["greedy"], games=1, move_time=2), "--format", "json"
    )
    assert [row["fault"] for row in json.loads(done.stdout)[::2]] == [
        "timeout",
        "crash",
        "crash",
        None,
    ]


def test_the_child_of_a_bot_that_has_gone_is_ended():
    write(
        "beat.py",
        "import time\nfor _ in range(600): open('beats', 'a').write('x'); time.sleep(0.05)",
    )
    write(
        "parent.py",
        """
        import os, subprocess, sys, time
        def choose(view, rng):
            subprocess.Popen([sys.executable, "beat.py"])
            while not os.path.exists("beats"): time.sleep(0.05)
            os._exit(1)
        """,
    )
    windows("match", match_file(["parent.py", "greedy"], games=1, move_time=30))
    beats = os.path.getsize("beats")
    time.sleep(0.5)
    assert os.path.getsize("beats") == beats


def test_a_closed_stdout_gives_141():
    with running("match", match_file(["greedy", "random"], games=10**8), "--quiet") as run:
        run.stdout.readline()
        run.stdout.close()
        assert (run.wait(PATIENCE), run.stderr.read()) == (141, "")


def test_ctrl_c_while_a_bot_hangs():
    write("hangs.py", HANGS)
    with running("match", match_file(["hangs.py", "greedy"], move_time="off")) as run:
        until(Path("stuck").exists)
        run.send_signal(signal.SIGINT)
        assert run.wait(PATIENCE) == 130


def test_a_silent_person_times_out():
    with running("play", "koltsina", "--robot", "greedy", "--move-time", "500ms") as run:
        assert run.wait(PATIENCE) == 0
        assert "ran out of time" in run.stderr.read()


def test_serve_and_join():
    with running("serve", "--port", 0, "--robot", "greedy") as server:
        port = re.search(r":(\d+)", server.stderr.readline())[1]
        assert "the port is in use" in windows("serve", "--port", port, code=2).stderr
        with running("join", f"127.0.0.1:{port}", "--name", "Ada") as ada:
            print("join 2\nyes", file=ada.stdin, flush=True)
            prompt = next(line for line in ada.stderr if line.startswith("Your move"))
            print("drop", re.search(r"\[(\w+)", prompt)[1], file=ada.stdin, flush=True)
            assert any(re.match("greedy (took|dropped)", line) for line in ada.stderr)


def test_a_cmd_file_wins_over_a_script_for_other_systems():
    program("bot", "answer()")
    write("runner", "#!/bin/sh\nexit 1\n")
    Path("runner.cmd").write_bytes(b"@python bot.py\r\n")
    windows("match", match_file([{"command": "runner"}, "greedy"], games=1), "--strict")


def test_a_seed_is_not_expanded_and_a_pattern_of_records_is():
    words = ["match", match_file(["greedy", "random"], games=2), "--seed"]
    windows(*words, "*.yaml", "--record", "a.jsonl")
    windows(*words, "%PATH%", "--record", "b.jsonl")
    assert [record_lines(f"{name}.jsonl")[0]["seed"] for name in "ab"] == ["*.yaml", "%PATH%"]
    assert len(json.loads(windows("report", "*.jsonl", "--format", "json").stdout)) == 8


def test_cmd_passes_quoted_words_on_as_they_were():
    given = ["a&b", "x^y", "%PATH%", "50%", "a b\\", 'say "hi"', "(1)|2>3", ""]
    write("show.py", "import json, sys; print(json.dumps(sys.argv[1:]))")
    line = " ".join(map(quoted_for_cmd, ["python", "show.py", *given]))
    write("typed.py", f"import subprocess; subprocess.run({line!r}, shell=True)")
    done = subprocess.run([*WINDOWS[:2], "typed.py"], input=b"", capture_output=True, env=ENV)
    assert json.loads(done.stdout) == given
