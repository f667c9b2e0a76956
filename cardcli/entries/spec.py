"""Making an Entry from a PLAYER, from the keys of a match file's entry, or from a folder."""

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from cardcli import parse
from cardcli.engine.game import Game, built_ins
from cardcli.entries import command_line, sources
from cardcli.entries.access import lies_in
from cardcli.entries.entry import BUILT_IN, COMMAND, FILE, FUNCTION, HUMAN, Entry
from cardcli.entries.fingerprint import (
    files_among,
    is_ignored_argument,
    with_fingerprints,
)
from cardcli.entries.folders import Contents
from cardcli.errors import BadInput, at
from cardcli.sandbox.surroundings import system_files
from cardcli.settings.node import Node, scalar
from cardcli.settings.params import as_given, as_json, warn_of_changes
from cardcli.system.text import relative_to
from cardcli.wording import brief, suggest

_KEYS = ("name", "strategy", "command", "params", "grid", "ignore", "isolate")
_BOT_KEYS = ("strategy", "command", "params", "ignore", "build")  # those of a folder's bot.yaml


def parse_player(text: str, game: Game, folder: Path = Path(), croupier: bool = False) -> Entry:
    """A PLAYER, with paths relative to `folder`."""
    return _finished(_from_text(text, game, folder, croupier))


def read_entry(node: Node, game: Game, croupier: bool = False) -> Entry:
    """A PLAYER, or a mapping of an entry's keys."""
    entry = _from_node(node, _KEYS, game, node.folder, croupier)
    return _finished(replace(entry, where=node.where))


def _finished(entry: Entry) -> Entry:
    if entry.kind == COMMAND and not entry.build:  # only now is it known which files are ignored
        program, *arguments = command_line.resolved(entry.words, Path(entry.folder))
        files = files_among(arguments, Path(entry.folder))
        files = [file for file in files if not is_ignored_argument(file, entry)]
        path = str(files[0]) if files else program if command_line.is_path(entry.words[0]) else ""
        entry = replace(entry, stem=Path(path or entry.words[0]).stem, path=path)
    return with_fingerprints(replace(entry, borrows=_borrowed(entry)))


def _borrowed(entry: Entry) -> str:
    if not entry.root:
        return ""
    if entry.kind == BUILT_IN:
        return f"the built-in `{entry.stem}`"
    is_own = not entry.path or lies_in(entry.path, [entry.root, *system_files()])
    return "" if is_own else "a file from elsewhere"


def split_params(text: str) -> tuple[str, dict[str, object], str]:
    """`bot.py:samples=30` as `bot.py`, its params, and `:samples=30`."""
    found = re.fullmatch(r"(.+?)(:\s*[^\W\d]\w*\s*=.*)", text)
    if not found or text.startswith("cmd:"):
        return text, {}, ""
    params = {}
    for pair in found[2][1:].split(","):
        key, equals, value = map(str.strip, pair.partition("="))
        if not equals or key in params:
            raise BadInput(f"write each param once, as key=value, not `{brief(pair)}`")
        params[key] = scalar(value)
    return found[1], params, found[2]


def names_a_folder(target: str) -> bool:
    return target.endswith(("/", "\\"))


def _from_text(text: str, game: Game, folder: Path, croupier: bool) -> Entry:
    text = text.strip()
    if text.startswith("cmd:"):
        return replace(_command(text.removeprefix("cmd:"), folder), croupier=croupier)
    target, params, label = split_params(text)
    entry = _located(target, game, folder, croupier)
    return replace(entry, params=entry.params | params, label=label, croupier=croupier)


def _located(target: str, game: Game, folder: Path, croupier: bool) -> Entry:
    word = game.levels.get(target.lower(), target.lower())
    robots = built_ins(game, croupier)
    others = built_ins(game, not croupier)
    if word == HUMAN:
        return Entry(HUMAN, HUMAN, fingerprint_v1=HUMAN)
    if word in robots:
        return Entry(
            BUILT_IN, word, fingerprint_v1=f"{word}/{getattr(robots[word], 'revision', 1)}"
        )
    if word in others:
        role = "cannot be" if croupier else "can only be"
        raise BadInput(f"`{word}` {role} the croupier; choose from {', '.join(robots)}")
    if names_a_folder(target):
        return _from_folder(relative_to(folder, target), game, croupier)
    if word.endswith(".py"):
        return _strategy(relative_to(folder, target))
    if target and os.path.isdir(folder / target):
        raise BadInput(f"{target} is a folder; write {target}/ to enter the bot in it")
    if not target or not re.search(r"[./\\ ]", target):
        raise BadInput(f"unknown player `{brief(target)}`; {suggest(word, [*robots, HUMAN])}")
    raise BadInput(
        f"`{brief(target)}` is not a .py file; for a program write `cmd:` and its command line"
    )


def _strategy(path: Path) -> Entry:
    return Entry(
        FILE, path.stem, path=os.path.abspath(path), code=sources.read_with_neighbours(path)
    )


