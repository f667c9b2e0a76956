"""Long and wide leagues, on Linux: python -m benchmarks.endurance"""

import os
import tempfile
from contextlib import suppress
from pathlib import Path
from time import perf_counter

from cardcli.api import run_match

FLAKY = """
import os, time
def choose(view, rng):
    if len(view.history) < 2 and (chance := rng.random()) < 0.01:
        if chance < 0.0001: time.sleep(99)
        if chance < 0.001: os._exit(1)
        if chance < 0.005: raise ValueError
        return None
    return rng.choice(view.moves)
"""
PUPIL = """
def choose(view, rng):
    import utils
    assert utils.OWNER in __file__
    return view.moves[-1]
"""


def processes_here():
    """Workers and bots all run in the scratch folder."""
    found = 0
    for pid in set(filter(str.isdigit, os.listdir("/proc"))) - {str(os.getpid())}:
        with suppress(OSError):
            found += os.readlink(f"/proc/{pid}/cwd") == os.getcwd()
    return found


def league(what, expected, **match):
    started, numbers, faults = perf_counter(), set(), 0
    for row in run_match({"game": "koltsina", "seed": 1} | match):
        numbers.add(row["game"])
        faults += bool(row["fault"])
    print(
        f"{what}: {len(numbers):,} games in {perf_counter() - started:.0f} s, {faults:,} faults, "
        f"{expected - len(numbers)} games lost, {processes_here()} processes left",
        flush=True,
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        Path("flaky.py").write_text(FLAKY)
        league("a flaky bot", 100_000, players=["flaky.py", "greedy"], games=100_000, move_time=1)
        for number in range(30):
            (folder := Path(f"class/pupil{number:02}")).mkdir(parents=True)
            (folder / "bot.py").write_text(PUPIL)
            (folder / "utils.py").write_text(f"OWNER = {folder.name!r}\n")
        league("30 bots, two seats", 435 * 12, players=["class/*/bot.py"])
        league("30 bots, four seats", 27_405 * 4, players=["class/*/bot.py"], seats=4, games=4)
