import json
import os
import shutil
import socket
import sys
import sysconfig
from pathlib import Path

import pytest

from cardcli.entries.spec import parse_player
from cardcli.errors import Fault
from cardcli.players import build
from cardcli.players.bots import BotCache
from cardcli.players.player import BotSetup
from tests.support import cardcli, match_file, on_linux, record_lines, write
from tests.support.bots import TAKES_PARAMS
from tests.support.games import KOLTSINA


@pytest.mark.parametrize("options", [[], pytest.param(["--sandbox"], marks=on_linux)])
def test_a_build_runs_once_on_a_copy_and_its_failure_reaches_the_student(options):
    write("class/ada/hw/bot.yaml", "build: echo built >&2 && echo -1 | cat > place")
    write(
        "class/ada/hw/bot.py",
        "import pathlib\nplace = int(pathlib.Path(__file__).with_name('place').read_text())\n"
        "choose = lambda view, rng: view.moves[place]",
    )
    write(
        "class/ben/bot.yaml", "build: seq 99; echo 'x.c error here'; seq 99; exit 4\ncommand: ./bot"
    )
    file = match_file(["class/*/"], against=["greedy"], games=8)
    done = cardcli(
        "match", file, *options, "--jobs", 2, "--skip-broken", "--strict", "--record", "r.jsonl"
    )
    assert (done.stderr.count("[ada] built"), sorted(os.listdir("class/ada/hw"))) == (
        1,
        ["bot.py", "bot.yaml"],
    )
    cardcli("report", "r.jsonl", "--feedback", "pages")
    assert "exit code 4" in record_lines("r.jsonl")[0]["left_out"][0]["reason"]
    assert "x.c error here" in Path("pages/ben.html").read_text()


@pytest.mark.slow
@on_linux
def test_a_build_in_the_sandbox_reaches_no_network_and_no_other_file():
    grades = write("grades.csv", "ada,90").resolve()
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = f"import socket; socket.create_connection({server.getsockname()})"
        builds = {
            "connects": [sys.executable, "-c", connect],
            "reads": f"cat {grades}",
            "writes": f"echo >> {grades}",
            "crowds": 'for n in $(seq 210); do sleep 999 & all="$all $!"; done; sleep 2; kill $all',
            "changes_mode": f"chmod 777 {grades}; test -x {grades}",
        }
        for name, command in builds.items():
            write(f"class/{name}/bot.yaml", json.dumps({"build": command}))
            write(f"class/{name}/bot.py", TAKES_PARAMS)
        file = match_file(["class/*/", "greedy"])
        said = cardcli("match", file, "--dry-run", "--sandbox", code=2).stderr
        assert said.count("cannot start: its build") == len(builds)
        assert "more than 200 processes" in said
        assert grades.read_text() == "ada,90"
        cardcli("match", file, "--dry-run")


@on_linux
@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_make_works_in_the_sandbox():
    write("ada/bot.yaml", "build: make")
    write("ada/Makefile", "copy:\n\tcat bot.py > copy\n\tcat copy\n")
    write("ada/bot.py", TAKES_PARAMS)
    cardcli("match", match_file(["ada/", "greedy"]), "--sandbox", "--dry-run")


def test_a_build_has_a_time_limit(monkeypatch):
    monkeypatch.setattr(build, "TIME_LIMIT", 0.2)
    write("ada/bot.yaml", "build: sleep 99\ncommand: ./bot")
    bots = BotCache(BotSetup(KOLTSINA(), 1, print))
    fault = bots.admit(parse_player("ada/", KOLTSINA()))
    bots.close()
    assert isinstance(fault, Fault)
    assert fault.cause == "its build took more than 0.2 s"


@on_linux
def test_a_build_in_the_sandbox_installs_and_copies_but_changes_no_file_outside():
    grades = write("grades.csv", "ada,90").resolve()
    before = grades.stat()
    steps = [
        f"cat {sysconfig.get_path('include')}/Python.h > a",
        "install -D -m 644 a out/b",
        "cp -p a c",
        "cp -a out again",
        f"chown 1:1 {grades}",
        f"touch -c -d 2001-01-01 {grades}",
        f"""! {sys.executable} -c 'import os; os.setxattr("{grades}", "user.a", b"")'""",
    ]
    write("ada/bot.yaml", json.dumps({"build": " && ".join(steps)}))
    write("ada/bot.py", TAKES_PARAMS)
    cardcli("match", match_file(["ada/", "greedy"]), "--sandbox", "--dry-run")
    assert (grades.stat(), grades.stat().st_ctime_ns) == (before, before.st_ctime_ns)


@on_linux
@pytest.mark.parametrize("where", ["in open files that are deleted", "in its folder"])
def test_what_counts_towards_a_builds_limit(where):
    """The files are sparse, so they take no room."""
    keeps = """
        import os, time
        for _ in range(20):
            os.ftruncate(os.open("big", os.O_CREAT | os.O_WRONLY), 60 << 20)
            os.remove("big")
        time.sleep(999)
    """
    write("ada/keeps.py", keeps)
    write("ada/bot.yaml", f"build: {sys.executable} -S keeps.py; true\nstrategy: bot.py")
    write("ada/bot.py", TAKES_PARAMS)
    cause = "its build filled more than 1 GB"
    if where == "in its folder":
        os.truncate(write("ada/.git/big", ""), 2 << 30)
        cause = "its folder holds more than a build may"
    assert cause in cardcli("match", match_file(["ada/", "greedy"]), "--sandbox", code=2).stderr
