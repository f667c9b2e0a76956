"""`unpack`: bringing a folder of hand-ins up to date with an export, and losing no edit."""

import json
import os
import zipfile
from collections import defaultdict
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from hashlib import file_digest, sha256
from pathlib import Path
from typing import IO, NamedTuple

from cardcli.course.archives import File, Files, HandIn, reading, zip_members
from cardcli.course.exports import Student, own_names, students_of
from cardcli.entries.folders import NOT_UNPACKED
from cardcli.entries.patterns import MOST_HAND_INS
from cardcli.errors import BadInput, RunFailed
from cardcli.records.format import json_object
from cardcli.system import terminal, writing
from cardcli.system.player_files import file_name
from cardcli.system.progress import progress
from cardcli.system.text import open_text
from cardcli.wording import brief, counted, listed, numbered, printable

INDEX = ".cardcli-unpacked.json"
_FORMAT = {"format": "cardcli-unpacked", "version": 1}
_IN_THE_WAY = "in the way"  # stands for a digest, and equals no file's


class Unpacked(NamedTuple):
    """This is a row of `unpack`."""

    player: str
    id: str | None
    files: int
    status: str  # new, updated, unchanged or refused
    note: str | None


def unpack(export: IO[bytes], name: str, folder: Path, as_samples: bool = False) -> list[Unpacked]:
    """Bring the folder up to date with the export, which messages call `name`.

    Samples make way for the first real export, unless they have been edited.
    """
    try:
        with reading(name):
            students = students_of(zip_members(zipfile.ZipFile(export)))
    except BadInput as error:
        raise BadInput(f"{error}, or is no zip file; download it again") from None
    if not students:
        raise BadInput(f"{name} holds no hand-in; it needs a folder or a zip for each student")
    if len(students) > MOST_HAND_INS:
        raise BadInput(f"{name} has over the limit of {MOST_HAND_INS:,} hand-ins; split the class")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(
            f"{folder} cannot be made: {error.strerror}; choose another folder"
        ) from None
    hand_ins = _Class(folder)
    rows = []
    try:
        hand_ins.note_absent({student.key for student in students})
        with progress(len(students), len(students) > 20) as advance:
            for student in students:
                rows.append(hand_ins.update(student))
                if as_samples:
                    hand_ins.index[student.key].sample = True
                advance(1)
    except OSError as error:
        raise RunFailed(
            f"{folder} cannot be written: {error.strerror}; mend that, and unpack again"
        ) from None
    finally:
        with suppress(RunFailed):  # without it, the next run takes more files for edited
            hand_ins.save_index()
    return sorted(rows)


@dataclass
class _Known:
    """The index holds this of one student. The fields' names are its keys."""

    folder: str
    files: dict[str, str] = field(default_factory=dict)  # digests, as the last export gave them
    sample: bool = False


class _Change(NamedTuple):
    """A _Change says what was done to one file, in the words of the row's note."""

    what: str
    path: str


