"""Giving each student of an export one folder, the same from one export to the next."""

import os
import re
from collections import defaultdict

from cardcli.course.exports import Student, is_misread
from cardcli.course.index import Index, Known
from cardcli.system import terminal
from cardcli.system.player_files import file_name
from cardcli.wording import numbered, printable

_SET_ASIDE = ".set-aside"  # A pattern's stars never match a hidden folder.


def folder_name(student: Student) -> str:
    """Return `NAME_ID`. A long name is cut, but never the id at its end."""
    name = student.name
    id = f"_{student.id}"
    if not student.id:
        name, id = _name_and_id(name)
    return file_name(file_name(printable(name))[:100]) + id


def _name_and_id(folder: str) -> tuple[str, str]:
    """Split `Ann_41` into `Ann` and `_41`."""
    name = re.sub(r"_[0-9]{1,30}$", "", folder)
    return name, folder.removeprefix(name)


def assign_folders(index: Index, students: list[Student]) -> None:
    """See that the index has each student, with the folder that they have had, if there is one."""
    present = {student.key for student in students}
    in_export = {folder_name(student) for student in students}
    absent = {}  # keys by folder
    for key, old in list(index.students.items()):
        if key in present:
            continue
        if old.folder not in in_export and is_misread(old.folder, key, students):
            _set_aside(index, old.folder)
            del index.students[key]
        else:
            absent[old.folder.casefold()] = key
    taken = {known.folder.casefold() for known in index.students.values()}
    unlisted = [name for name in _folders(index) if name.casefold() not in taken]
    taken |= {path.name.casefold() for path in index.folder.iterdir() if not path.is_dir()}
    for student in students:
        wanted = folder_name(student)
        if student.key not in index.students and wanted.casefold() in absent:
            index.students[student.key] = index.students.pop(absent.pop(wanted.casefold()))
        known = index.students.get(student.key)
        if known and student.id and known.folder == file_name(wanted) != wanted:
            _give_id_back(index, known, wanted)
        if not known or not (index.folder / known.folder).exists():
            known = known or Known("")
            known.folder = _renamed(student, known, unlisted) or known.folder
            if not known.folder:
                free = numbered(wanted.casefold(), taken)  # Some disks ignore case.
                known.folder = wanted + free.removeprefix(wanted.casefold())
            taken.add(known.folder.casefold())
            index.students[student.key] = known
        if student.id and _words(known.folder) != _words(wanted):
            terminal.warn(
                f"{known.folder} is {wanted} in this export; if that is a new name of the same "
                "student, you may rename the folder, and unpack will follow"
            )


def _folders(index: Index) -> list[str]:
    names = sorted(name for name in os.listdir(index.folder) if not name.startswith("."))
    return [name for name in names if os.path.isdir(index.folder / name)]


def _words(folder: str) -> set[str]:
    name, _ = _name_and_id(folder)
    return set(re.findall(r"[^\W_]+", name.casefold()))


def _renamed(student: Student, known: Known, unlisted: list[str]) -> str:
    """Return the student's folder if it is there under a name that the index lacks."""
    same_id = [name for name in unlisted if student.id and name.endswith(f"_{student.id}")]
    if len(same_id) != 1:
        return ""
    if known.files or _words(same_id[0]) & _words(student.name):
        return same_id[0]
    return ""


def _give_id_back(index: Index, known: Known, wanted: str) -> None:
    """Release 0.3 cut a long name, with its id, in a second run, and so made a second folder."""
    if (index.folder / known.folder).exists():
        _set_aside(index, wanted)
        (index.folder / known.folder).rename(index.folder / wanted)
    known.folder = wanted


def _set_aside(index: Index, name: str) -> None:
    """Move a folder that an earlier release made by mistake. It may hold edits, so it is kept."""
    if (index.folder / name).exists():
        aside = index.folder / _SET_ASIDE
        aside.mkdir(exist_ok=True)
        place = aside / numbered(name, os.listdir(aside))
        (index.folder / name).rename(place)
        terminal.warn(f"an earlier cardcli made {name} by mistake, so it has been moved to {place}")


def name_the_absent(index: Index, students: list[Student]) -> None:
    """Name each folder that this export lacks, and any student who may be the same person."""
    by_sign = defaultdict(list)
    present = set()
    for student in students:
        known = index.students[student.key]
        present.add(known.folder.casefold())
        for sign in _signs(known):
            by_sign[sign].append(known.folder)
    listed = {known.folder: known for known in index.students.values()}
    for name in _folders(index):
        if name.casefold() in present:
            continue
        if name in listed:
            terminal.say(f"{name} is not in this export, and stays as it is.")
        for sign in _signs(listed.get(name, Known(name))):
            if len(by_sign[sign]) == 1:
                terminal.warn(
                    f"{name} and {by_sign[sign][0]} have the same {sign[0]}; if they are one "
                    f"student or group, remove {name}, or both are graded"
                )
                break


def _signs(known: Known) -> list[tuple[str, str]]:
    """Return what two folders of one student may have in common."""
    name, id = _name_and_id(known.folder)
    signs = {"id": id, "name": name.casefold(), "files": "".join(sorted(known.files.values()))}
    return [(kind, value) for kind, value in signs.items() if value]
