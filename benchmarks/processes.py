"""What a process for each bot costs. Linux only.

python -m benchmarks.processes [decisions] [crowd]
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

from benchmarks.speed import CARDCLI, CORES, medians, report, run


def words(players, games, *options):
    Path("m.yaml").write_text(json.dumps({"game": "koltsina", "seed": 1, "players": players}))
    return [CARDCLI, "match", "m.yaml", "--quiet", "--games", str(games), *options]


def rate(games, *options):
    return lambda: 48 * games / run(*words(["0.py", "1.py"], games, *options))[0]


def decisions():
    apart, shared = medians(rate(3000), rate(10_000, "--in-process"))
    figures = f"{apart:,.0f} / {shared:,.0f} decisions a second"
    report("own processes against --in-process", apart / shared, figures)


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
    many, two = (run(*words(*each))[0] for each in ((hundred, 2), (hundred[:2], 9900)))
    report("a game among 100 against among 2", many / two, f"{many:.1f} / {two:.1f} s")
    os.sched_setaffinity(0, CORES[:2])
    process, peak = subprocess.Popen(words(hundred, 2), stdout=subprocess.DEVNULL), 0
    while process.poll() is None:
        peak = max(peak, family_memory())
        time.sleep(2)
    print(f"100 entries on two jobs: {peak:.0f} MB")
    resource.setrlimit(resource.RLIMIT_NOFILE, (1024, 1024))
    seconds, _ = run(*words(["[0-9]*.py"], 1, "--jobs", "1", "--strict"))
    print(f"256 entries with 1,024 open files: 32,640 games in {seconds:.0f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        for number in range(256):
            Path(f"{number}.py").write_text("choose = lambda view, rng: rng.choice(view.moves)")
        for part in decisions, crowd:
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                os.sched_setaffinity(0, CORES[:1])
                part()
