"""This makes, measures and removes a bot's scratch folder."""

import os
import re
import stat
import subprocess
from contextlib import suppress
from pathlib import Path

from cardcli.errors import RunFailed
from cardcli.sandbox.restrictions import MOST_SCRATCH_FILES, SCRATCH_SIZE


def make_root() -> str:
    """Make a folder to hold the scratch folders and builds of a run."""
    import tempfile  # late: its libraries would slow each fork of a fork server

    return make(os.path.realpath(tempfile.gettempdir()))


def make(root: str) -> str:
    folder = f"{root}/cardcli-{os.urandom(8).hex()}"
    try:
        os.mkdir(folder, 0o700)
        os.utime(folder, (0, 0))  # a bot cannot set times, so this shows whether it has written
    except OSError as error:
        raise RunFailed(
            f"cardcli cannot make a temporary folder: {error.strerror}; "
            "set TMPDIR to a folder with room"
        ) from None
    return folder


def remove(folder: str) -> None:
    try:
        os.rmdir(folder)
    except OSError:  # `shutil.rmtree` fails on folders that are nested very deep
        subprocess.run(["rm", "-rf", "--", folder], stderr=subprocess.DEVNULL, check=False)


def is_overfull(folder: str, pid: int) -> bool:
    """Say whether a folder is over its limits. Deleted files count while the process keeps them."""
    if not os.stat(folder).st_mtime:
        return False
    return holds_over(folder, MOST_SCRATCH_FILES, SCRATCH_SIZE, _deleted_sizes(folder, pid))


def holds_over(folder: str, most_files: int, most_bytes: int, sizes: dict[int, int]) -> bool:
    """Say whether a folder holds too much. `sizes` are those of other files to count, by inode."""
    waiting = [folder]
    while waiting and len(sizes) <= most_files:
        try:
            for entry in list(os.scandir(waiting.pop())):
                with suppress(FileNotFoundError):
                    found = entry.stat(follow_symlinks=False)
                    sizes[found.st_ino] = found.st_size if stat.S_ISREG(found.st_mode) else 0
                    if stat.S_ISDIR(found.st_mode):
                        waiting.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):  # the bot is at work there
            continue
        except OSError:  # too deep to measure
            return True
    return len(sizes) > most_files or sum(sizes.values()) > most_bytes


def _deleted_sizes(folder: str, pid: int) -> dict[int, int]:
    """Return the sizes, by inode, of the deleted files that a process keeps."""
    sizes = {}
    with suppress(OSError):  # the process has ended
        # A file that is only mapped cannot be measured, so it counts as half of the limit.
        mapped = rb"(\d+) +%s/.* \(deleted\)\n" % re.escape(os.fsencode(folder))
        for inode in re.findall(mapped, Path(f"/proc/{pid}/maps").read_bytes()):
            sizes[int(inode)] = SCRATCH_SIZE // 2
        for entry in list(os.scandir(f"/proc/{pid}/fd")):
            with suppress(OSError):
                file = entry.stat()
                if not file.st_nlink:
                    sizes[file.st_ino] = file.st_size
    return sizes
