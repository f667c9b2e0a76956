"""Keeps the folder for a person's own games. Whatever is wrong with it, play goes on."""

import json
import os
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from cardcli.records.format import json_object
from cardcli.system import terminal
from cardcli.system.text import decode
from cardcli.system.writing import append_whole

# By system, the variable that names the folder for a user's data, and the usual one.
_PLACES = {
    "win32": ("LOCALAPPDATA", "~/AppData/Local"),
    "darwin": ("", "~/Library/Application Support"),
}


def folder() -> Path:
    chosen = os.environ.get("CARDCLI_HOME")
    if chosen:
        return Path(os.path.expanduser(chosen))
    variable, usual = _PLACES.get(sys.platform, ("XDG_DATA_HOME", "~/.local/share"))
    base = os.environ.get(variable, "")
    # By the XDG specification, a relative path is ignored.
    return Path(base if os.path.isabs(base) else os.path.expanduser(usual), "cardcli")


def _made(place: Path) -> Path:
    for each in [*reversed(place.parents), place]:
        if not each.is_dir():
            each.mkdir(0o700, exist_ok=True)  # private, as that specification asks
    return place


def new_path(kind: str) -> Path:
    """Return a path that no other game or terminal has. Such paths sort by time."""
    return _made(folder() / kind) / f"{datetime.now(UTC):%Y-%m-%dT%H%M%S.%f}-{os.getpid()}.jsonl"


def newest_first(kind: str) -> list[Path]:
    with suppress(OSError):
        return sorted((folder() / kind).glob("*.jsonl"), key=lambda path: path.name, reverse=True)
    return []


def warn_of_folder() -> None:
    terminal.warn_once(f"games cannot be kept in {folder()}; set CARDCLI_HOME to another folder")


def read_lines(kind: str) -> list[dict[str, Any]]:
    """Return the lines of version 1 in the file named after their kind, if they are whole."""
    try:
        text = decode((folder() / f"{kind}.jsonl").read_bytes())
    except OSError:
        return []
    mark = _mark(kind).items()
    lines = map(json_object, text.splitlines())
    return [line for line in lines if line and mark <= line.items()]


def add_lines(kind: str, lines: Iterable[Mapping[str, object]]) -> None:
    data = json_lines({**_mark(kind), **line} for line in lines)
    if not data:
        return
    try:
        with open(_made(folder()) / f"{kind}.jsonl", "ab", 0) as file:
            append_whole(file, data)
    except OSError:
        warn_of_folder()


def json_lines(lines: Iterable[Mapping[str, object]]) -> bytes:
    """Return lines to add to a file. Each newline is first, in case a kill tore the last line."""
    return "".join(f"\n{json.dumps(line)}" for line in lines).encode()


def _mark(kind: str) -> dict[str, object]:
    return {"format": f"cardcli-{kind}", "version": 1}
