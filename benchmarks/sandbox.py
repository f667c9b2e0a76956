"""What the sandbox costs, on two cores. Linux only.

python -m benchmarks.sandbox
"""

import os
import tempfile
from pathlib import Path

from benchmarks.speed import CORES, match, medians, report

STRATEGIES = Path(__file__).resolve().parent.parent / "strategies"
WITH_NUMPY = """
import numpy
weights = numpy.arange(56.0) % 7
def choose(view, rng):
    worth = [weights[[move.card, *move.take]].sum() * bool(move.take) for move in view.moves]
    return view.moves[numpy.argmax(worth)]
"""


def compare(bot, games, jobs):
    def seconds(*options):
        return lambda: match([str(bot)] * 2, games, "--jobs", jobs, "--strict", *options)[0]

    os.sched_setaffinity(0, CORES[:jobs])
    inside, outside = medians(seconds("--sandbox"), seconds())
    what = f"two {bot.name}, {games:,} games, --jobs {jobs}"
    report(what, inside / outside, f"{inside:.1f} / {outside:.1f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        (numpy_bot := Path("with_numpy.py")).write_text(WITH_NUMPY)
        for games in 200, 1000:
            compare(STRATEGIES / "counter.py", games, 2)
            compare(numpy_bot, games, 2)
        compare(STRATEGIES / "sampler.py", 40, 2)
