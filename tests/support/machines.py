"""Running cardcli as an ordinary user, or on a disk that the test has made small."""

import os
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from tests.support import CARDCLI, ENV, PATIENCE, ROOT

# No other process has this user, so a limit on its processes counts only the test's own.
USER = 2_000_000 + os.getpid()
SYSTEM_PYTHON = "/usr/bin/python3"


def copy_package(name, folder):
    source = ROOT / name if name == "cardcli" else Path(import_module(name).__file__).parent
    shutil.copytree(source, folder / name, ignore=shutil.ignore_patterns("__pycache__"))


def as_ordinary_user(folder):
    """A Python, and keywords for `subprocess`. Root's own Python may be closed to others."""
    if os.geteuid():
        return sys.executable, {}
    is_new = "import sys; sys.exit(sys.version_info < (3, 11))"
    if not shutil.which(SYSTEM_PYTHON) or subprocess.call([SYSTEM_PYTHON, "-c", is_new]):
        pytest.skip("there is no Python here for an ordinary user")
    for name in "cardcli", "click", "tabulate", "wcwidth", "yaml":
        copy_package(name, folder)
    subprocess.run(["chown", "-R", f"{USER}:{USER}", folder], check=True)
    return SYSTEM_PYTHON, {"user": USER, "group": USER, "extra_groups": []}


def on_small_disk(mount_options, *words, code=0):
    """Run the command with a TMPDIR of its own, a disk in memory that nobody else sees."""
    if subprocess.call("unshare -rm true", shell=True, stderr=subprocess.DEVNULL):
        pytest.skip("no disk can be mounted here")
    Path("small").mkdir(exist_ok=True)
    script = f'mount -t tmpfs -o {mount_options} tmpfs "$TMPDIR" && exec "$@"'
    done = subprocess.run(
        ["unshare", "-rm", "sh", "-c", script, "sh", *CARDCLI, *map(str, words)],
        env=ENV | {"TMPDIR": os.path.abspath("small")},
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert done.returncode == code, done.stderr
    assert "\nTraceback" not in "\n" + done.stderr
    return done
