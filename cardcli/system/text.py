"""Reads text files, however they were saved."""

import codecs
import errno
import io
import os
from pathlib import Path
from typing import IO

from cardcli.errors import BadInput, RunFailed
from cardcli.system.limits import EXHAUSTED

UNREADABLE = "\ufffd"  # stands for bytes that are not UTF-8, which are harmless in a comment


def encoding_of(start: bytes) -> str:
    if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" in start[:2]:
        return "utf-16-le" if start[0] else "utf-16-be"
    return "utf-8-sig"


def decode(data: bytes) -> str:
    text = data.decode(encoding_of(data), errors="replace").lstrip("\ufeff").rstrip("\x1a\0")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def relative_to(folder: Path, typed: str) -> Path:
    """Return a path that a file names. The file may have been written on another system."""
    path = folder / os.path.expanduser(typed)
    return path if os.path.exists(path) else folder / os.path.expanduser(typed.replace("\\", "/"))


def open_bytes(path: str | Path) -> io.BufferedReader:
    try:
        return open(path, "rb")
    except FileNotFoundError:
        raise BadInput(f"{path}: there is no such file; check the path") from None
    except IsADirectoryError:
        raise BadInput(f"{path} is a folder; name a file in it") from None
    except (OSError, ValueError) as error:
        if isinstance(error, OSError) and error.errno in (*EXHAUSTED, errno.EIO):
            raise RunFailed(f"this machine cannot open {path} now: {error.strerror}") from None
        raise BadInput(f"{path} cannot be read: {getattr(error, 'strerror', error)}") from None


def open_text(path: str | Path) -> IO[str]:
    file = open_bytes(path)
    return io.TextIOWrapper(file, encoding_of(file.peek(4)), errors="replace")
