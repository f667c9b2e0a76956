"""The `players` of a match file."""

import glob
import os
from dataclasses import replace
from pathlib import Path

from cardcli import parse
from cardcli.errors import BadInput, Problems
from cardcli.files.text import relative_to
from cardcli.files.yaml_tree import Node
from cardcli.game import Game
from cardcli.match.schedule import MOST_PLAYERS
from cardcli.players.entry import HUMAN, Entry, command, parse_player, split_params

KEYS = ("name", "strategy", "command", "params", "isolate")


def read_entries(players: Node, game: Game, folder: Path, broken: Problems) -> list[Entry]:
    """The sound entries. What is wrong with the others goes into `broken`."""
    nodes: list[Node] = []
    for node in players.items("`players`"):
        with broken.at(node.where):
            nodes += _expanded(node, folder)
        if len(nodes) > MOST_PLAYERS:
            raise BadInput(f"there are over {MOST_PLAYERS} players, the limit; split the league")
    if not nodes and not broken:
        raise BadInput(f"nobody plays; list some players, as in [{game.filler}, random]")
    entries: list[Entry] = []
    for node in nodes:
        with broken.at(node.where):
            entry = read_entry(node, game, folder)
            if entry.name and entry.name in [other.name for other in entries]:
                raise BadInput(f"two players are called {entry.name}; rename one")
            entries.append(entry)
    return entries


def _expanded(node: Node, folder: Path) -> list[Node]:
    """An entry for each file that a pattern finds. Anything else stays as it is."""
    pairs = node.value if isinstance(node.value, dict) else {"strategy": node}
    key = next((key for key in pairs if parse.keyword(key) == "strategy"), "")
    text = pairs[key].value if key else None
    if not isinstance(text, str) or text.startswith("cmd:"):
        return [node]
    pattern, _, label = split_params(text)
    if pattern == glob.escape(pattern) or os.path.exists(relative_to(folder, pattern)):
        return [node]
    pattern = os.path.expanduser(pattern.replace("\\", "/"))
    found = glob.glob(pattern, root_dir=folder, recursive=True)
    files = sorted(Path(path).as_posix() for path in found if os.path.isfile(folder / path))
    if not files:
        raise BadInput(f"no file matches `{pattern}`; paths are relative to {folder.resolve()}")
    return [replace(node, value=pairs | {key: Node(file + label, node.where)}) for file in files]


def read_entry(node: Node, game: Game, folder: Path, croupier: bool = False) -> Entry:
    if not isinstance(node.value, dict):
        text = node.text("a player")
        if not text.strip():
            raise BadInput("this entry is empty; name a player, or take it out")
        return replace(parse_player(text, game, folder, croupier), where=node.where)
    for key, inner in node.value.items() if len(node.value) == 1 else ():
        if key == "cmd":  # to YAML, `cmd: node bot.js` with its space is a pair
            node = replace(node, value={"command": inner})
        elif parse.keyword(key) not in KEYS and isinstance(inner.value, str) and "=" in inner.value:
            raise BadInput(f"params follow the colon with no space, as in `{key}:{inner.value}`")
    given = node.settings("a player", KEYS)
    if ("strategy" in given) == ("command" in given):
        raise BadInput("a player needs either `strategy` or `command`; give one of them")
    if "strategy" in given:
        entry = parse_player(given["strategy"].text("`strategy`"), game, folder, croupier)
    elif isinstance(words := given["command"].value, list):
        entry = command([word.text("a word of `command`") for word in words], folder)
    else:
        entry = command(given["command"].text("`command`"), folder)
    if "params" in given:
        params = {key: value.data() for key, value in given["params"].pairs("`params`").items()}
        entry = replace(entry, params=entry.params | params)
    if entry.params and entry.kind == HUMAN:
        raise BadInput("a person takes no `params`; take them out")
    if "name" in given:
        entry = replace(entry, name=parse.player_name(given["name"].text("`name`")))
    if "isolate" in given:  # still accepted, though every strategy file has a process now
        parse.flag(given["isolate"].text("`isolate`"), "`isolate`")
    return replace(entry, croupier=croupier, where=node.where)
