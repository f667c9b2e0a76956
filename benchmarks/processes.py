"""What a process for each bot costs, against the first release. Linux, in a git clone.

python -m benchmarks.processes [decisions] [crowd] [endurance]
"""

import json
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

from benchmarks.endurance import FLAKY
from benchmarks.speed import CORES, report, run
from tests.support import ROOT

RELEASE = "7f39a8a"
NOW = [sys.executable, "-m", "cardcli"]
THEN = ["env", "PYTHONPATH=release", *NOW]


def words(cardcli, players, games, *options):
    Path("m.yaml").write_text(json.dumps({"game": "koltsina", "seed": 1, "players": players}))
    return [*cardcli, "match", "m.yaml", "--quiet", "--games", str(games), *options]


def rate(cardcli, games, *options):
    return lambda: 48 * games / run(*words(cardcli, ["0.py", "1.py"], games, *options))[0]


def decisions():
    for what, ours, theirs in (
        ("default against the release's --isolate", rate(NOW, 3000), rate(THEN, 900, "--isolate")),
        ("--in-process against its default", rate(NOW, 10**4, "--in-process"), rate(THEN, 10**4)),
    ):
        pairs = [(ours(), theirs()) for _ in range(7)]
        now, then = map(median, zip(*pairs, strict=True))
        report(
            what, median(a / b for a, b in pairs), f"{now:,.0f} / {then:,.0f} decisions a second"
        )


def family_memory():
    """The PSS in MB of the processes that run in this folder."""
    total = 0
    for pid in set(filter(str.isdigit, os.listdir("/proc"))) - {str(os.getpid())}:
        with suppress(OSError, TypeError):
            if os.readlink(f"/proc/{pid}/cwd") == os.getcwd():
                total += int(
                    re.search(r"Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())[1]
                )
    return total / 1024


def crowd():
    """On one core, the time that passes is the processor's."""
    hundred = [f"{n}.py" for n in range(100)]
    many, two = (run(*words(NOW, *each))[0] for each in ((hundred, 2), (hundred[:2], 9900)))
    report("a game among 100 against among 2", many / two, f"{many:.1f} / {two:.1f} s")
    os.sched_setaffinity(0, CORES[:2])
    process, peak = subprocess.Popen(words(NOW, hundred, 2), stdout=subprocess.DEVNULL), 0
    while process.poll() is None:
        peak = max(peak, family_memory())
        time.sleep(2)
    print(f"100 entries on two jobs: {peak:.0f} MB")
    resource.setrlimit(resource.RLIMIT_NOFILE, (1024, 1024))
    seconds, _ = run(*words(NOW, ["[0-9]*.py"], 1, "--jobs", "1", "--strict"))
    print(f"256 entries with 1,024 open files: 32,640 games in {seconds:.0f} s")


def endurance():
    now, then = (
        run(
            *words(each, ["flaky.py", "greedy"], 10_000, "--move-time", "1"),
            stderr=subprocess.DEVNULL,
        )[0]
        for each in (NOW, THEN)
    )
    report("a flaky bot's league against the release", now / then, f"{now:.0f} / {then:.0f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.mkdir("release")
        archive = subprocess.check_output(["git", "-C", ROOT, "archive", RELEASE, "cardcli"])
        subprocess.run(["tar", "-xC", "release"], input=archive, check=True)
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        Path("flaky.py").write_text(FLAKY)
        for number in range(256):
            Path(f"{number}.py").write_text("choose = lambda view, rng: rng.choice(view.moves)")
        for part in decisions, endurance, crowd:
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                os.sched_setaffinity(0, CORES[:1])
                part()
