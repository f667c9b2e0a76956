"""Making an Entry from a PLAYER, from the keys of a match file's entry, or from a folder."""

import os
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from cardcli import parse
from cardcli.engine.game import Game, built_ins
from cardcli.entries import command_line, sources
from cardcli.entries.entry import BUILT_IN, COMMAND, FILE, FUNCTION, HUMAN, Entry
from cardcli.entries.fingerprint import scripts_among, with_fingerprints
from cardcli.entries.folders import Contents, NoBot
from cardcli.errors import BadInput, at
from cardcli.settings.node import Node, scalar
from cardcli.settings.params import as_given, as_json, warn_of_changes
from cardcli.system import terminal
from cardcli.system.installed import lies_in, system_files
from cardcli.system.text import relative_to
from cardcli.wording import brief, suggest

_KEYS = ("name", "strategy", "command", "params", "grid", "ignore", "isolate")
_BOT_KEYS = ("strategy", "command", "params", "ignore", "build")  # those of a folder's bot.yaml
_MAY_RUN_PYTHON = re.compile(r"py|sh\b")  # a command with Python or a shell in it


def parse_player(text: str, game: Game, folder: Path = Path(), croupier: bool = False) -> Entry:
    """Read a PLAYER, with paths relative to `folder`."""
    return _finished(_from_text(text, game, folder, croupier))


def read_entry(node: Node, game: Game, croupier: bool = False) -> Entry:
    """Read a PLAYER, or a mapping of an entry's keys."""
    given = _keys_given(node, _KEYS)
    entry = _named_by(given, game, node.folder, croupier)
    entry = _with_keys(replace(entry, croupier=croupier), given)
    return _finished(replace(entry, where=node.where))


def _finished(entry: Entry) -> Entry:
    if entry.kind == COMMAND and not entry.build:  # Only now is it known which files are ignored.
        path = _script_of(entry)
        entry = replace(entry, stem=Path(path or entry.words[0]).stem, path=path)
    return with_fingerprints(replace(entry, borrows=_borrowed(entry)))


def _script_of(entry: Entry) -> str:
    """Return a command's first script; or else its program, if that is given by a path."""
    own_program, files = command_line.files_named(entry.words, Path(entry.folder))
    found = scripts_among(files, entry) + own_program
    return str(found[0]) if found else ""


def _borrowed(entry: Entry) -> str:
    """Say what a folder entry plays, if that is not its own code."""
    if not entry.root:
        return ""
    if entry.kind == BUILT_IN:
        return f"the built-in `{entry.stem}`"
    if entry.path and not lies_in(entry.path, [entry.root, *system_files()]):
        return "a file from elsewhere"
    return ""


def split_params(text: str) -> tuple[str, dict[str, object], str]:
    """Split `bot.py:samples=30` into `bot.py`, its params, and the label `:samples=30`."""
    found = re.fullmatch(r"(.+?)(:\s*[^\W\d]\w*\s*=.*)", text)
    if not found or text.startswith("cmd:"):
        return text, {}, ""
    target, label = found.groups()
    params = {}
    for pair in label.removeprefix(":").split(","):
        key, equals, value = map(str.strip, pair.partition("="))
        if not equals or key in params:
            raise BadInput(f"write each param once, as key=value, not `{brief(pair)}`")
        params[key] = scalar(value)
    return target, params, label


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
    """Make the entry that a word or a path names."""
    word = game.levels.get(game.level_named(target) or "", target.lower())
    robots = built_ins(game, croupier)
    others = built_ins(game, not croupier)
    if word == HUMAN:
        return Entry(HUMAN, HUMAN, fingerprint_v1=HUMAN)
    if word in robots:
        revision = getattr(robots[word], "revision", 1)
        return Entry(BUILT_IN, word, fingerprint_v1=f"{word}/{revision}")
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
        fix = suggest(word, [*robots, HUMAN], "or give the path of a .py file")
        raise BadInput(f"unknown player `{brief(target)}`; {fix}")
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
    config = contents.config()
    if config:
        entry = _from_config(config, contents, game, croupier)
        folder = config.parent
    else:
        entry = _found_strategy(contents)
        folder = contents.start_folder()
    for path in filter(None, [config, entry.path, *entry.code]):
        if os.path.isfile(f"{path}.new"):  # as `unpack` leaves it
            old = terminal.short_path(str(path))
            terminal.warn_once(f"{old} plays, not the student's later {old}.new; keep one of them")
    whole = os.path.abspath(root)
    nickname = os.path.basename(whole)
    return replace(entry, root=whole, folder=os.path.abspath(folder), nickname=nickname)


def why_no_bot(root: Path) -> str:
    """Say what a match would find lacking in this folder, as in `has no bot: ...`, if anything."""
    with suppress(BadInput, OSError):  # `check` and a match report every other fault.
        contents = Contents.of(root)
        config = contents.config()
        try:
            if config:
                _bot_keys(_read_config(config), config, contents)
            else:
                contents.strategy()
        except NoBot as error:
            return error.lack
    return ""


