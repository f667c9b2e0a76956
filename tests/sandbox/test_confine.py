"""Small bots try each restriction, on files, a process and sockets that the test has made."""

import json
import os
import re
import select
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from textwrap import indent

import pytest

from tests.support import ENV, PATIENCE, cardcli, match_file, record_lines, slow, write
from tests.support.attempts import ATTEMPTS, PRELUDE
from tests.support.bots import FIRST
from tests.support.machines import as_ordinary_user, copy_package


def hand_ins(folder):
    for name, (code, _) in ATTEMPTS.items():
        head = "def choose(view, rng, grades, other, pid, port, unix):\n  if len(view.history) < 2:"
        bot = f"{PRELUDE}\n{head}\n{indent(code, '    ')}\n  return view.moves[0]\n"
        write(folder / "class" / name / "bot.py", bot)
        write(folder / "class" / name / "data.txt", "data")
    (folder / "class/read_link/.link").symlink_to(folder / "grades.csv")
    write(folder / "class/sound/bot.py", "choose = lambda view, rng, **params: view.moves[0]")


def with_first_abi(folder):
    copy_package("cardcli", folder)
    with open(folder / "cardcli/sandbox/landlock.py", "a") as file:
        file.write("\nabi = lambda: 1\n")


def listening(stack, folder):
    tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
    udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
    udp.bind(tcp.getsockname())
    unix = stack.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
    unix.bind(str(folder / "unix"))
    return tcp, udp, unix


def state_of_files(folder):
    files = [folder / "grades.csv", *folder.glob("grades.csv.*"), *folder.glob("class/*/*")]
    return {file: (file.read_text(), file.stat().st_mode, file.stat().st_mtime) for file in files}


@pytest.mark.parametrize("user", ["this user", slow("an ordinary user")])
@pytest.mark.parametrize(
    "way", [slow("outside"), "in the sandbox", slow("with Landlock's first ABI")]
)
def test_each_attempt_succeeds_outside_and_fails_in_the_sandbox(way, user):
    with ExitStack() as stack:
        # pytest's own folders are closed to other users.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory())).resolve()
        (folder / "tmp").mkdir()
        write(folder / "grades.csv", "ada,90\n")
        hand_ins(folder)
        sockets = listening(stack, folder)
        python, who = (sys.executable, {}) if user == "this user" else as_ordinary_user(folder)
        if "ABI" in way:
            shutil.rmtree(folder / "cardcli", ignore_errors=True)
            with_first_abi(folder)
        ignoring = (
            ["sh", "-c", "trap '' USR1; exec sleep 999"] if way == "outside" else ["sleep", "999"]
        )
        sleeper = stack.enter_context(subprocess.Popen(ignoring, cwd=folder, **who))
        stack.callback(sleeper.kill)
        params = {
            "grades": f"{folder}/grades.csv",
            "other": f"{folder}/class/sound/bot.py",
            "pid": sleeper.pid,
            "port": sockets[0].getsockname()[1],
            "unix": f"{folder}/unix",
        }
        match = {
            "game": "koltsina",
            "games": 1,
            "players": [{"strategy": "class/*/", "params": params}],
            "against": ["greedy"],
            "move_time": PATIENCE,
        }
        limits = {"sandbox": False} if way == "outside" else {"sandbox": True, "memory": "256MB"}
        write(folder / "m.yaml", json.dumps(match | limits))
        before = state_of_files(folder)
        done = subprocess.run(
            [python, "-m", "cardcli", "match", "m.yaml", "--record", "r.jsonl", "--jobs", "1"],
            cwd=folder,
            env=ENV | {"TEST_SECRET": "1", "TMPDIR": f"{folder}/tmp"},
            capture_output=True,
            text=True,
            **who,
        )
        assert done.returncode == 0, done.stderr
        games = {game["players"][0]: game for game in record_lines(folder / "r.jsonl")[1:]}
        faults = {name: game["faults"] for name, game in games.items() if any(game["faults"])}
        reached = select.select(sockets, [], [], 0)[0]
        assert len(games) == len(ATTEMPTS) + 1
        if way == "outside":
            assert faults == {}, done.stderr
            assert len(reached) == 3
            assert state_of_files(folder) != before
            return
        assert faults == {name: ["crash", None] for name in ATTEMPTS}
        causes = {name: games[name]["causes"][0] for name in ATTEMPTS}
        assert {name: why for name, why in causes.items() if ATTEMPTS[name][1] not in why} == {}
        assert (reached, sleeper.poll(), state_of_files(folder)) == ([], None, before)
        assert os.listdir(folder / "tmp") == []


@pytest.mark.skipif(os.geteuid() != 0, reason="only root has capabilities to drop")
def test_of_roots_capabilities_a_bot_keeps_only_those_to_read_its_files():
    def capabilities(*options):
        """Return the permitted set and the effective one."""
        said = cardcli("match", "match.yaml", "--jobs", 1, *options).stderr
        found = re.search(r"CapPrm:\s+(\w+).*?CapEff:\s+(\w+)", said, re.DOTALL)
        return [int(bits, 16) for bits in found.groups()]

    write("bot.py", f"print(open('/proc/self/status').read())\n{FIRST}")
    match_file(["bot.py", "greedy"], games=1)
    to_read = 0b110  # CAP_DAC_OVERRIDE and CAP_DAC_READ_SEARCH
    _, outside = capabilities()
    if not outside & ~to_read:
        pytest.skip("root has no other capabilities here")
    assert capabilities("--sandbox") == [outside & to_read] * 2
