"""Every setting. A key of a file, an option and a keyword of Python are read alike.

Each has a default, a way to read it, and the places that take it: `file` is a match file,
`table` is a table of the lobby, and the rest are commands.
"""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from fractions import Fraction
from numbers import Integral, Real
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from cardcli import games, parse
from cardcli.engine.game import Game
from cardcli.errors import BadInput, Problems, at
from cardcli.settings.max_faults import MaxFaults, read_max_faults
from cardcli.settings.node import Node
from cardcli.settings.restrictions import Restrictions
from cardcli.system.text import relative_to

T = TypeVar("T")
Read = Callable[[Node, str], T]  # takes a value, and what to call it in a complaint
Given = Mapping[str, Node]  # a command's options or Python's keywords, by key

SCHEDULES = ("round-robin", "gauntlet", "shuffle")
RNGS = ("game", "deal")
MOST_GAMES = 10**9


class Setting(NamedTuple):
    """A Setting says how one setting is given and read."""

    read: Read[Any]
    places: list[str]
    metavar: str  # empty for a switch
    help: str  # empty if its option is hidden
    option: str  # if it is not named after the key


def setting(
    default: T, read: Read[T], places: str, metavar: str = "", help: str = "", option: str = ""
) -> T:
    """Declare a field of `Settings`. `places` are words with spaces between them."""
    about = Setting(read, places.split(), metavar, help, option)
    return field(default=default, metadata={"setting": about})


def _text(read: Callable[[str], T]) -> Read[T]:
    return lambda node, what: read(node.text(what))


def _whole(most: int) -> Read[int]:
    return lambda node, what: parse.whole(node.text(what), what, 1, most)


def _number(node: Node, what: str) -> float:
    if isinstance(node.given, Fraction):
        return float(node.given)
    return parse.number(node.text(what), what)


def _max_games(node: Node, what: str) -> int:
    """From Python it may be a float, such as 1e4."""
    is_float = isinstance(node.given, Real) and not isinstance(node.given, Integral)
    if is_float and 1 <= _number(node, what) <= MOST_GAMES:
        return int(_number(node, what))
    return parse.whole(node.text(what), what, 1, MOST_GAMES)


def _max_faults(node: Node, what: str) -> MaxFaults:
    return read_max_faults(node.text(what), what)


def _switch(node: Node, what: str) -> bool:
    if node.given is not None and node.value in ("", "0", "1"):  # Python's own truth
        return node.value == "1"
    return parse.flag(node.text(what), what)


def _name(node: Node, what: str) -> str:
    """Read the name of a file or a server. From Python, `False` and "" mean none."""
    if node.given is False:
        return ""
    if not isinstance(node.given, str | os.PathLike | None):
        raise BadInput(f"{what} must be text or a path, not a {type(node.given).__name__}")
    return str(node.value)


def _path(node: Node, what: str) -> Path:
    return relative_to(node.folder, node.text(what))


def _later(node: Node, what: str) -> Node:
    """Keep the node to be read later, since what it means depends on the game."""
    return node


_title = _text(lambda text: " ".join(text.split()))
_schedule = _text(lambda text: parse.one_of(text, "schedule", SCHEDULES))


