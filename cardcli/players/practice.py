"""In practice, a hand-in plays outside the sandbox. It is warned of a write that would fail there.

The warning travels with what the bot prints, and is taken out of that before it is shown.
"""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from cardcli.system import terminal
from cardcli.wording import brief

_MARK = "(cardcli saw a write to) "
_MARKED_LINE = re.compile(re.escape(_MARK) + r"(.*)\n?")
# By Python's audit event, the place of the path that it changes among its arguments.
_CHANGES = {"open": 0, "os.mkdir": 0, "os.remove": 0, "os.rename": 1, "sqlite3.connect": 0}
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT


def write_seen(path: str) -> str:
    return _MARK + path


class WriteWarnings:
    """This warns once of each bot, however many of its processes write."""

    def __init__(self) -> None:
        self.warned: set[str] = set()

    def take_from(self, name: str, printed: str) -> str:
        """Give the warning if there is one in what a bot printed, and return the rest."""
        found = _MARKED_LINE.search(printed)
        if not found:
            return printed
        if name not in self.warned:
            self.warned.add(name)
            terminal.warn(
                f"{name} writes to {brief(found[1], 200)}. The sandbox refuses that, so it will "
                "fail in grading; print your notes to stderr, or write in the temporary folder"
            )
        return _MARKED_LINE.sub("", printed)


def modified_times(folder: str) -> set[tuple[str, int]]:
    """List a folder's files with their times. That shows the writes of a bot in any language."""
    times = set()
    for path in Path(folder).rglob("*"):
        with suppress(OSError):
            if path.is_file() and path.parent.name != "__pycache__":
                times.add((os.path.relpath(path, folder), path.stat().st_mtime_ns))
    return times


class WriteWatch:
    """This is an audit hook in a strategy's own process, which sees each write as it is tried."""

    def __init__(self, root: str, scratch: str) -> None:
        self.root = Path(root).resolve()
        self.scratch = Path(scratch).resolve()
        self.home = Path(os.path.expanduser("~")).resolve()
        self.has_seen = False

    def start(self) -> None:
        os.environ["TMPDIR"] = str(self.scratch)
        sys.dont_write_bytecode = True  # Python's own cache is no write of the bot's.
        sys.addaudithook(self._notice)

    def _notice(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _CHANGES or self.has_seen:
            return
        target = arguments[_CHANGES[event]]
        if not isinstance(target, str | bytes | os.PathLike):  # It is a file that is open already.
            return
        path = os.fsdecode(target)
        if _is_write(event, path, arguments) and not self._is_allowed(Path(path).resolve()):
            self.has_seen = True
            print(write_seen(path), file=sys.__stderr__, flush=True)

    def _is_allowed(self, path: Path) -> bool:
        if path.is_relative_to(self.root.parent):
            return path.is_relative_to(self.scratch)
        # In the sandbox, `~` is the scratch folder too.
        return path.is_relative_to(self.scratch) or path.is_relative_to(self.home)


def _is_write(event: str, path: str, arguments: tuple[Any, ...]) -> bool:
    if event == "open":
        return bool(arguments[2] & _WRITING) and path != os.devnull
    if event == "os.remove":  # Inside a folder that is open already, the whole path is not known.
        return bool(arguments[1] == -1) and os.path.lexists(path)
    if event == "sqlite3.connect" and re.match(r":memory:|file:|$", path):
        return False
    return event == "os.rename" or not os.path.exists(path)
