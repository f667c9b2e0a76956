"""The index of a folder of hand-ins, by which `unpack` tells its own files from an edit.

The index is saved at the end of a run. Before a student's folder is touched, a line in a journal
says what it is about to hold. So after a kill or a full disk, the next run still knows each file.
"""

import glob
import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from hashlib import file_digest
from pathlib import Path
from typing import Any

from cardcli.entries.folders import JOURNAL
from cardcli.errors import BadInput
from cardcli.records.format import MISSHAPEN, json_object
from cardcli.system import writing
from cardcli.system.text import open_text

INDEX = ".cardcli-unpacked.json"
IN_THE_WAY = "in the way"  # stands for a digest, and equals no file's
_FORMAT = {"format": "cardcli-unpacked", "version": 1}


@dataclass
class Known:
    """The index holds this of one student. The fields' names are its keys."""

    folder: str
    files: dict[str, str] = field(default_factory=dict)  # digests, as the last export gave them
    sample: bool = False

    @classmethod
    def read(cls, stored: dict[str, Any]) -> "Known":
        """Raises one of MISSHAPEN."""
        folder = stored["folder"]
        if not folder or folder.startswith(".") or Path(folder).name != folder:
            raise ValueError
        return cls(folder, dict(stored["files"]), bool(stored["sample"]))


class Index:
    """An Index knows each student's folder, and the files that `unpack` wrote in it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.students = self._read()  # by the student's key

    def _read(self) -> dict[str, Known]:
        path = self.folder / INDEX
        if not path.exists():
            return {}
        with open_text(path) as file:
            stored = json_object(file.read()) or {}
        with suppress(*MISSHAPEN):
            if _FORMAT.items() <= stored.items():
                return {key: Known.read(each) for key, each in stored["students"].items()}
        raise BadInput(
            f"{path} is damaged, or from a newer cardcli; delete it, and no file is replaced"
        )

    def begin(self) -> None:
        """Take in what a stopped run did, and start an empty journal."""
        journal = self.folder / JOURNAL
        if journal.exists():
            for line in journal.read_bytes().splitlines():
                with suppress(*MISSHAPEN):  # Nothing was done after a line that is cut short.
                    stored = json.loads(line)
                    known = Known.read(stored)
                    _catch_up(self.folder / known.folder, known, dict(stored["planned"]))
                    self.students[stored["key"]] = known
            self.save()
        _remove_drafts(self.folder)
        writing.replace_file(journal, [])

    def announce(self, key: str, planned: dict[str, str]) -> None:
        """Note the digests of the files that a student's folder is about to get."""
        line = json.dumps(asdict(self.students[key]) | {"key": key, "planned": planned})
        with open(self.folder / JOURNAL, "ab", buffering=0) as file:
            writing.append_whole(file, f"{line}\n".encode())
            os.fsync(file.fileno())

    def save(self) -> None:
        students = {key: asdict(known) for key, known in self.students.items()}
        text = json.dumps(_FORMAT | {"students": students})
        writing.replace_file(self.folder / INDEX, [text.encode()])

    def finish(self) -> None:
        self.save()
        (self.folder / JOURNAL).unlink()


def _catch_up(root: Path, known: Known, planned: dict[str, str]) -> None:
    """Note which of the planned changes were made, and clear away what was half made."""
    names = known.files.keys() | planned.keys()
    for folder in {root} | {(root / name).parent for name in names}:
        _remove_drafts(folder)
    for name in names:
        remove_empty_folders(root, name)
    for name in names:
        if digest_at(root, name) != planned.get(name):
            continue
        if name in planned:
            known.files[name] = planned[name]
        else:
            del known.files[name]


def _remove_drafts(folder: Path) -> None:
    for draft in glob.glob(".cardcli-*.tmp", root_dir=folder):  # as `replace_file` names them
        (folder / draft).unlink()


def remove_empty_folders(root: Path, name: str) -> None:
    """Remove the folders between a file's place and the root, if they hold nothing."""
    for folder in _folders_above(root, name):
        with suppress(OSError):  # It is not empty.
            folder.rmdir()


def _folders_above(root: Path, name: str) -> list[Path]:
    """Return the folders between a file and the root, the deepest first."""
    return [root / folder for folder in Path(name).parents[:-1]]


def digest_at(root: Path, name: str) -> str | None:
    """Return None if the place is free. A link or a folder that is in the way counts as an edit."""
    path = root / name
    if ".." in path.parts[len(root.parts) :] or not path.is_relative_to(root):
        return IN_THE_WAY  # Only an edited index can hold such a name.
    for folder in _folders_above(root, name):
        if os.path.islink(folder) or os.path.isfile(folder):
            return IN_THE_WAY
    if os.path.islink(path) or os.path.isdir(path):
        return IN_THE_WAY
    if not os.path.isfile(path):
        return None
    with open(path, "rb") as file:
        return file_digest(file, "sha256").hexdigest()