@dataclass(frozen=True)
class Settings:
    """Settings hold the given values, or the defaults. None leaves the choice to the code."""

    # fmt: off
    # What is played
    name: str = setting("", _title, "file table")
    game: type[Game] | None = setting(None, _text(games.find), "file table")
    seats: int | None = setting(
        None, _whole(10**6), "file table play compare check ask",
        "N", "Seats at the table (default: as few as possible).", "--players")
    games: int | None = setting(
        None, _whole(MOST_GAMES), "file match play check",
        "N", "Games for each group of players who meet (default: 12, or all of a deck).")
    seed: str = setting(
        "", _text(parse.seed), "file match play compare check ask serve",
        "TEXT", "The same seed deals the same cards (default: a new seed).")
    schedule: str = setting(SCHEDULES[0], _schedule, "file")
    duplicate: bool | None = setting(None, _switch, "file")
    rules: Node | None = setting(
        None, _later, "file table match play compare check ask odds rules serve",
        "KEY=VALUE", "Change a house rule; repeat for more. `cardcli list` has them all.", "--rule")
    deck: Path | None = setting(
        None, _path, "file table match play compare serve",
        "FILE", "Do not shuffle: deal the packs in this file, one on each line.")
    move_time: float | None = setting(
        None, _text(parse.duration), "file table match play compare check ask serve",
        "TIME", "Limit for a move, such as 500ms, 2m or off (default: 5s).")
    game_time: float | None = setting(
        None, _text(parse.duration), "file match check",
        "TIME", "Limit for all of a bot's moves in one game (default: off).")
    players: Node | None = setting(None, _later, "file")
    croupier: Node | None = setting(None, _later, "file")
    against: Node | None = setting(None, _later, "file")
    marks: Node | None = setting(None, _later, "file")
    rng: str = setting(RNGS[0], _text(lambda text: parse.one_of(text, "rng", RNGS)), "file")
    max_faults: MaxFaults | None = setting(
        None, _max_faults, "file match",
        "N", "After N faults, or faults in over N% of its games, a bot forfeits the rest.")
    sandbox: bool | None = setting(
        None, _switch, "file match compare check ask",
        help="For other people's bots: no network, and none of your files. Linux only.")
    practice: bool = setting(False, _switch, "file")
    memory: int | None = setting(
        None, _text(parse.size), "file match compare check ask",
        "SIZE", "On Linux, a limit for each bot, such as 512MB (default: none; sandbox: 1GB).")
    robot: Node | None = setting(None, _later, "table")
    loser_leaves: bool = setting(False, _switch, "table")
    hints: bool = setting(True, _switch, "table")

    # When a comparison ends
    tolerance: float = setting(
        0.2, _number, "compare",
        "POINTS", "A lead of this many points a game, or less, counts as equal (default: 0.2).")
    alpha: float = setting(
        0.05, _number, "compare", "CHANCE", "The risk of a wrong verdict (default: 0.05).")
    max_games: int = setting(
        20_000, _max_games, "compare",
        "N", "Stop after N games, even with no verdict (default: 20,000).")

    # How it is run
    jobs: int | None = setting(
        None, _whole(1024), "match compare check review",
        "N", "Games at a time (default: one for each core).")
    cluster: str = setting(
        "", _name, "match compare",
        "ADDRESS", "Play on the Dask cluster at this address. `local` starts one here.")
    isolate: bool = setting(False, _switch, "match play compare")  # accepted, and without effect
    in_process: bool = setting(
        False, _switch, "match compare",
        help="Faster, but only for bots that you trust: they could see hidden cards, or hang.")
    record: str = setting(
        "", _name, "match play compare", "FILE", "Save every game in this new file.")
    resume: bool = setting(
        False, _switch, "match compare", help="With --record: go on from where that run stopped.")
    reuse: str = setting(
        "", _name, "match",
        "FILE", "Copy games from this older record, if their bots have not changed.")
    logs: str = setting(
        "", _name, "match check", "DIR", "Save what each bot prints, and its faults, in DIR.")
    strict: bool = setting(
        False, _switch, "match", help="Stop at the first fault, with exit code 1.")
    skip_broken: bool = setting(
        False, _switch, "match", help="Play without the bots that cannot start.")
    only: int | None = setting(
        None, _whole(10**18), "match compare", "N", "Play only game number N.")
    debug: bool = setting(
        False, _switch, "match compare",
        help="No time limit. `breakpoint()` works, and a program's messages are shown.")
    quiet: bool = setting(
        False, _switch, "match play compare check report review",
        help="Print only the results, warnings, faults and a new seed.")
    # fmt: on

    nodes: Given = field(default_factory=dict)  # all that was given, as it was typed
    file: str = ""  # where its file starts

    @property
    def restrictions(self) -> Restrictions:
        return Restrictions.of(self.sandbox, self.memory, self.game_time)

    def where(self, key: str) -> str:
        """Say where this setting was given, for a complaint."""
        if key in self.nodes:
            return self.nodes[key].where
        return self.file


SETTINGS: dict[str, Setting] = {
    each.name: each.metadata["setting"] for each in fields(Settings) if each.metadata
}


def keys_of(place: str) -> list[str]:
    return [key for key, each in SETTINGS.items() if place in each.places]


def read_settings(
    given: Given, problems: Problems, root: Node | None = None, place: str = "file"
) -> Settings:
    """Read what is `given`, laid over the file at `root`. A bad value is noted in `problems`."""
    own: Given = {}
    file = ""
    if root:
        file = root.where
        with at(root.where):
            own = root.settings("the file", keys_of(place), problems)
    nodes = {**own, **given}
    if "rules" in own and "rules" in given:
        nodes["rules"] = _both_rules(own["rules"], given["rules"], problems)
    values: dict[str, Any] = {}
    for key, node in nodes.items():
        what = "the value" if node.where.startswith("--") else f"`{key}`"
        with problems.at(node.where):
            values[key] = SETTINGS[key].read(node, what)
    if "marks" in values:
        values = {"sandbox": True, "rng": "deal"} | values
    return Settings(**values, nodes=nodes, file=file)


def settings_from(given: Given) -> Settings:
    """Read the settings of a command that has no file."""
    with Problems() as problems:
        return read_settings(given, problems)


def _both_rules(own: Node, given: Node, problems: Problems) -> Node:
    """An option changes the house rules that it names, and leaves the others."""
    pairs: dict[str, Node] = {}
    for source in own, given:
        with problems.at(source.where):
            named = set(map(parse.keyword, source.pairs("`rules`")))
            kept = {key: node for key, node in pairs.items() if parse.keyword(key) not in named}
            pairs = kept | source.pairs("`rules`")
    return Node(pairs, given.where)
