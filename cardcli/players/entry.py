"""Who a player is, as a PLAYER or a match file names it. Nothing here runs a bot's code."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from hashlib import sha256
from pathlib import Path

from cardcli.errors import BadInput
from cardcli.files.record import RecordedPlayer
from cardcli.files.text import relative_to
from cardcli.files.yaml_tree import scalar
from cardcli.game import Game, built_ins
from cardcli.players import commands, sources
from cardcli.wording import brief, suggest

HUMAN, BUILT_IN, FILE, COMMAND = "human", "built-in", "file", "command"
HINT = "hint"  # answers with the game's advice instead of a move


@dataclass(frozen=True)
class Entry:
    """A player as it was entered: a person, a built-in, a strategy file or a command."""

    kind: str
    stem: str  # a built-in's name, or the stem of a file or script
    name: str = ""  # `with_names` fills it in
    label: str = ""  # params as typed after a colon, which show in the default name
    path: str = ""  # of the strategy file or the command's script
    folder: str = ""  # where a command runs
    words: tuple[str, ...] = ()
    params: dict[str, object] = field(default_factory=dict)
    code: dict[str, str] = field(default_factory=dict)  # by path; edits during a run are not seen
    fingerprint: str = ""
    filler: bool = False  # only fills a seat, and takes no rank
    croupier: bool = False
    where: str = ""

    def for_record(self) -> RecordedPlayer:
        return RecordedPlayer(self.name, self.params, self.fingerprint, self.filler)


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


def parse_player(text: str, game: Game, folder: Path = Path(), croupier: bool = False) -> Entry:
    """A PLAYER, with paths relative to `folder`."""
    text = text.strip()
    if text.startswith("cmd:"):
        return replace(command(text.removeprefix("cmd:"), folder), croupier=croupier)
    target, params, label = split_params(text)
    return replace(locate(target, game, folder, croupier), params=params, label=label)


def locate(target: str, game: Game, folder: Path, croupier: bool) -> Entry:
    word = target.lower()
    robots, others = built_ins(game, croupier), built_ins(game, not croupier)
    if word == HUMAN:
        return Entry(HUMAN, HUMAN, fingerprint=HUMAN, croupier=croupier)
    if word in robots:
        revision = getattr(robots[word], "revision", 1)
        return Entry(BUILT_IN, word, fingerprint=f"{word}/{revision}", croupier=croupier)
    if word in others:
        role = "cannot be" if croupier else "can only be"
        raise BadInput(f"`{word}` {role} the croupier; choose from {', '.join(robots)}")
    if not word.endswith(".py"):
        if target and os.path.isdir(folder / target):
            raise BadInput(f"{target} is a folder; name the strategy in it, as in {target}/bot.py")
        if not target or not re.search(r"[./\\ ]", target):
            raise BadInput(f"unknown player `{brief(target)}`; {suggest(word, [*robots, HUMAN])}")
        raise BadInput(
            f"`{brief(target)}` is not a .py file; for a program write `cmd:` and its command line"
        )
    path = relative_to(folder, target)
    code = sources.read_with_neighbours(path)
    return Entry(
        FILE,
        path.stem,
        path=os.path.abspath(path),
        code=code,
        fingerprint=sources.fingerprint(code),
        croupier=croupier,
    )


def command(line: str | Sequence[str], folder: Path) -> Entry:
    words, folder = commands.split(line), Path(os.path.abspath(folder))
    program, *arguments = commands.resolved(words, folder)
    scripts = [folder / word for word in arguments if os.path.isfile(folder / word)][:1]
    own = [Path(program)] if commands.is_path(words[0]) and not scripts else []
    script = (scripts + own or [Path(words[0])])[0]
    told = [Path(word).name if os.path.isabs(word) else word for word in words]
    digest = sha256("\0".join(told).encode(errors="replace"))
    for file in scripts + own:
        digest.update(sources.read_bytes(file))
    return Entry(
        COMMAND,
        script.stem,
        path=str(script) if scripts + own else "",
        folder=str(folder),
        words=words,
        fingerprint=digest.hexdigest(),
    )