class _Class:
    """A _Class is the folder of hand-ins. Its index tells an instructor's edit from an old file."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.index = self._read_index()  # by the student's key
        self.taken = {known.folder.casefold() for known in self.index.values()}

    def _read_index(self) -> dict[str, _Known]:
        path = self.folder / INDEX
        if not path.exists():
            return {}
        with open_text(path) as file:
            stored = json_object(file.read()) or {}
        with suppress(KeyError, TypeError, AttributeError, ValueError):
            if _FORMAT.items() <= stored.items():
                index = {}
                for key, each in stored["students"].items():
                    folder = file_name(each["folder"])
                    index[key] = _Known(folder, dict(each["files"]), bool(each["sample"]))
                return index
        raise BadInput(
            f"{path} is damaged, or from a newer cardcli; delete it, and no file is replaced"
        )

    def save_index(self) -> None:
        students = {key: asdict(known) for key, known in self.index.items()}
        writing.save(self.folder / INDEX, json.dumps(_FORMAT | {"students": students}).encode())

    def note_absent(self, present: set[str]) -> None:
        """Name the students that this export lacks, and remove those that are samples."""
        for key in sorted(self.index.keys() - present):
            known = self.index[key]
            root = self.folder / known.folder
            if not known.sample:
                terminal.say(f"{known.folder} is not in this export, and stays as it is.")
                continue
            for name in sorted(known.files):
                _remove(root, name, known)
            with suppress(OSError):
                root.rmdir()
                terminal.say(f"Removed the sample {known.folder}.")
            del self.index[key]

    def update(self, student: Student) -> Unpacked:
        """Bring one student's folder up to date, and return its row."""
        was_known = student.key in self.index
        if not was_known:
            self.index[student.key] = _Known(self._new_folder(student))
        known = self.index[student.key]
        hand_in = HandIn()
        try:
            files = hand_in.read(student.members)
            renamed = own_names(files, student.file_ids)
            files = hand_in.opened({renamed.get(path, path): files[path] for path in files})
        except BadInput as error:
            note = self._refuse(known, printable(str(error)))
            return Unpacked(known.folder, student.id or None, 0, "refused", note)

        is_new = not was_known and not (self.folder / known.folder).exists()
        changes = self._write(known, files)
        notes = []
        if student.is_late:
            notes.append("late")
        notes += hand_in.notes
        notes += [f"{brief(old)} is now {brief(new)}" for old, new in list(renamed.items())[:3]]
        if is_new:
            status = "new"
        elif changes:
            status = "updated"
            notes += _in_words(changes)
        else:
            status = "unchanged"
        return Unpacked(
            known.folder, student.id or None, len(files), status, "; ".join(notes) or None
        )

    def _new_folder(self, student: Student) -> str:
        """Choose a name that differs from the others even on a disk that ignores case."""
        name = file_name(printable(student.name))[:100] or "_"
        if student.id:
            name += f"_{student.id}"
        free = numbered(name.casefold(), self.taken)
        self.taken.add(free)
        number = free.removeprefix(name.casefold())
        return name + number

    def _refuse(self, known: _Known, reason: str) -> str:
        """Return the row's note. With no earlier hand-in, the reason is left in the folder."""
        terminal.warn(f"{known.folder} is refused: {reason}")
        if known.files.keys() - {NOT_UNPACKED}:
            return f"{reason}; the earlier hand-in stays"
        # With a folder, the student gets a row in the grades and a page.
        self._write(known, {NOT_UNPACKED: File(f"{reason}\n".encode())})
        return reason

    def _write(self, known: _Known, files: Files) -> list[_Change]:
        """Make a student's folder hold these files, and note each in the index once it is done."""
        root = self.folder / known.folder
        if not root.exists():
            known.files.clear()
            root.mkdir()
        changes = []
        for name in sorted(known.files.keys() - files.keys()):
            changes.append(_remove(root, name, known))
        for name, file in sorted(files.items()):
            digest = sha256(file.data).hexdigest()
            if digest != known.files.get(name) and digest != _digest_at(root, name):
                changes.append(_put(root, name, file, known.files.get(name)))
            known.files[name] = digest
        return [change for change in changes if change]


def _remove(root: Path, name: str, known: _Known) -> _Change | None:
    """Remove a file that is no longer handed in, unless it has been edited."""
    on_disk = _digest_at(root, name)
    old_digest = known.files.pop(name)
    if on_disk == old_digest:
        (root / name).unlink()
        for folder in _folders_above(root, name):
            with suppress(OSError):  # It is not empty.
                folder.rmdir()
        return _Change("removed", name)
    if on_disk:
        return _Change("kept your edit of", name)
    return None


def _put(root: Path, name: str, file: File, old_digest: str | None) -> _Change:
    """Write a new or changed file. If the old one has been edited, the new one goes beside it."""
    on_disk = _digest_at(root, name)
    if on_disk is None:
        _save(root / name, file)
        return _Change("added", name)
    if on_disk == old_digest:
        _save(root / name, file)
        return _Change("changed", name)
    folder = Path(name).parent
    if on_disk == _IN_THE_WAY:
        folder = Path()
    beside = folder / numbered(f"{Path(name).name}.new", os.listdir(root / folder))
    _save(root / beside, file)
    terminal.warn(f"{root / name} has your edits, so the student's new file is {root / beside}")
    return _Change("kept your edit, beside", beside.as_posix())


def _save(path: Path, file: File) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    writing.replace_file(path, [file.data])
    if file.is_program:
        path.chmod(path.stat().st_mode | 0o111)


def _in_words(changes: list[_Change]) -> list[str]:
    """Return a note for each kind of change, such as `added a.py and b.py`."""
    by_kind = defaultdict(list)
    for what, path in changes:
        by_kind[what].append(path)
    notes = []
    for what, paths in by_kind.items():
        which = brief(listed(paths), 200) if len(paths) < 6 else counted(len(paths), "file")
        notes.append(f"{what} {which}")
    return notes


def _folders_above(root: Path, name: str) -> list[Path]:
    """Return the folders between a file and the root, the deepest first."""
    return [root / folder for folder in Path(name).parents[:-1]]


def _digest_at(root: Path, name: str) -> str | None:
    """Return None if the place is free. A link or a folder that is in the way counts as an edit."""
    path = root / name
    if ".." in path.parts[len(root.parts) :] or not path.is_relative_to(root):
        return _IN_THE_WAY  # Only an edited index can hold such a name.
    if any(folder.is_symlink() or folder.is_file() for folder in _folders_above(root, name)):
        return _IN_THE_WAY
    if path.is_symlink() or path.is_dir():
        return _IN_THE_WAY
    with suppress(FileNotFoundError), open(path, "rb") as file:
        return file_digest(file, "sha256").hexdigest()
    return None
