"""`unpack`: bringing a folder of hand-ins up to date with an export, and losing no edit."""

import json
import os
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from hashlib import file_digest, sha256
from pathlib import Path
from typing import IO, Any, NamedTuple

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


class Unpacked(NamedTuple):
    """A row of `unpack`."""

    player: str
    id: str | None
    files: int
    status: str  # new, updated, unchanged or refused
    note: str | None


def unpack(export: IO[bytes], name: str, folder: Path, as_samples: bool = False) -> list[Unpacked]:
    """Samples make way for the first real export, unless they have been edited."""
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
                hand_ins.index[student.key]["sample"] = (
                    as_samples or hand_ins.index[student.key]["sample"]
                )
                advance(1)
    except OSError as error:
        raise RunFailed(
            f"{folder} cannot be written: {error.strerror}; mend that, and unpack again"
        ) from None
    finally:
        with suppress(RunFailed):  # without it, the next run takes more files for edited
            hand_ins.save_index()
    return sorted(rows)


class _Class:
    """The folder of hand-ins. Its index has the digest of each file as the last export gave it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.index = self._read_index()
        self.taken = {each["folder"].casefold() for each in self.index.values()}

    def _read_index(self) -> dict[str, dict[str, Any]]:
        if not (path := self.folder / INDEX).exists():
            return {}
        with open_text(path) as file:
            stored = json_object(file.read()) or {}
        with suppress(KeyError, TypeError, AttributeError, ValueError):
            if _FORMAT.items() <= stored.items():
                return {
                    key: {
                        "folder": file_name(each["folder"]),
                        "files": dict(each["files"]),
                        "sample": bool(each["sample"]),
                    }
                    for key, each in stored["students"].items()
                }
        raise BadInput(
            f"{path} is damaged, or from a newer cardcli; delete it, and no file is replaced"
        )

    def save_index(self) -> None:
        writing.save(self.folder / INDEX, json.dumps(_FORMAT | {"students": self.index}).encode())

    def note_absent(self, present: set[str]) -> None:
        for key in sorted(self.index.keys() - present):
            known = self.index[key]
            root = self.folder / known["folder"]
            if not known["sample"]:
                terminal.say(f"{known['folder']} is not in this export, and stays as it is.")
                continue
            list(_changes(root, known["files"], {}))
            with suppress(OSError):
                root.rmdir()
                terminal.say(f"Removed the sample {known['folder']}.")
            del self.index[key]

    def update(self, student: Student) -> Unpacked:
        is_new = student.key not in self.index
        if is_new:
            name = file_name(printable(student.name))[:100] or "_"
            ending = f"_{student.id}" if student.id else ""
            twin = numbered((name + ending).casefold(), self.taken).removeprefix(
                (name + ending).casefold()
            )
            self.taken.add((name + ending + twin).casefold())
            self.index[student.key] = {"folder": name + ending + twin, "files": {}, "sample": False}
        known = self.index[student.key]
        root = self.folder / known["folder"]
        row = Unpacked(known["folder"], student.id or None, 0, "refused", None)
        hand_in = HandIn()
        try:
            files = hand_in.read(student.members)
            renamed = own_names(files, student.file_ids)
            files = hand_in.opened({renamed.get(path, path): files[path] for path in files})
        except BadInput as error:
            reason = printable(str(error))
            terminal.warn(f"{row.player} is refused: {reason}")
            if known["files"].keys() - {NOT_UNPACKED}:
                return row._replace(note=f"{reason}; the earlier hand-in stays")
            files = {NOT_UNPACKED: File(f"{reason}\n".encode())}  # so that it gets a row and a page
            list(self._write(root, known, files))
            return row._replace(note=reason)
        is_new = is_new and not root.exists()
        changes = list(self._write(root, known, files))
        notes = [*(["late"] if student.is_late else []), *hand_in.notes]
        notes += [f"{brief(old)} is now {brief(new)}" for old, new in list(renamed.items())[:3]]
        for what in dict.fromkeys(what for what, _ in ([] if is_new else changes)):
            paths = [path for kind, path in changes if kind == what]
            which = brief(listed(paths), 200) if len(paths) < 6 else counted(len(paths), "file")
            notes.append(f"{what} {which}")
        status = "new" if is_new else "updated" if changes else "unchanged"
        return row._replace(files=len(files), status=status, note="; ".join(notes) or None)

    def _write(self, root: Path, known: dict[str, Any], files: Files) -> Iterator[tuple[str, str]]:
        if not root.exists():
            known["files"].clear()
            root.mkdir()
        return _changes(root, known["files"], files)


def _changes(root: Path, old: dict[str, str], files: Files) -> Iterator[tuple[str, str]]:
    """Makes each change, notes it in `old`, and yields what it was, with the path."""
    for name in sorted(old.keys() - files.keys()):
        if (on_disk := _digest_at(root, name)) == old.pop(name):
            (root / name).unlink()
            for folder in Path(name).parents[:-1]:
                with suppress(OSError):
                    (root / folder).rmdir()
            yield "removed", name
        elif on_disk:
            yield "kept your edit of", name
    for name, file in sorted(files.items()):
        new = sha256(file.data).hexdigest()
        if new != old.get(name) and new != (on_disk := _digest_at(root, name)):
            is_edited = on_disk not in (None, old.get(name))
            target = _free_name(root, f"{Path(name).name}.new", name) if is_edited else name
            (root / target).parent.mkdir(parents=True, exist_ok=True)
            writing.replace_file(root / target, [file.data])
            if file.is_program:
                (root / target).chmod((root / target).stat().st_mode | 0o111)
            if is_edited:
                terminal.warn(
                    f"{root / name} has your edits, so the student's new file is {root / target}"
                )
            yield (
                ("kept your edit, beside", target)
                if is_edited
                else ("changed" if on_disk else "added", name)
            )
        old[name] = new


def _digest_at(root: Path, name: str) -> str | None:
    """None if the place is free. A link or a folder that is in the way counts as an edit."""
    path = root / name
    way = [root / folder for folder in Path(name).parents[:-1]]
    if ".." in path.parts[len(root.parts) :] or not path.is_relative_to(root):
        return "in the way"  # only an edited index can hold such a name
    if (
        any(each.is_symlink() or each.is_file() for each in way)
        or path.is_symlink()
        or path.is_dir()
    ):
        return "in the way"
    with suppress(FileNotFoundError), open(path, "rb") as file:
        return file_digest(file, "sha256").hexdigest()
    return None


def _free_name(root: Path, wanted: str, beside: str) -> str:
    folder = Path(beside).parent
    if _digest_at(root, beside) == "in the way":
        folder = Path()
    return (folder / numbered(wanted, os.listdir(root / folder))).as_posix()
