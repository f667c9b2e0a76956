"""`--logs`: a file for each player, with what it printed and its faults."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from cardcli.errors import BadInput, RunFailed
from cardcli.seeds import derive
from cardcli.wording import numbered, printable

_NEW_RUN = "New run"  # like the headings of games, it starts in column 1; a bot's text never does
_HEADING = re.compile(rb"Game (\d+)\r?\n")
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)($|\.)", re.IGNORECASE)  # on Windows


class Logs:
    """Adds to the files that are there, so that an earlier run's lines are never lost."""

    def __init__(self, folder: str, names: Iterable[str], run: str) -> None:
        """`run` is any text that is the same only when a run is resumed."""
        self.heading = f"{_NEW_RUN} {derive(run, 'log')[:8]}"
        try:
            os.makedirs(folder, exist_ok=True)
        except OSError as error:
            raise BadInput(f"--logs takes a folder, and {folder}: {error.strerror}") from None
        self.paths: dict[str, Path] = {}
        used: set[str] = set()
        for name in sorted(
            names, key=lambda name: name != _safe(name)
        ):  # a safe name keeps its file
            suffix = numbered(_safe(name).casefold(), used).removeprefix(_safe(name).casefold())
            used.add(_safe(name).casefold() + suffix)
            self.paths[name] = Path(folder, f"{_safe(name)}{suffix}.log")
        self.last: dict[str, int] = {}  # by name, the game of this run that its file ends in

    def resume(self, games: int) -> None:
        """Go on after a record's `games`. Later ones are played again, so their lines are cut."""
        for name, path in self.paths.items():
            if not path.is_file():
                continue
            with path.open("r+b") as file:
                cut, size, last, ours = None, 0, 0, False
                for line in file:
                    if line.startswith(_NEW_RUN.encode()):
                        cut, last, ours = None, 0, line.rstrip() == self.heading.encode()
                    elif cut is None and (heading := _HEADING.fullmatch(line)):
                        if int(heading[1]) > games:
                            cut = size
                        else:
                            last = int(heading[1])
                    size += len(line) if line.endswith(b"\n") else 0
                if ours:  # else another run has written since, and this one starts a new part
                    self.last[name] = last
                    file.truncate(size if cut is None else cut)

    def has(self, name: str, number: int) -> bool:
        return self.last.get(name, 0) >= number

    def write(self, name: str, number: int, text: str) -> None:
        """Game 0 is the time before the first."""
        lines = [] if name in self.last else [self.heading]
        if number > self.last.setdefault(name, 0):
            self.last[name] = number
            lines.append(f"Game {number}")
        lines += [f"  {printable(line)}" for line in text.split("\n")]
        try:
            with self.paths[name].open("a", encoding="utf-8", newline="\n") as file:
                file.write("\n".join(lines) + "\n")
        except OSError as error:
            raise RunFailed(f"{self.paths[name]} cannot be written: {error.strerror}") from None


def _safe(name: str) -> str:
    safe = re.sub(r"[^\w.-]|^[.-]", "_", name).encode()[:200].decode(errors="ignore")
    return f"_{safe}" if _DEVICES.match(safe) else safe
