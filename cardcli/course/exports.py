"""Whose each file in an export is: by Moodle's, Canvas's or Blackboard's names, or by folder."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from cardcli.course.archives import Files, Member, archive_stem, is_named_in
from cardcli.entries import clutter
from cardcli.entries.folders import CONFIGS
from cardcli.system import terminal
from cardcli.wording import brief, numbered

# The path follows a `/`; or in a flat export, a `_`. A group may have no id.
_MOODLE = re.compile(
    r"(?P<name>[^/]*?)(_(?P<id>\d{1,30}))?_assignsubmission_[a-z]+(_?/|_)(?P<path>.+)"
)
_CANVAS_FILE = r"((?P<file>\d{1,30})_(?P<path>[^/]+)|(?P<answer>(text|link)\.html))"
_CANVAS = re.compile(r"(?P<name>[^/]+?)(?P<late>_(?i:late))?_(?P<id>\d{1,30})_" + _CANVAS_FILE)
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon_(LATE_)?[^\W_]+)_" + _CANVAS_FILE)
# The name is the task's title and a user's name. The word `attempt` is in the course's language.
_BLACKBOARD = re.compile(
    r"(?P<name>[^/]+?_[^/_]+)_[^\W\d_]+_(?P<attempt>\d{4}(-\d\d){5})(_(?P<path>[^/]+)|\.txt)"
)
_RECEIPT = "blackboard.txt"  # Blackboard's own file, with the student's comments
_DATE = re.compile(r"(19|20)\d\d_\d\d?")
# Canvas makes a second `bot.py` into `bot-1.py`, and after `bot-7.py` it writes a UUID.
_AGAIN = re.compile(
    r"(?<=.)-((?P<uuid>[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})|\d+)"
    r"(?=(\.[A-Za-z][A-Za-z0-9]*)*(\.[^.]*)?$)"
)
_CODE = (".py", ".yaml", ".yml")


class _Label(NamedTuple):
    """A _Label holds what a learning system has written into the name of one file."""

    name: str  # the student's
    id: str
    is_late: bool
    path: str  # the file's, within the hand-in
    file_id: str  # Only Canvas gives one. A later file has a higher one.
    attempt: str  # Only Blackboard gives its time.


def _label_of(text: str) -> _Label | None:
    """Return None if no system has named this file."""
    for pattern in _MOODLE, _BLACKBOARD, _ANONYMOUS, _CANVAS:
        found = pattern.fullmatch(text)
        if found:
            parts = found.groupdict(default="")
            return _Label(
                name=parts["name"].replace("anon_LATE_", "anon_").strip(),
                id=parts.get("id", ""),
                is_late=bool(parts.get("late")) or "_LATE_" in parts["name"],
                path=parts["path"] or parts.get("answer") or _RECEIPT,
                file_id=parts.get("file", ""),
                attempt=parts.get("attempt", ""),
            )
    return None


def _as_group(label: _Label) -> _Label | None:
    """Return the other reading of a name from Canvas, in which its id ends a group's name.

    `team_1_482_900_bot.py` may be from user 482 of `team_1`, or be `900_bot.py` from user 1.
    """
    if not label.id or not label.file_id or label.is_late:
        return None
    if _DATE.fullmatch(f"{label.id}_{label.file_id}"):
        return None
    rest = re.fullmatch(_CANVAS_FILE, label.path)
    if not rest:
        return None
    return label._replace(
        name=f"{label.name}_{label.id}",
        id=label.file_id,
        path=rest["path"] or rest["answer"],
        file_id=rest["file"] or "",
    )


def _with_groups(labels: dict[str, _Label]) -> dict[str, _Label]:
    """Choose between the two readings of names from Canvas, by what the whole export shows."""
    others = {text: _as_group(label) for text, label in labels.items()}
    sure = [label for text, label in labels.items() if not others[text]]
    owners = {(label.name, label.id) for label in sure}
    file_ids = [int(label.file_id) for label in sure if label.file_id]
    near = range(min(file_ids, default=0) // 2, max(file_ids, default=0) * 2)
    with_id = defaultdict(list)
    for label in labels.values():
        with_id[label.id].append(label)

    def is_group(label: _Label, group: _Label) -> bool | None:
        if (group.name, group.id) in owners:
            return True
        own = [each for each in with_id[label.id] if each.name == label.name]
        if len(own) > 1:  # Each file of a user has an id of its own.
            return len({each.file_id for each in own}) == 1
        if len(with_id[label.id]) > 1:  # No two users have one id.
            return True
        if group.file_id and (int(label.file_id) in near) != (int(group.file_id) in near):
            return int(group.file_id) in near  # The files were made at about the same time.
        if group.file_id and int(group.file_id) < int(group.id):
            return False  # A school has more files than users.
        is_group_number = len(label.id) <= 2 and len(group.id) > 2
        if is_group_number and int(label.file_id) not in near:
            return True
        return None

    chosen = dict(labels)
    for text, group in others.items():
        if not group:
            continue
        label = labels[text]
        answer = is_group(label, group)
        if answer:
            chosen[text] = group
        elif answer is None:
            terminal.warn(
                f"it is not known whether {brief(text, 99)} is from user {label.id} or from a "
                f"group with user {group.id}; it is taken for the first, so check that id"
            )
    return chosen


def _only_look_like_canvas(labels: dict[str, _Label]) -> bool:
    """Say whether one id has two names, as in `ada_2026_12_01.zip` and `bob_2026_12_01.zip`."""
    owners = {(each.id, each.name) for each in labels.values() if each.id and each.file_id}
    return len(owners) > len(dict(owners))


@dataclass
class Student:
    """A Student holds one student's part of an export."""

    key: str  # the same in a later export
    name: str
    id: str = ""
    is_late: bool = False
    members: list[Member] = field(default_factory=list)  # named by their paths in the hand-in
    file_ids: dict[str, int] = field(default_factory=dict)  # Canvas's, by path
    notes: list[str] = field(default_factory=list)
    first_file: str = ""  # its name in the export, if a system has named it

    def add(self, member: Member, label: _Label) -> None:
        """Add a file that a system has named. Canvas's latest files must come first."""
        self.is_late |= label.is_late
        self.first_file = self.first_file or member.name
        path = label.path
        if path in self.file_ids:
            path = numbered(f"{path}.older", {each.name for each in self.members})
            self.notes.append(f"an earlier {brief(label.path)} is now {brief(path)}")
        elif label.file_id:
            self.file_ids[path] = int(label.file_id)
        self.members.append(member._replace(name=path))


