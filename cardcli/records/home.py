"""The folder for a person's own games. Whatever is wrong with it, play goes on."""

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


def folder() -> Path:
    if chosen := os.environ.get("CARDCLI_HOME"):
        return Path(os.path.expanduser(chosen))
    variable, usual = {
        "win32": ("LOCALAPPDATA", "~/AppData/Local"),
        "darwin": ("", "~/Library/Application Support"),
    }.get(sys.platform, ("XDG_DATA_HOME", "~/.local/share"))
    base = os.environ.get(variable, "")
    # By the XDG specification, a relative path is ignored.
    return Path(base if os.path.isabs(base) else os.path.expanduser(usual), "cardcli")


def _made(place: Path) -> Path:
    for each in [*reversed(place.parents), place]:
        if not each.is_dir():
            each.mkdir(0o700, exist_ok=True)  # private, as that specification asks
    return place


def new_path(kind: str) -> Path:
    """A file of its own for each game, so that two terminals never share one. They sort by time."""
    return _made(folder() / kind) / f"{datetime.now(UTC):%Y-%m-%dT%H%M%S.%f}-{os.getpid()}.jsonl"


def newest_first(kind: str) -> list[Path]:
    with suppress(OSError):
        return sorted((folder() / kind).glob("*.jsonl"), key=lambda path: path.name, reverse=True)
    return []


def warn_of_folder() -> None:
    terminal.warn_once(f"games cannot be kept in {folder()}; set CARDCLI_HOME to another folder")


def read_lines(kind: str) -> list[dict[str, Any]]:
    """Those of version 1, in the file that is named after their kind. A torn one is left out."""
    with suppress(OSError):
        lines = map(json_object, decode((folder() / f"{kind}.jsonl").read_bytes()).splitlines())
        return [each for each in lines if each and _mark(kind).items() <= each.items()]
    return []


def add_lines(kind: str, lines: Iterable[Mapping[str, object]]) -> None:
    # The newline comes first, in case a kill has torn the last line.
    if data := "".join(f"\n{json.dumps({**_mark(kind), **line})}" for line in lines).encode():
        try:
            with open(_made(folder()) / f"{kind}.jsonl", "ab", 0) as file:
                append_whole(file, data)
        except OSError:
            warn_of_folder()


def _mark(kind: str) -> dict[str, object]:
    return {"format": f"cardcli-{kind}", "version": 1}
