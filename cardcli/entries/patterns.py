"""The `players` of a match file: patterns made into entries, with nobody lost or mixed up."""

import glob
import os
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from cardcli import parse
from cardcli.engine.game import Game
from cardcli.entries import clutter
from cardcli.entries.entry import BROKEN, Entry
from cardcli.entries.folders import JOURNAL
from cardcli.entries.grid import combinations, labelled
from cardcli.entries.spec import names_a_folder, read_entry, split_params
from cardcli.errors import BadInput
from cardcli.settings.node import Node
from cardcli.system import terminal
from cardcli.system.text import relative_to
from cardcli.wording import brief

MOST_PLAYERS = 256
MOST_HAND_INS = 2000  # with `against`, where the games grow only in step with them
_INSTRUCTORS_OWN = ("*.yaml", "*.yml", "*.jsonl", "*.log", "*.csv", "*.deck", "README*")
_ARCHIVES = (".zip", ".tar", ".gz", ".tgz", ".7z", ".rar")


class _Variant(NamedTuple):
    """A _Variant is one of the players that a line with a pattern or a `grid` stands for."""

    node: Node
    path: str  # what the pattern found, if there is one
    label: str  # its values from the `grid`, if there is one


def read_entries(players: Node, key: str, game: Game, most: int) -> list[Entry]:
    """Return every entry of a list. One that cannot be read is there too, as a BROKEN entry."""
    entries: list[Entry] = []
    matched = set()  # the real paths of the bots that patterns found
    named = []  # the entries that were given by their own paths
    beside: list[tuple[Node, str]] = []  # what a pattern may have been meant to find
    for node in players.items(f"`{key}`"):
        try:
            variants = _variants(node, most)
        except BadInput as error:
            entries.append(_broken(node, error))
            continue
        if len(entries) + len(variants) > most:
            raise BadInput(f"there are over {most:,} players, the limit; split the league")
        found = list(dict.fromkeys(variant.path for variant in variants if variant.path))
        if found:
            beside += [(node, path) for path in _beside(node)]
        nicknames = _nicknames(found)
        for variant in variants:
            entry = _entry(variant, game, entries)
            entries.append(replace(entry, nickname=nicknames.get(variant.path, entry.nickname)))
            if entry.path and variant.path:
                matched.add(os.path.realpath(entry.path))
            elif entry.path:
                named.append(entry)
    if not entries:
        raise BadInput(f"`{key}` is empty; list some players, as in [{game.filler}, random]")
    _refuse_half_unpacked(entries)
    for entry in named:
        if os.path.realpath(entry.path) in matched:
            path = terminal.short_path(entry.path)
            terminal.warn(f"{entry.where}: a pattern matches {path} too, so it enters twice")
    _warn_of_passed_over(beside, entries)
    return entries


def _refuse_half_unpacked(entries: list[Entry]) -> None:
    places = [Path(entry.root or entry.path) for entry in entries]
    for folder in {above for place in places for above in place.parents if place.is_absolute()}:
        if os.path.exists(folder / JOURNAL):
            raise BadInput(
                f"unpack has not finished in {terminal.short_path(str(folder))}, so some code "
                "there may be old; run `cardcli unpack` again"
            )


def _variants(node: Node, most: int) -> list[_Variant]:
    variants = []
    for combination, label in combinations(node, most):
        found = _found(combination) or {"": combination}
        variants += [_Variant(each, path, label) for path, each in found.items()]
    return variants


def _entry(variant: _Variant, game: Game, earlier: list[Entry]) -> Entry:
    try:
        entry = read_entry(variant.node, game)
    except BadInput as error:
        entry = _broken(variant.node, error)
    entry = labelled(entry, variant.label)
    if entry.name and entry.name in [other.name for other in earlier]:
        problem = entry.problem or f"two players are called {entry.name}; rename one"
        return replace(entry, kind=BROKEN, name="", nickname=entry.name, problem=problem)
    return entry


def _broken(node: Node, error: BadInput) -> Entry:
    """Return a BROKEN entry with the name that it would have had, as far as that can be told."""
    entry = Entry(BROKEN, "entry", problem=str(error), where=node.where)
    with suppress(BadInput):
        name = _text_of(node, "name")
        if name:
            entry = replace(entry, name=parse.player_name(name))
        text = _text_of(node, "strategy")
        target, _, label = split_params(text)
        if not text or text.startswith("cmd:"):
            line = text.removeprefix("cmd:") or _text_of(node, "command") or _text_of(node, "cmd")
            words = line.split()[:2]  # The last of these is the script, or a lone program.
            if words:
                entry = replace(entry, stem=Path(words[-1]).stem)
            return entry
        path = os.path.abspath(relative_to(node.folder, target))
        if names_a_folder(target):
            return replace(entry, label=label, root=path, nickname=os.path.basename(path))
        if target.lower().endswith(".py"):
            return replace(entry, label=label, path=path, stem=Path(path).stem)
        return replace(entry, label=label, stem=brief(target))
    return entry


def _text_of(node: Node, key: str) -> str:
    """Return the text of one of an entry's keys, or nothing."""
    pairs = node.value if isinstance(node.value, dict) else {"strategy": node}
    for typed, inner in pairs.items():
        if parse.keyword(typed) == key and not inner.function:
            if isinstance(inner.value, str) and "\0" not in inner.value:
                return inner.value
            break
    return ""