def students_of(members: Iterable[Member]) -> list[Student]:
    """Share out the files of an export among its students."""
    kept = []
    for member in members:
        if not clutter.is_not_unpacked(member.name):
            kept.append(member._replace(name=member.name.removeprefix("./")))
    kept = sorted(_unwrapped(kept), key=lambda member: member.name)
    labels = _labels(kept)
    students = _labelled([member for member in kept if member.name in labels], labels)
    _add_plain([member for member in kept if member.name not in labels], students)
    return list(students.values())


def _labels(members: list[Member]) -> dict[str, _Label]:
    """Return the labels by the names of their files."""
    labels = {}
    for member in members:
        label = _label_of(member.name)
        if label:
            labels[member.name] = label
    labels = _with_groups(labels)
    if _only_look_like_canvas(labels):
        return {text: label for text, label in labels.items() if not label.file_id}
    return labels


def _labelled(members: list[Member], labels: dict[str, _Label]) -> dict[str, Student]:
    """Return the students that a system has named, by key."""
    by_owner = defaultdict(list)
    for member in members:
        label = labels[member.name]
        by_owner[label.name, label.id].append((member, label))
    names_of_id = Counter(id for _, id in by_owner)
    titled = [label.name for label in labels.values() if label.attempt]
    start = os.path.commonprefix(titled)  # noqa: RUF071
    title = start[: start.rfind("_") + 1]
    students = {}
    for (name, id), files in by_owner.items():
        student = Student(id or name, name, id)
        if id and names_of_id[id] > 1:
            student.key = f"{name}_{id}"
            terminal.warn(f"{brief(name)} shares the id {id} with another hand-in; check both")
        attempts = {label.attempt for _, label in files}
        if any(attempts):
            student.name = name.removeprefix(title)
        if len(attempts) > 1:
            student.notes.append(f"the last of {len(attempts)} attempts")
        files.sort(key=lambda pair: -int(pair[1].file_id or 0))
        for member, label in files:
            if label.attempt == max(attempts):
                student.add(member, label)
        students[student.key] = student
    return students


