"""This reads what a bot left when it crashed, and is sure of a cause only where that is proof.

A strategy's exception has a type, and maybe an errno. A program leaves only what it printed.
"""

import errno
import os
import re
from pathlib import Path

from cardcli.entries.entry import Entry
from cardcli.errors import Fault
from cardcli.system.shortage import NO_MEMORY
from cardcli.wording import closest, printable, size

_LONGEST = 20_000  # characters; a bot must not keep a pattern busy
_DIED = r"it (exited|was killed|was silent|closed its|answered `hello`)"
_ORDINARY_BUG = r"\b(Type|Reference|Syntax|Range|Index|Value|Name|Attribute)Error\b"
_NAME_AFTER = r"""(?:No such file|ENOENT).*?['"](.+?)['"]"""  # as Python and node write it
_NAME_BEFORE = r"(?<![^\s:])([^\s:]+)(?:: | \()No such file"  # as C and Java do


class LastWords:
    """LastWords are what a crash left. cardcli's own words are no part of them."""

    def __init__(self, fault: Fault) -> None:
        self.text = fault.trace[-_LONGEST:]
        self.has_died = bool(re.match(_DIED, fault.cause))
        self.exception = ""  # the name of its type, if a strategy raised one
        self.message = ""
        self.errno = 0
        raised = re.fullmatch(r"(\w+)( at .*)?", fault.recorded)
        if raised:
            self.exception = raised[1]
            for message in re.findall(rf"^[\w.]*{self.exception}: (.*)", self.text, re.MULTILINE):
                self.message = message
            number = re.match(r"(?:<urlopen error )?\[Errno (-?\d+)\]", self.message)
            if number:
                self.errno = int(number[1])

    def has(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.text, re.IGNORECASE))

    def is_unexplained(self) -> bool:
        """Say whether a process ended with no sign of an ordinary bug."""
        return self.has_died and not self.has(_ORDINARY_BUG)


def over_memory(memory: int) -> str:
    return f"it went over the memory limit of {size(memory)}"


def memory_cause(words: LastWords, memory: int | None) -> str:
    if not memory:
        return ""
    if words.exception.endswith("MemoryError") or words.errno == errno.ENOMEM:
        return over_memory(memory)
    # Libraries in C report it as one of these.
    may_be_memory = words.exception in ("", "RuntimeError", "ImportError")
    if may_be_memory and words.has(NO_MEMORY):
        return f"it may have reached the memory limit of {size(memory)}"
    return ""


def missing_file_cause(words: LastWords, entry: Entry) -> str:
    """Name the bot's file whose name is nearest to one that it could not find."""
    if words.exception and words.errno != errno.ENOENT:
        return ""
    said = words.message or words.text
    found = re.findall(_NAME_AFTER, said) or re.findall(_NAME_BEFORE, said)
    if not found:
        return ""
    missing = re.split(r"[/\\]", found[-1])[-1]
    files = {file.name.lower(): file for file in _files_of(entry)}
    nearest = closest(missing, files)
    if not nearest or files[nearest] == Path(missing):
        return ""
    path = printable(files[nearest].as_posix())
    if words.exception:
        return f"its file with the nearest name is `{path}`"
    return f"the file that it wants may be `{path}`"


def _files_of(entry: Entry) -> list[Path]:
    """Return the paths in its folder; or the names beside it, if it was entered without one."""
    top = entry.folder or entry.root or os.path.dirname(entry.path)
    files = []
    for folder, _, names in os.walk(top):
        files += [Path(folder, name).relative_to(top) for name in names]
        if not entry.root:
            break
    return sorted(files, key=lambda file: (-len(file.parts), file))