def _read_config(config: Path) -> Node:
    from cardcli.settings.yaml import read_yaml  # late: a bot's process never needs YAML

    return read_yaml(str(config), "`strategy: bot.py` or `command: node bot.js`")


def _bot_keys(node: Node, config: Path, contents: Contents) -> dict[str, Node]:
    """Return a bot.yaml's values by key, once the strategy that it needs is seen to be there."""
    given = _keys_given(node, _BOT_KEYS)
    if "command" in given:
        return given
    if "strategy" not in given:
        contents.strategy()
        return given
    target, _, _ = split_params(given["strategy"].text("`strategy`").strip())
    if names_a_folder(target):
        raise BadInput("here `strategy` is a file, not a folder")
    if target.lower().endswith(".py") and not target.startswith("cmd:"):
        contents.require(relative_to(config.parent, target))
    return given


def _from_config(config: Path, contents: Contents, game: Game, croupier: bool) -> Entry:
    """Read a folder's bot.yaml. If it names no bot, the folder's strategy plays."""
    node = _read_config(config)
    with at(node.where):
        given = _bot_keys(node, config, contents)
        if "strategy" in given or "command" in given:
            entry = _named_by(given, game, config.parent, croupier)
            # The kit's own bot.yaml names its starter, which is then no choice of the student's.
            if Path(entry.path).name == "bot.py":
                playing = Path(terminal.short_path(entry.path))
                entry = replace(entry, passed_over=contents.warn_of_others(playing, entry.code))
            elif entry.kind == COMMAND and not _MAY_RUN_PYTHON.search(" ".join(entry.words)):
                entry = replace(entry, passed_over=contents.warn_of_others(config, ()))
        else:
            entry = _found_strategy(contents)
        entry = _with_keys(replace(entry, croupier=croupier), given)
        if entry.kind == HUMAN:
            raise BadInput("a folder holds a bot, not a person; name a file or a command")
    # Its patterns start at its own folder, while the fingerprint's paths start at the root.
    wrapping = config.parent.relative_to(contents.root).parts
    if wrapping:
        inner = ["/".join([*wrapping, each.removeprefix("./")]) for each in entry.ignore]
        entry = replace(entry, ignore=(*entry.ignore, *inner))
    return entry


def _found_strategy(contents: Contents) -> Entry:
    path = contents.strategy()
    entry = _strategy(path)
    return replace(entry, passed_over=contents.warn_of_others(path, entry.code))


def _keys_given(node: Node, keys: Collection[str]) -> dict[str, Node]:
    """Return an entry's values by key. A bare PLAYER counts as its `strategy`."""
    if not isinstance(node.value, dict):
        if not node.function and not node.text("a player").strip():
            raise BadInput("this entry is empty; name a player, or take it out")
        node = replace(node, value={"strategy": replace(node, plain=False)})
    pairs = node.pairs("a player")
    if len(pairs) == 1:
        ((key, inner),) = pairs.items()
        if key == "cmd":  # to YAML, `cmd: node bot.js` with its space is a pair
            node = replace(node, value={"command": inner})
        elif parse.keyword(key) not in keys and isinstance(inner.value, str) and "=" in inner.value:
            raise BadInput(f"params follow the colon with no space, as in `{key}:{inner.value}`")
    return node.settings("a player", keys)


def _named_by(given: dict[str, Node], game: Game, folder: Path, croupier: bool) -> Entry:
    """Make the entry that `strategy` or `command` names."""
    if ("strategy" in given) == ("command" in given):
        raise BadInput("a player needs either `strategy` or `command`; give one of them")
    if "command" in given:
        command = given["command"]
        if isinstance(command.value, list):
            return _command([word.text("a word of `command`") for word in command.value], folder)
        return _command(command.text("`command`"), folder)
    strategy = given["strategy"]
    if strategy.function:
        name = str(strategy.value)
        return Entry(FUNCTION, name, function=strategy.function, fingerprint_v1=FUNCTION)
    return _from_text(strategy.text("`strategy`"), game, folder, croupier)


def _with_keys(entry: Entry, given: dict[str, Node]) -> Entry:
    """Apply the keys other than `strategy` and `command`."""
    if "grid" in given:  # a list of players has opened it by now
        raise BadInput("a `grid` makes several players, and here there is one; use `params`")
    if "params" in given:
        entry = _with_params(entry, given["params"])
    if entry.params and entry.kind == HUMAN:
        raise BadInput("a person takes no `params`; take them out")
    if "ignore" in given:
        patterns = [each.text("`ignore`") for each in given["ignore"].one_or_more()]
        entry = replace(entry, ignore=(*entry.ignore, *patterns))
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
    if os.name == "nt":
        return command_line.split(line)
    return "/bin/sh", "-c", line


def _with_params(entry: Entry, node: Node) -> Entry:
    pairs = node.pairs("`params`")
    entry = replace(entry, params=entry.params | {key: as_json(pairs[key]) for key in pairs})
    if node.given is not None and entry.kind in (FILE, FUNCTION):
        return replace(entry, given_params={key: as_given(pairs[key]) for key in pairs})
    warn_of_changes(node)
    return entry
