"""This makes and removes the temporary folders in which bots write."""

import os
import subprocess
from contextlib import suppress

from cardcli.errors import RunFailed


def make_root() -> str:
    """Make a folder to hold the scratch folders and builds of a run."""
    import tempfile  # late: its libraries would slow each fork of a fork server

    return make(os.path.realpath(tempfile.gettempdir()))


def make(root: str) -> str:
    folder = f"{root}/cardcli-{os.urandom(8).hex()}"
    try:
        os.mkdir(folder, 0o700)
        os.utime(folder, (0, 0))  # for `is_used`
    except OSError as error:
        raise RunFailed(
            f"cardcli cannot make a temporary folder: {error.strerror}; "
            "set TMPDIR to a folder with room"
        ) from None
    return folder


def is_used(folder: str) -> bool:
    """Say whether a file was ever made in it. A bot in the sandbox cannot set its time back."""
    return bool(os.stat(folder).st_mtime)


def remove(folder: str) -> None:
    try:
        os.rmdir(folder)
    except OSError:
        import shutil  # late, as above

        with suppress(RecursionError):
            shutil.rmtree(folder, ignore_errors=True)
    if os.path.exists(folder):  # `rmtree` fails on folders that are nested very deep
        with suppress(OSError):
            subprocess.run(["rm", "-rf", "--", folder], stderr=subprocess.DEVNULL, check=False)
