"""Whose each file in an export is: by Moodle's names, by Canvas's, or by plain folders."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from cardcli.course.archives import Files, Member, archive_stem, is_clutter, is_named_in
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


@dataclass
class Student:
    """One student's part of an export."""

    key: str  # the same in a later export
    name: str
    id: str = ""
    is_late: bool = False
    members: list[Member] = field(default_factory=list)
    file_ids: dict[str, int] = field(default_factory=dict)  # Canvas's, by path; later is higher


def students_of(members: Iterable[Member]) -> list[Student]:
    students: dict[str, Student] = {}
    plain: dict[str, str] = {}  # from the name of a folder or file to its student's key
    kept = [
        each._replace(name=each.name.removeprefix("./"))
        for each in members
        if not is_clutter(each.name)
    ]
    kept = sorted(_unwrapped(kept), key=lambda each: each.name)
    is_plain = _only_look_like_canvas(kept)
    for member in kept:
        top, _, inner = member.name.partition("/")
        if not is_plain and (parts := _parts(member.name)):
            name = parts["name"].replace("anon_LATE_", "anon_").strip()
            key = parts.get("id") or name
            student = students.setdefault(key, Student(key, name, parts.get("id", "")))
            student.is_late |= "late" in parts or "_LATE_" in parts["name"]
            path = parts.get("path") or parts["answer"]
            if "file" in parts:
                if path in student.file_ids:  # so that `own_names` keeps the later one
                    path = re.sub(r"(?=\.[^.]+$)", f"-{parts['file']}", path, count=1)
                student.file_ids[path] = int(parts["file"][:30])
        elif top[:1] in ("", ".") or not (inner or archive_stem(top) or top.endswith(".py")):
            terminal.warn(f"{brief(member.name)} is nobody's hand-in, so it is left out")
            continue
        else:
            name = top if inner else archive_stem(top) or top.removesuffix(".py")
            if top not in plain:
                plain[top] = numbered(name, students)
            student = students.setdefault(plain[top], Student(plain[top], plain[top]))
            path = inner or top
        student.members.append(member._replace(name=path))
    return list(students.values())


def _only_look_like_canvas(members: list[Member]) -> bool:
    """As `ada_2026_12_01.zip` beside `bob_2026_12_01.zip`. Canvas gives an id to one name."""
    names = (each.name for each in members if not _MOODLE.fullmatch(each.name))
    pairs = {(parts["id"], parts["name"]) for parts in map(_parts, names) if "id" in parts}
    return len(dict(pairs)) < len(pairs)


def _parts(name: str) -> dict[str, str]:
    found = _MOODLE.fullmatch(name) or _ANONYMOUS.fullmatch(name) or _CANVAS.fullmatch(name)
    return (
        {key: value for key, value in found.groupdict().items() if value is not None}
        if found
        else {}
    )


def _unwrapped(members: list[Member]) -> list[Member]:
    """Without a folder round the whole class. A class of one student keeps its folder."""
    if len({each.name.partition("/")[0] for each in members}) != 1 or _parts(members[0].name):
        return members
    inner = [each._replace(name=each.name.partition("/")[2]) for each in members]
    tops = {each.name.partition("/")[0] for each in inner}
    is_a_bot = tops & {"bot.py", "bot.yaml", "bot.yml"} or all(
        each.name in tops and not archive_stem(each.name) for each in inner
    )
    is_a_class = any(_parts(each.name) for each in inner) or (len(tops) > 1 and not is_a_bot)
    return inner if is_a_class else members


def own_names(files: Files, file_ids: dict[str, int]) -> dict[str, str]:
    """What undoes Canvas's renaming, by path. Of several copies, the latest gets the name."""
    copies = defaultdict(list)
    for path in sorted(files.keys() & file_ids.keys(), key=file_ids.__getitem__, reverse=True):
        # Code that wants `layer-1.txt` may write `layer-{n}.txt`.
        number = _AGAIN.search(path)
        start = path[: number.start() + 1] if number and not path.endswith(_CODE) else ""
        is_meant = number and is_named_in(path, files, start)
        copies[path if is_meant else _AGAIN.sub("", path)].append(path)
    renamed: dict[str, str] = {}
    for name, paths in copies.items():
        is_code = name.endswith(_CODE) or archive_stem(name)
        if len(paths) == 1 or name in paths or is_code:  # else a series, such as `layer-2.npy`
            renamed |= {path: f"{path}.older" for path in paths[1:]} | {paths[0]: name}
    return {old: new for old, new in renamed.items() if old != new}
