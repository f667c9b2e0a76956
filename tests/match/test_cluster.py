"""A real scheduler and worker processes, on loopback."""

import json
import logging
import os
import pickle
import shutil
import socket
import subprocess
import sys
import warnings
from pathlib import Path

import pytest

from cardcli.api import run_match
from cardcli.match import cluster
from tests.support import (
    ENV,
    PATIENCE,
    ROOT,
    SHORT_LIMIT,
    cardcli,
    match_file,
    record_lines,
    rows,
    started,
    until,
    write,
)
from tests.support.bots import LAST

pytest.importorskip("distributed")
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
BOT = """
import os, time
def choose(view, rng):
    if len(view.history) // 2 == 10 and (chance := rng.random()) < 0.2:
        os._exit(1) if chance < 0.1 else time.sleep(999)
    return rng.choice(view.moves)
"""


@pytest.mark.slow
def test_a_cluster_leaves_the_callers_loggers_and_warnings():
    import distributed  # noqa: F401  (importing it sets levels of its own)

    loggers = [logging.getLogger(name) for name in ("asyncio", "tornado", "distributed")]
    before = [logger.level for logger in loggers]
    list(run_match(match_file(["greedy", "random"]), cluster="local", jobs=1))
    assert [logger.level for logger in loggers] == before
    assert "distributed" not in [getattr(each[3], "pattern", "") for each in warnings.filters]


class Dask:
    def __init__(self):
        self.processes = []
        self.scheduler = self.start(
            "scheduler", "--port", "0", "--scheduler-file", "scheduler.json"
        )
        until(
            lambda: (
                os.path.exists("scheduler.json")
                and Path("scheduler.json").read_text().endswith("}")
            )
        )
        self.address = json.loads(Path("scheduler.json").read_text())["address"]

    def start(self, role, *words, env=()):
        log = Path(f"{len(self.processes)}.log")
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *LOOPBACK, *words]
        with log.open("w") as file:
            self.processes.append(subprocess.Popen(command, stderr=file, env=ENV | dict(env)))
        self.processes[-1].log = log
        return self.processes[-1]

    def worker(self, **env):
        worker = self.start("worker", self.address, "--no-nanny", "--nthreads", "1", env=env)
        until(lambda: "Registered to" in worker.log.read_text())
        return worker


@pytest.fixture
def dask():
    yield (cluster := Dask())
    for process in cluster.processes:
        process.kill()
        process.wait()


def games_in(path):
    return Path(path).read_bytes().count(b"\n") - 1 if os.path.exists(path) else 0


@pytest.mark.slow
def test_a_compiled_worker_and_a_plain_one_play_alike(dask):
    shutil.copytree(ROOT / "cardcli", "plain/cardcli", ignore=shutil.ignore_patterns("built.*"))
    words = "match", match_file(["expert:effort=2", "greedy"], games=12)
    local = rows(*words)
    dask.worker(PYTHONPATH=str(Path("plain").resolve()))
    assert rows(*words, "--cluster", dask.address) == local
    dask.worker()
    assert rows(*words, "--cluster", dask.address) == local


@pytest.mark.slow
def test_a_cluster_gives_the_same_bytes_through_faults_and_plays_no_stale_copy(dask):
    dask.worker()
    dask.worker()
    write("bot.py", BOT)
    words = "match", match_file(["bot.py", "greedy"], games=24, move_time=SHORT_LIMIT, seed=3)
    local = cardcli(*words, "--record", "local.jsonl")
    faults = {fault for game in record_lines("local.jsonl")[1:] for fault in game["faults"]}
    assert {"crash", "timeout"} <= faults
    far = cardcli(*words, "--cluster", dask.address, "--record", "far.jsonl")
    assert far.stdout == local.stdout
    assert Path("far.jsonl").read_bytes() == Path("local.jsonl").read_bytes()
    write("bot.py", LAST)
    assert rows(*words, "--cluster", dask.address) == rows(*words)


@pytest.mark.slow
def test_a_run_outlasts_a_lost_worker_and_is_resumed_after_a_lost_scheduler(dask):
    first, _ = dask.worker(), dask.worker()
    write("bot.py", LAST)
    words = "match", match_file(["bot.py", "greedy"], games=10**9), "--cluster", dask.address
    with started(*words, "--record", "r.jsonl", stdout=subprocess.DEVNULL) as run:
        until(lambda: games_in("r.jsonl") > 100)
        first.kill()
        goal = games_in("r.jsonl") + 1500
        until(lambda: games_in("r.jsonl") > goal)
        dask.scheduler.kill()
        said = run.communicate(timeout=PATIENCE)[1]
    assert ("was lost" in said, "distributed" in said) == (True, False)
    assert run.returncode == 1
    total = games_in("r.jsonl") + 10
    for name in "r.jsonl", "whole.jsonl":
        cardcli("match", "match.yaml", "--games", total, "--record", name, "--resume")
    assert Path("r.jsonl").read_bytes() == Path("whole.jsonl").read_bytes()


@pytest.mark.slow
def test_a_worker_that_differs_is_named(dask):
    match_file(["greedy", "cmd:only-here"])
    write("bin/only-here", "#!/bin/sh\nread hello; echo ready; cat >/dev/null\n").chmod(0o755)
    here = {"PATH": f"{Path('bin').resolve()}:{ENV['PATH']}"}
    with started("match", "match.yaml", "--cluster", dask.address, env=ENV | here) as run:
        assert "Waiting for a worker" in run.stderr.readline()
        dask.worker()
        late = run.communicate(timeout=PATIENCE)[1]
    assert run.returncode == 1
    assert "worker tcp://127.0.0.1:" in late
    assert "`only-here` was not found" in late

    shutil.copytree(ROOT / "cardcli", "old/cardcli")
    write("old/cardcli/__init__.py", "__version__ = '0.0.1'\n")
    dask.worker(PYTHONPATH=str(Path("old").resolve()))
    done = cardcli("match", match_file(["greedy"]), "--cluster", dask.address, code=2)
    assert "it has cardcli 0.0.1" in done.stderr


def test_a_task_holds_no_compiled_code_and_refuses_another_python(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "version_info", (3, 99, 0))
        task = pickle.dumps(cluster._task("run", b""))  # plain pickle cannot carry code
    assert "use Python 3.99 there" in pickle.loads(task)()


def test_a_local_cluster_compares_alike():
    words = ["compare", "koltsina", "greedy", "random", "--seed", 1]
    assert rows(*words, "--cluster", "local") == rows(*words)


def test_a_wrong_address():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        (line,) = cardcli(
            "match", match_file(["greedy"]), "--cluster", address, code=2
        ).stderr.splitlines()
    assert "no Dask scheduler answers" in line
