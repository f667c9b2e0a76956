"""The `players` of a match file: patterns made into entries, with nobody lost or mixed up."""

import glob
import os
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath

from cardcli import parse
from cardcli.engine.game import Game
from cardcli.entries.entry import BROKEN, Entry
from cardcli.entries.grid import combinations, labelled
from cardcli.entries.spec import names_a_folder, read_entry, split_params
from cardcli.errors import BadInput
from cardcli.settings.node import Node
from cardcli.system import terminal
from cardcli.system.text import relative_to
from cardcli.wording import brief

MOST_PLAYERS = 256
MOST_HAND_INS = 2000  # with `against`, where the games grow only in step with them
_NO_HAND_INS = ("__pycache__", "__MACOSX")
_INSTRUCTORS_OWN = ("*.yaml", "*.yml", "*.jsonl", "*.log", "*.csv", "*.deck", "README*")
_ARCHIVES = (".zip", ".tar", ".gz", ".tgz", ".7z", ".rar")


def read_entries(players: Node, key: str, game: Game, most: int) -> list[Entry]:
    """Every entry of a list. One that cannot be read is there too, as a BROKEN entry."""
    entries: list[Entry] = []
    matched = set()
    named = []
    beside: list[tuple[Node, str]] = []
    for node in players.items(f"`{key}`"):
        try:
            variants = [
                (path, each, label)
                for variant, label in combinations(node, most)
                for path, each in _found(variant).items() or [("", variant)]
            ]
        except BadInput as error:
            entries.append(_broken(node, error))
            continue
        if len(entries) + len(variants) > most:
            raise BadInput(f"there are over {most:,} players, the limit; split the league")
        found = list(dict.fromkeys(path for path, _, _ in variants if path))
        beside += [(node, path) for path in (_beside(node) if found else [])]
        nicknames = _nicknames(found)
        for path, each, label in variants:
            entry = _entry(each, label, game, entries)
            entries.append(replace(entry, nickname=nicknames.get(path, entry.nickname)))
            if entry.path and path:
                matched.add(os.path.realpath(entry.path))
            elif entry.path:
                named.append(entry)
    if not entries:
        raise BadInput(f"`{key}` is empty; list some players, as in [{game.filler}, random]")
    for entry in named:
        if os.path.realpath(entry.path) in matched:
            path = terminal.short_path(entry.path)
            terminal.warn(f"{entry.where}: a pattern matches {path} too, so it enters twice")
    _warn_of_passed_over(beside, entries)
    return entries


def _entry(node: Node, label: str, game: Game, earlier: list[Entry]) -> Entry:
    try:
        entry = read_entry(node, game)
    except BadInput as error:
        entry = _broken(node, error)
    entry = labelled(entry, label)
    if entry.name and entry.name in [other.name for other in earlier]:
        problem = entry.problem or f"two players are called {entry.name}; rename one"
        return replace(entry, kind=BROKEN, name="", nickname=entry.name, problem=problem)
    return entry


def _broken(node: Node, error: BadInput) -> Entry:
    """With the name that it would have had, as far as that can be told."""
    entry = Entry(BROKEN, "entry", problem=str(error), where=node.where)
    with suppress(BadInput):
        if name := _pair(node, "name"):
            entry = replace(entry, name=parse.player_name(name))
        target, _, label = split_params(text := _pair(node, "strategy"))
        if not text or text.startswith("cmd:"):
            words = (
                text.removeprefix("cmd:") or _pair(node, "command") or _pair(node, "cmd")
            ).split()
            return replace(entry, stem=Path(words[:2][-1]).stem) if words else entry
        path = os.path.abspath(relative_to(node.folder, target))
        if names_a_folder(target):
            return replace(entry, label=label, root=path, nickname=os.path.basename(path))
        if target.lower().endswith(".py"):
            return replace(entry, label=label, path=path, stem=Path(path).stem)
        return replace(entry, label=label, stem=brief(target))
    return entry


