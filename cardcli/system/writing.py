"""Writing files so that a full disk or a kill loses nothing that was there."""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import IO

from cardcli.errors import BadInput, RunFailed


def require_folder_of(path: str, option: str) -> None:
    """Refuse a file that has nowhere to go, before the work that would fill it."""
    folder = os.path.dirname(path) or "."
    if not os.path.isdir(folder):
        raise BadInput(f"{option}: the folder {folder} is not there; make it first")


def replace_file(path: str | Path, parts: Iterable[bytes]) -> None:
    """The file is the old one or the whole new one, whatever happens. Raises OSError."""
    if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device holds nothing
        with open(path, "wb") as file:
            return file.writelines(parts)
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".cardcli-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            file.writelines(parts)
            file.flush()
            os.fsync(file.fileno())
        with suppress(OSError):  # there is no old file, or the disk keeps no modes
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()


def save(path: str | Path, data: bytes) -> None:
    """As `replace_file`, for a file that the user has asked for."""
    try:
        replace_file(path, [data])
    except OSError as error:
        raise RunFailed(f"{path} cannot be written: {error.strerror}") from None


def append_whole(file: IO[bytes], data: bytes) -> None:
    """Add all of `data` to an unbuffered file, or none of it. Raises OSError."""
    size = file.seek(0, os.SEEK_END)
    try:
        while data:
            data = data[file.write(data) :]
    except OSError:
        with suppress(OSError):
            file.truncate(size)
        raise