def _add_plain(members: list[Member], students: dict[str, Student]) -> None:
    """Add a student for each folder, archive or strategy at the top."""
    by_top: dict[str, Student] = {}
    for member in members:
        top, _, inner = member.name.partition("/")
        is_hand_in = inner or archive_stem(top) or top.endswith(".py")
        if not top or top.startswith(".") or not is_hand_in:
            terminal.warn(f"{brief(member.name)} is nobody's hand-in, so it is left out")
            continue
        if top not in by_top:
            name = top
            if not inner:
                name = archive_stem(top) or top.removesuffix(".py")
            key = numbered(name, students)
            students[key] = by_top[top] = Student(key, key)
        by_top[top].members.append(member._replace(name=inner or top))


def is_misread(folder: str, key: str, students: list[Student]) -> bool:
    """Say whether release 0.3 made this folder by misreading the names of one of these students.

    It took a number in a group's name or a title for an id, or each file for a student.
    """
    if folder.endswith(f"_{key}"):
        return any(student.first_file.startswith(f"{folder}_") for student in students)
    label = _label_of(key)
    if not label:
        return False
    group = _as_group(label) or label
    owners = {label.id or label.name, group.id}
    return any(student.first_file and student.key in owners for student in students)


def _tops(members: list[Member]) -> set[str]:
    """Return the names of the folders and files at the top."""
    return {member.name.partition("/")[0] for member in members}


def _unwrapped(members: list[Member]) -> list[Member]:
    """Take off a folder that is round the whole class. A class of one student keeps its folder."""
    if len(_tops(members)) != 1 or _label_of(members[0].name):
        return members
    inner = [member._replace(name=member.name.partition("/")[2]) for member in members]
    if _is_a_class(inner):
        return inner
    return members


def _is_a_class(members: list[Member]) -> bool:
    """Say whether these are the hand-ins of a class, and not the files of one bot."""
    if any(_label_of(member.name) for member in members):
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
        is_repeat = name in paths or any(_has_uuid(path) for path in paths)
        if name in files and name not in paths:
            continue  # That name is another file's.
        if len(paths) > 1 and not is_repeat and not is_code:
            continue  # They are a series, such as `layer-1.npy` and `layer-2.npy`.
        latest, *older = paths
        for path in older:
            renamed[path] = numbered(f"{path}.older", files)
        if latest != name:
            renamed[latest] = name
    return renamed


def _has_uuid(path: str) -> bool:
    number = _AGAIN.search(path)
    return bool(number and number["uuid"])


def _name_as_handed_in(path: str, files: Files) -> str:
    """Return the path without Canvas's number, unless the student's code needs that number."""
    number = _AGAIN.search(path)
    if not number:
        return path
    stem, suffix = path[: number.start()], path[number.end() :]
    start = ""
    if not path.endswith(_CODE) and not number["uuid"]:
        start = f"{stem}-"  # Code that wants `layer-1.txt` may write `layer-{n}.txt`.
    if is_named_in(path, files, start):
        return path
    if stem == suffix:  # Canvas makes a second `.env` into `.env-1.env`.
        return stem
    return stem + suffix