def _found(node: Node) -> dict[str, Node]:
    """Return an entry for each path that a pattern finds, or none if the node has no pattern."""
    folder = node.folder
    text = _text_of(node, "strategy")
    pattern, _, label = split_params(text)
    is_plain = not _has_wildcard(pattern) or os.path.exists(relative_to(folder, pattern))
    if is_plain or text.startswith("cmd:"):
        return {}
    pattern = os.path.expanduser(pattern.replace("\\", "/"))
    paths = _glob(pattern, folder)
    if not paths:
        what = "folder" if pattern.endswith("/") else "file"
        raise BadInput(f"no {what} matches `{pattern}`; paths are relative to {folder.resolve()}")
    pairs = node.value if isinstance(node.value, dict) else {}
    rest = {key: each for key, each in pairs.items() if parse.keyword(key) != "strategy"}
    return {
        path: replace(node, value=rest | {"strategy": Node(path + label, node.where)})
        for path in paths
    }


def _has_wildcard(text: str) -> bool:
    return text != glob.escape(text)


def _glob(pattern: str, folder: Path) -> list[str]:
    """Return the files that match, sorted; or the folders, with `/`, if the pattern ends in one."""
    paths = [Path(each) for each in _matches(pattern, folder)]
    paths = [path for path in paths if not clutter.is_no_hand_in(path.name)]
    if pattern.endswith("/"):
        return sorted(f"{path.as_posix()}/" for path in paths)
    return sorted(path.as_posix() for path in paths if (folder / path).is_file())


def _matches(pattern: str, folder: Path) -> set[str]:
    """This is `glob`, whose own `**` would follow a link to `..` round and round."""
    found = re.fullmatch(r"(|.*?/)(?:\*\*/)*\*\*(/.*|)", pattern)
    if not found:
        return set(glob.glob(pattern, root_dir=folder))
    head, tail = found.groups()
    starts = glob.glob(head, root_dir=folder) if head else ["./"]
    paths = set()
    for start in starts:
        for inner in _folders_under(folder / start):
            paths |= _matches(glob.escape(start + inner) + (tail or "/*"), folder)
    return {path for path in paths if Path(path).parts}


def _folders_under(top: Path) -> Iterator[str]:
    """Yield the way to each folder once, from `.` on. A link counts only if it leads elsewhere."""
    entered = [Path(os.path.realpath(top))]  # Each is searched whole.
    for folder, inner_folders, _ in os.walk(top, followlinks=True):
        yield Path(folder).relative_to(top).as_posix()
        wanted = []
        for name in sorted(inner_folders):
            path = Path(folder, name)
            if name.startswith("."):
                continue
            if path.is_symlink():
                real = path.resolve()
                if any(real.is_relative_to(each) or each.is_relative_to(real) for each in entered):
                    continue
                entered.append(real)
            wanted.append(name)
        inner_folders[:] = wanted


def _beside(node: Node) -> list[str]:
    """Return all that looks like a hand-in, where the pattern has its first star."""
    pattern, _, _ = split_params(_text_of(node, "strategy"))
    parts = pattern.replace("\\", "/").split("/")
    first = next(place for place, part in enumerate(parts) if _has_wildcard(part))
    starred = parts[first]
    is_last = first == len(parts) - 1
    if is_last:
        starred, _ = os.path.splitext(starred)
    start = os.path.expanduser("/".join([*parts[:first], starred.replace("**", "*")]))
    folders = _glob(start + "/", node.folder)
    files = _glob(start, node.folder)
    if first > 0:
        return folders + [path for path in files if not _is_instructors(path)]
    # Beside the match file lies much that is no hand-in.
    archives = [path for path in files if path.endswith(_ARCHIVES)]
    if is_last:
        return archives
    return folders + archives


def _is_instructors(path: str) -> bool:
    return any(Path(path).match(pattern) for pattern in _INSTRUCTORS_OWN)


def _warn_of_passed_over(beside: list[tuple[Node, str]], entries: list[Entry]) -> None:
    used = [Path(path) for each in entries for path in (each.root, each.path, *each.code) if path]
    covered = {place for path in used for place in (path, *path.parents)}
    for node, path in beside:
        place = Path(os.path.abspath(node.folder / path))
        if place not in covered:
            covered.add(place)
            pattern = _text_of(node, "strategy")
            terminal.warn(f"{node.where}: `{pattern}` passes over {path}, so it does not play")


def _nicknames(paths: list[str]) -> dict[str, str]:
    """Name the paths whose last names are alike after the folders in which they differ."""
    alike: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
    for path in paths:
        pure = PurePosixPath(path)
        last_names = (pure.name,) if path.endswith("/") else (pure.parent.name, pure.stem)
        alike[last_names].append(path)
    nicknames = {}
    for group in alike.values():
        if len(group) == 1:
            continue
        parts = [PurePosixPath(path).parts for path in group]
        head = _shared_start(parts)
        tail = _shared_start([each[::-1] for each in parts])
        for path, own in zip(group, parts, strict=True):
            nicknames[path] = "/".join(own[head : len(own) - tail])
    return nicknames


def _shared_start(paths: list[tuple[str, ...]]) -> int:
    """Return how many names the paths share before they first differ, or 0 if they never do."""
    for place, names in enumerate(zip(*paths, strict=False)):
        if len(set(names)) > 1:
            return place
    return 0