def _command(line: str | Sequence[str], folder: Path) -> Entry:
    return Entry(COMMAND, "", folder=os.path.abspath(folder), words=command_line.split(line))


def _from_folder(root: Path, game: Game, croupier: bool) -> Entry:
    if not root.is_dir():
        raise BadInput(f"{root}: there is no such folder; check the path")
    contents = Contents.of(root)
    if config := contents.config():
        from cardcli.settings.yaml import read_yaml  # late: a bot's process never needs YAML

        node = read_yaml(str(config), "`strategy: bot.py` or `command: node bot.js`")
        with at(node.where):
            entry = _from_node(node, _BOT_KEYS, game, config.parent, croupier, contents)
            if entry.kind == HUMAN:
                raise BadInput("a folder holds a bot, not a person; name a file or a command")
        if wrapping := config.parent.relative_to(root).parts:
            inner = ["/".join([*wrapping, each.removeprefix("./")]) for each in entry.ignore]
            entry = replace(entry, ignore=(*entry.ignore, *inner))
    else:
        entry = _found_strategy(contents)
    whole = os.path.abspath(root)
    folder = os.path.abspath(config.parent if config else contents.start_folder())
    return replace(entry, root=whole, folder=folder, nickname=os.path.basename(whole))


def _found_strategy(contents: Contents) -> Entry:
    entry = _strategy(contents.strategy())
    contents.warn_of_others(entry.code)
    return entry


def _from_node(
    node: Node,
    keys: Collection[str],
    game: Game,
    folder: Path,
    croupier: bool,
    contents: Contents | None = None,
) -> Entry:
    """With `contents`, the node is a folder's bot.yaml."""
    if not isinstance(node.value, dict):
        if not node.function and not node.text("a player").strip():
            raise BadInput("this entry is empty; name a player, or take it out")
        node = replace(node, value={"strategy": replace(node, plain=False)})
    if len(pairs := node.pairs("a player")) == 1:
        ((key, inner),) = pairs.items()
        if key == "cmd":  # to YAML, `cmd: node bot.js` with its space is a pair
            node = replace(node, value={"command": inner})
        elif parse.keyword(key) not in keys and isinstance(inner.value, str) and "=" in inner.value:
            raise BadInput(f"params follow the colon with no space, as in `{key}:{inner.value}`")
    given = node.settings("a player", keys)
    if contents and not {"strategy", "command"} & set(given):
        entry = _found_strategy(contents)
    elif ("strategy" in given) == ("command" in given):
        raise BadInput("a player needs either `strategy` or `command`; give one of them")
    elif "strategy" in given and (function := given["strategy"].function):
        entry = Entry(
            FUNCTION, str(given["strategy"].value), function=function, fingerprint_v1=FUNCTION
        )
    elif "strategy" in given:
        text = given["strategy"].text("`strategy`")
        if contents and names_a_folder(split_params(text)[0]):
            raise BadInput("here `strategy` is a file, not a folder")
        entry = _from_text(text, game, folder, croupier)
    elif isinstance(words := given["command"].value, list):
        entry = _command([word.text("a word of `command`") for word in words], folder)
    else:
        entry = _command(given["command"].text("`command`"), folder)
    return _with_keys(replace(entry, croupier=croupier), given)


def _with_keys(entry: Entry, given: dict[str, Node]) -> Entry:
    if "grid" in given:  # a list of players has opened it by now
        raise BadInput("a `grid` makes several players, and here there is one; use `params`")
    if "params" in given:
        entry = _with_params(entry, given["params"])
    if entry.params and entry.kind == HUMAN:
        raise BadInput("a person takes no `params`; take them out")
    if ignore := given.get("ignore"):
        nodes = ignore.value if isinstance(ignore.value, list) else [ignore]
        entry = replace(entry, ignore=(*entry.ignore, *(each.text("`ignore`") for each in nodes)))
    if "build" in given:
        entry = replace(entry, build=_build_command(given["build"]))
    if "name" in given:
        entry = replace(entry, name=parse.player_name(given["name"].text("`name`")))
    if "isolate" in given:  # still accepted, though every strategy file has a process now
        parse.flag(given["isolate"].text("`isolate`"), "`isolate`")
    return entry


def _build_command(node: Node) -> tuple[str, ...]:
    """One line goes to the shell, so that `*.c` and `&&` work."""
    if isinstance(node.value, list):
        return command_line.split([word.text("a word of `build`") for word in node.value])
    line = node.text("`build`")
    return command_line.split(line) if os.name == "nt" else ("/bin/sh", "-c", line)


def _with_params(entry: Entry, node: Node) -> Entry:
    pairs = node.pairs("`params`")
    entry = replace(entry, params=entry.params | {key: as_json(pairs[key]) for key in pairs})
    if node.given is not None and entry.kind in (FILE, FUNCTION):
        return replace(entry, given_params={key: as_given(pairs[key]) for key in pairs})
    warn_of_changes(node)
    return entry
