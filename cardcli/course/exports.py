"""Whose each file in an export is: by Moodle's names, by Canvas's, or by plain folders."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from cardcli.course.archives import Files, Member, archive_stem, is_named_in
from cardcli.entries import clutter
from cardcli.entries.folders import CONFIGS
from cardcli.system import terminal
from cardcli.wording import brief, numbered

# The path follows a `/`; or in a flat export, a `_`. A group may have no id.
_MOODLE = re.compile(r"(?P<name>[^/]*?)(_(?P<id>\d+))?_assignsubmission_[a-z]+(_?/|_)(?P<path>.+)")
_CANVAS = re.compile(
    r"(?P<name>[^/]+?)(?P<late>_(?i:late))?_(?P<id>\d+)_"
    r"((?P<file>\d+)_(?P<path>[^/]+)|(?P<answer>(text|link)\.html))"
)
_ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?(?P<name>anon_(LATE_)?[^\W_]+)_(?P<file>\d+)_(?P<path>[^/]+)"
)
_AGAIN = re.compile(r"-\d+(?=\.[^.]+$)")  # Canvas makes a second `bot.py` into `bot-1.py`
_CODE = (".py", ".yaml", ".yml")


class _Label(NamedTuple):
    """A _Label holds what Moodle or Canvas has written into the name of one file."""

    name: str  # the student's
    id: str
    is_late: bool
    path: str  # the file's, within the hand-in
    file_id: str  # Only Canvas gives one. A later file has a higher one.


def _label_of(member: Member) -> _Label | None:
    """Return None if neither system has named this file."""
    text = member.name
    found = _MOODLE.fullmatch(text) or _ANONYMOUS.fullmatch(text) or _CANVAS.fullmatch(text)
    if not found:
        return None
    parts = found.groupdict(default="")
    return _Label(
        name=parts["name"],
        id=parts.get("id", ""),
        is_late=bool(parts.get("late")) or "_LATE_" in parts["name"],
        path=parts["path"] or parts["answer"],
        file_id=parts.get("file", ""),
    )


@dataclass
class Student:
    """A Student holds one student's part of an export."""

    key: str  # the same in a later export
    name: str
    id: str = ""
    is_late: bool = False
    members: list[Member] = field(default_factory=list)  # named by their paths in the hand-in
    file_ids: dict[str, int] = field(default_factory=dict)  # Canvas's, by path


class _Students:
    """This gives each file of an export to its student."""

    def __init__(self) -> None:
        self.by_key: dict[str, Student] = {}
        self._by_top: dict[str, Student] = {}  # by the name of a plain folder or file

    def add_labelled(self, member: Member, label: _Label) -> None:
        """Add a file that Moodle or Canvas has named."""
        name = label.name.replace("anon_LATE_", "anon_").strip()
        key = label.id or name
        student = self.by_key.setdefault(key, Student(key, name, label.id))
        student.is_late |= label.is_late
        path = label.path
        if label.file_id:
            if path in student.file_ids:  # Number it, so that `own_names` keeps the later one.
                path = re.sub(r"(?=\.[^.]+$)", f"-{label.file_id}", path, count=1)
            student.file_ids[path] = int(label.file_id[:30])
        student.members.append(member._replace(name=path))

    def add_plain(self, member: Member) -> None:
        """Add a file that is in a student's folder, or is a student's archive or strategy."""
        top, _, inner = member.name.partition("/")
        is_hand_in = inner or archive_stem(top) or top.endswith(".py")
        if not top or top.startswith(".") or not is_hand_in:
            terminal.warn(f"{brief(member.name)} is nobody's hand-in, so it is left out")
            return
        if top not in self._by_top:
            name = top
            if not inner:
                name = archive_stem(top) or top.removesuffix(".py")
            key = numbered(name, self.by_key)
            self.by_key[key] = self._by_top[top] = Student(key, key)
        self._by_top[top].members.append(member._replace(name=inner or top))


def students_of(members: Iterable[Member]) -> list[Student]:
    """Share out the files of an export among its students."""
    kept = []
    for member in members:
        if not clutter.is_not_unpacked(member.name):
            kept.append(member._replace(name=member.name.removeprefix("./")))
    kept = sorted(_unwrapped(kept), key=lambda member: member.name)
    trusts_labels = not _only_look_like_canvas(kept)
    students = _Students()
    for member in kept:
        label = _label_of(member)
        if label and trusts_labels:
            students.add_labelled(member, label)
        else:
            students.add_plain(member)
    return list(students.by_key.values())


def _only_look_like_canvas(members: list[Member]) -> bool:
    """Say whether one id has two names, as in `ada_2026_12_01.zip` and `bob_2026_12_01.zip`."""
    names: dict[str, str] = {}  # by id
    for member in members:
        label = _label_of(member)
        if label and label.id and not _MOODLE.fullmatch(member.name):
            first_name = names.setdefault(label.id, label.name)
            if label.name != first_name:
                return True
    return False


def _tops(members: list[Member]) -> set[str]:
    """Return the names of the folders and files at the top."""
    return {member.name.partition("/")[0] for member in members}


def _unwrapped(members: list[Member]) -> list[Member]:
    """Take off a folder that is round the whole class. A class of one student keeps its folder."""
    if len(_tops(members)) != 1 or _label_of(members[0]):
        return members
    inner = [member._replace(name=member.name.partition("/")[2]) for member in members]
    if _is_a_class(inner):
        return inner
    return members


def _is_a_class(members: list[Member]) -> bool:
    """Say whether these are the hand-ins of a class, and not the files of one bot."""
    if any(_label_of(member) for member in members):
        return True
    tops = _tops(members)
    if len(tops) == 1 or tops & {"bot.py", *CONFIGS}:
        return False
    # A class has a folder or an archive for each student.
    return any("/" in member.name or archive_stem(member.name) for member in members)


def own_names(files: Files, file_ids: dict[str, int]) -> dict[str, str]:
    """Return the new path of each file that must change to undo Canvas's renaming.

    Of several copies of a file, the latest gets the name, and the others end in `.older`.
    """
    copies = defaultdict(list)
    latest_first = sorted(files.keys() & file_ids.keys(), key=file_ids.__getitem__, reverse=True)
    for path in latest_first:
        copies[_name_as_handed_in(path, files)].append(path)
    renamed = {}
    for name, paths in copies.items():
        is_code = name.endswith(_CODE) or archive_stem(name)
        if len(paths) > 1 and name not in paths and not is_code:
            continue  # They are a series, such as `layer-1.npy` and `layer-2.npy`.
        latest, *older = paths
        for path in older:
            renamed[path] = f"{path}.older"
        if latest != name:
            renamed[latest] = name
    return renamed


def _name_as_handed_in(path: str, files: Files) -> str:
    """Return the path without Canvas's number, unless the student's code needs that number."""
    number = _AGAIN.search(path)
    if not number:
        return path
    start = ""
    if not path.endswith(_CODE):  # Code that wants `layer-1.txt` may write `layer-{n}.txt`.
        start = path[: number.start() + 1]
    if is_named_in(path, files, start):
        return path
    return _AGAIN.sub("", path)
