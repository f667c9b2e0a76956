"""Sound bots play in the sandbox in a conda-forge environment. `.ci/conda` runs this."""

import os
import shutil
import subprocess

from tests.support import ENV, ROOT, match_file, record_lines, write
from tests.support.bots import SOUND, USES_THE_SYSTEM

PREFIX = os.environ["CONDA_ENVIRONMENT"]


def plays(player):
    words = "match", match_file([player, "greedy"], games=2), "--sandbox", "--strict"
    env = ENV | {"PATH": f"{PREFIX}/bin:{ENV['PATH']}"}
    done = subprocess.run([f"{PREFIX}/bin/cardcli", *words, "--record", "r.jsonl"], env=env)
    assert done.returncode == 0
    assert len(record_lines("r.jsonl")) == 3


def test_its_python_and_numpy():
    uses_numpy = f"""
import numpy
assert numpy.__file__.startswith({PREFIX!r})
assert numpy.linalg.det(numpy.eye(99) @ numpy.eye(99)) == 1
"""
    plays(write("bot.py", USES_THE_SYSTEM + uses_numpy))


def test_its_node():
    os.mkdir("ada")
    shutil.copy(ROOT / "strategies/longest.js", "ada")
    write("ada/check.js", f"require('assert')(process.execPath.startsWith({PREFIX!r}))")
    write("ada/bot.yaml", "command: node -r ./check.js longest.js")
    plays("ada/")


def test_a_build_reads_its_headers():
    write("ada/bot.py", SOUND)
    write("ada/bot.yaml", f"build: cp -p {PREFIX}/include/python3.12/Python.h copy.h")
    plays("ada/")
