"""The data files that a loose entry seems to read. Its fingerprint does not cover them."""

import os
import re
from pathlib import Path

from cardcli.entries.entry import COMMAND, FILE, Entry
from cardcli.entries.sources import read_source

_READS = re.compile(r"\b(f?open|load\w*|read_\w+|readFile\w*|fromfile|connect)\(|__file__")
_FILE_NAME = re.compile(r"[\w./\\-]+")
_LARGEST_SCRIPT = 1 << 20


def may_read_files(entry: Entry) -> bool:
    if entry.root or entry.kind not in (FILE, COMMAND):
        return False
    return bool(_READS.search(source_of(entry)) or named_files(entry))


def named_files(entry: Entry) -> list[Path]:
    """Those that its code, params or command line name, beside it or where it runs."""
    quoted = re.findall(r"""["']([^"'\n]+)["']""", f"{source_of(entry)} {entry.params}")
    names = set(filter(_FILE_NAME.fullmatch, [*quoted, *entry.words[1:]]))
    folders = {Path(entry.path).parent, Path(entry.folder or os.getcwd())}
    files = {folder / name for folder in folders for name in names}
    own = {*entry.code, entry.path}
    return sorted(file for file in files if os.path.isfile(file) and str(file) not in own)


def source_of(entry: Entry) -> str:
    """A strategy's code, or a program's script."""
    if entry.kind == FILE:
        return "\n".join(entry.code.values())
    is_small = os.path.isfile(entry.path) and os.path.getsize(entry.path) < _LARGEST_SCRIPT
    return read_source(Path(entry.path)) if is_small else ""
