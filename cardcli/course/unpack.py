"""`unpack`: bringing a folder of hand-ins up to date with an export, and losing no edit."""

import errno
import os
import zipfile
from collections import defaultdict
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import IO, NamedTuple

from cardcli.course.archives import File, Files, HandIn, reading, zip_members
from cardcli.course.exports import Student, own_names, students_of
from cardcli.course.index import IN_THE_WAY, Index, Known, digest_at, remove_empty_folders
from cardcli.course.student_folders import assign_folders, folder_name, name_the_absent
from cardcli.entries.folders import NOT_UNPACKED, python_files
from cardcli.entries.patterns import MOST_HAND_INS
from cardcli.entries.spec import why_no_bot
from cardcli.errors import BadInput, RunFailed
from cardcli.system import terminal, writing
from cardcli.system.progress import progress
from cardcli.wording import brief, counted, listed, numbered, printable

# These come from one file's name, and not from the disk. Windows gives ENOENT for a long path.
_BAD_NAME = (errno.ENAMETOOLONG, errno.EILSEQ, errno.EINVAL, errno.ENOENT)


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
    try:
        return _Class(folder).update_all(students, as_samples)
    except OSError as error:
        raise RunFailed(
            f"{folder} cannot be written: {error.strerror}; fix that, and unpack again"
        ) from None


class _Change(NamedTuple):
    """A _Change says what was done to one file, in the words of the row's note."""

    what: str
    path: str


class _Class:
    """A _Class is the folder of hand-ins."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.index = Index(folder)
        self.without_bot: list[str] = []

    def update_all(self, students: list[Student], as_samples: bool) -> list[Unpacked]:
        self.index.begin()
        self._remove_samples({(student.key, folder_name(student)) for student in students})
        assign_folders(self.index, students)
        for student in students:
            self.index.students[student.key].sample |= as_samples
        self.index.save()
        rows = []
        with progress(len(students), len(students) > 20) as advance:
            for student in students:
                rows.append(self._update(student))
                advance(1)
        self.index.finish()
        name_the_absent(self.index, students)
        for complaint in self.without_bot:
            terminal.warn(complaint)
        return sorted(rows)

    def _remove_samples(self, present: set[tuple[str, str]]) -> None:
        """Remove the samples that are not `present`, which is by key and folder."""
        for key, known in sorted(self.index.students.items()):
            if known.sample and (key, known.folder) not in present:
                self._write(key, {})
                with suppress(OSError):  # It holds an edit.
                    (self.folder / known.folder).rmdir()
                    terminal.say(f"Removed the sample {known.folder}.")
                del self.index.students[key]

    def _update(self, student: Student) -> Unpacked:
        """Bring one student's folder up to date, and return its row."""
        known = self.index.students[student.key]
        root = self.folder / known.folder
        is_new = not known.files and not root.exists()
        hand_in = HandIn()
        try:
            files = hand_in.read(student.members)
            renamed = own_names(files, student.file_ids)
            files = hand_in.opened({renamed.get(path, path): files[path] for path in files})
        except BadInput as error:
            return self._refuse(student, printable(str(error)))
        try:
            changes = self._write(student.key, files)
        except OSError as error:
            if error.errno not in _BAD_NAME:
                raise
            self._write(student.key, {})  # A part of a hand-in must not be graded.
            for name in files:
                remove_empty_folders(root, name)
            return self._refuse(student, f"this disk cannot hold a name in it ({error.strerror})")

        notes = []
        if student.is_late:
            notes.append("late")
        notes += student.notes + hand_in.notes
        notes += [f"{brief(old)} is now {brief(new)}" for old, new in list(renamed.items())[:3]]
        if is_new:
            status = "new"
        elif changes:
            status = "updated"
            notes += _in_words(changes)
        else:
            status = "unchanged"
        lack = why_no_bot(root)
        if lack:
            notes.append(f"it {lack}")
            self.without_bot.append(f"{known.folder} {lack}")
        return Unpacked(
            known.folder, student.id or None, len(files), status, "; ".join(notes) or None
        )

    def _refuse(self, student: Student, reason: str) -> Unpacked:
        """Return the student's row. With no earlier hand-in, the reason is left in the folder."""
        known = self.index.students[student.key]
        terminal.warn(f"{known.folder} is refused: {reason}")
        has_earlier = known.files.keys() - {NOT_UNPACKED}
        if has_earlier and (self.folder / known.folder).exists():
            reason += "; the earlier hand-in stays"
        else:  # With a folder, the student gets a row in the grades and a page.
            self._write(student.key, {NOT_UNPACKED: File(f"{reason}\n".encode())})
        return Unpacked(known.folder, student.id or None, 0, "refused", reason)

    def _write(self, key: str, files: Files) -> list[_Change]:
        """Make a student's folder hold these files, and note each in the index once it is done."""
        known = self.index.students[key]
        root = self.folder / known.folder
        if not root.exists():
            known.files.clear()
        changes: list[_Change | None] = []
        if not known.files:
            changes += _unknown_code(root, files)
        digests = {name: sha256(file.data).hexdigest() for name, file in files.items()}
        if digests != known.files:
            self.index.announce(key, digests)
        root.mkdir(exist_ok=True)
        for name in sorted(known.files.keys() - files.keys()):
            changes.append(_remove(root, name, known))
        for name, digest in sorted(digests.items()):
            if digest != known.files.get(name) and digest != digest_at(root, name):
                changes.append(_put(root, name, files[name], known.files.get(name)))
            known.files[name] = digest
            # This is done on every run, since the last one may have stopped just before it.
            if files[name].is_program and digest == digest_at(root, name):
                _make_runnable(root / name)
        return [change for change in changes if change]


def _unknown_code(root: Path, files: Files) -> list[_Change]:
    """Name the code that a folder held before the index knew it. It may be an old hand-in."""
    names = [path.relative_to(root).as_posix() for path in python_files(root)]
    return [_Change("kept the unknown", name) for name in names if name not in files]


def _remove(root: Path, name: str, known: Known) -> _Change | None:
    """Remove a file that is no longer handed in, unless it has been edited."""
    on_disk = digest_at(root, name)
    old_digest = known.files.pop(name)
    if on_disk == old_digest:
        (root / name).unlink()
        remove_empty_folders(root, name)
        return _Change("removed", name)
    if on_disk:
        return _Change("kept your edit of", name)
    return None


def _put(root: Path, name: str, file: File, old_digest: str | None) -> _Change:
    """Write a new or changed file. If the old one has been edited, the new one goes beside it."""
    on_disk = digest_at(root, name)
    if on_disk is None:
        _save(root / name, file)
        return _Change("added", name)
    if on_disk == old_digest:
        _save(root / name, file)
        return _Change("changed", name)
    folder = Path(name).parent
    if on_disk == IN_THE_WAY:
        folder = Path()
    beside = folder / f"{Path(name).name}.new"
    if digest_at(root, str(beside)) != sha256(file.data).hexdigest():
        beside = folder / numbered(beside.name, os.listdir(root / folder))
        _save(root / beside, file)
    if file.is_program:
        _make_runnable(root / beside)
    if old_digest:
        terminal.warn(f"{root / name} has your edits, so the student's new file is {root / beside}")
        return _Change("kept your edit, beside", beside.as_posix())
    terminal.warn(
        f"unpack has no record of {root / name}, so the student's new file is {root / beside}; "
        "unless the old file is your edit, put the new one in its place"
    )
    return _Change("kept an unknown file, beside", beside.as_posix())


def _save(path: Path, file: File) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    writing.replace_file(path, [file.data])


def _make_runnable(path: Path) -> None:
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