def _pair(node: Node, key: str) -> str:
    """The text of one of an entry's keys, or nothing."""
    pairs = node.value if isinstance(node.value, dict) else {"strategy": node}
    texts = [
        n.value for typed, n in pairs.items() if parse.keyword(typed) == key and not n.function
    ]
    return texts[0] if texts and isinstance(texts[0], str) and "\0" not in texts[0] else ""


def _found(node: Node) -> dict[str, Node]:
    """By path, an entry for each file or folder that a pattern finds. Empty if it is no pattern."""
    folder = node.folder
    pattern, _, label = split_params(text := _pair(node, "strategy"))
    plain = pattern == glob.escape(pattern) or os.path.exists(relative_to(folder, pattern))
    if plain or text.startswith("cmd:"):
        return {}
    pattern = os.path.expanduser(pattern.replace("\\", "/"))
    paths = [
        path for path in _glob(pattern, folder) if pattern[-1] == "/" or (folder / path).is_file()
    ]
    if not paths:
        what = "folder" if pattern[-1] == "/" else "file"
        raise BadInput(f"no {what} matches `{pattern}`; paths are relative to {folder.resolve()}")
    pairs = node.value if isinstance(node.value, dict) else {}
    rest = {key: each for key, each in pairs.items() if parse.keyword(key) != "strategy"}
    return {
        path: replace(node, value=rest | {"strategy": Node(path + label, node.where)})
        for path in paths
    }


def _glob(pattern: str, folder: Path) -> list[str]:
    """Sorted. A folder ends in `/` if the pattern does."""
    paths = map(Path, glob.glob(pattern, root_dir=folder, recursive=True))
    ending = "/" if pattern.endswith("/") else ""
    return sorted(path.as_posix() + ending for path in paths if path.name not in _NO_HAND_INS)


def _beside(node: Node) -> list[str]:
    """All that looks like a hand-in, where the pattern has its first star."""
    parts = split_params(_pair(node, "strategy"))[0].replace("\\", "/").split("/")
    first = next(place for place, part in enumerate(parts) if part != glob.escape(part))
    is_last = first == len(parts) - 1
    starred = os.path.splitext(parts[first])[0] if is_last else parts[first]
    start = os.path.expanduser("/".join([*parts[:first], starred.replace("**", "*")]))
    folders = _glob(start + "/", node.folder)
    files = [path for path in _glob(start, node.folder) if (node.folder / path).is_file()]
    if not first:  # beside the match file lies much that is no hand-in
        return [
            *([] if is_last else folders),
            *(path for path in files if path.endswith(_ARCHIVES)),
        ]
    return folders + [path for path in files if not any(map(Path(path).match, _INSTRUCTORS_OWN))]


def _warn_of_passed_over(beside: list[tuple[Node, str]], entries: list[Entry]) -> None:
    used = [Path(path) for each in entries for path in (each.root, each.path, *each.code) if path]
    covered = {place for path in used for place in (path, *path.parents)}
    for node, path in beside:
        if (place := Path(os.path.abspath(node.folder / path))) not in covered:
            covered.add(place)
            pattern = _pair(node, "strategy")
            terminal.warn(f"{node.where}: `{pattern}` passes over {path}, so it does not play")


def _nicknames(paths: list[str]) -> dict[str, str]:
    """For the paths whose last names are alike: the folders in which they differ."""
    alike = defaultdict(list)
    for path in paths:
        pure = PurePosixPath(path)
        alike[pure.name if path.endswith("/") else (pure.parent.name, pure.stem)].append(path)
    nicknames = {}
    for group in (group for group in alike.values() if len(group) > 1):
        parts = [PurePosixPath(path).parts for path in group]
        head = _shared_start(parts)
        tail = _shared_start([each[::-1] for each in parts])
        for path, own in zip(group, parts, strict=True):
            nicknames[path] = "/".join(own[head : len(own) - tail])
    return nicknames


def _shared_start(paths: list[tuple[str, ...]]) -> int:
    columns = enumerate(zip(*paths, strict=False))
    return next((place for place, names in columns if len(set(names)) > 1), 0)
