"""The keys of a match file, checked and made into a Match."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, TypeVar

from cardcli import games, parse
from cardcli.engine.game import BankingGame, Game
from cardcli.engine.house_rules import Value
from cardcli.engine.table_setup import TableSetup
from cardcli.entries.entry import HUMAN, Entry, with_both_names
from cardcli.entries.patterns import read_entries
from cardcli.entries.spec import read_entry
from cardcli.errors import BadInput, Problems, at
from cardcli.match.schedule import AGAINST, MOST_GAMES, SCHEDULES, Match
from cardcli.settings.deck import read_deck
from cardcli.settings.node import Node
from cardcli.settings.yaml import read_yaml
from cardcli.system.text import relative_to

T = TypeVar("T")

KEYS = (
    "name", "game", "seats", "games", "seed", "schedule", "duplicate",
    "move_time", "rules", "players", "deck", "croupier", "against", "max_faults",
)  # fmt: skip


@dataclass(frozen=True)
class Overrides:
    """What replaces a file's keys: a command's options, or the `keys` given from Python."""

    players: int | None = None  # the option for `seats`
    games: int | None = None
    seed: str | None = None
    rule: Mapping[str, str] = field(default_factory=dict)
    deck: str | None = None
    move_time: float | None = None
    max_faults: int | None = None
    keys: Mapping[str, Node] = field(default_factory=dict)


class UncheckedMatch(NamedTuple):
    """A match whose players have yet to be started. Some may be BROKEN."""

    match: Match
    where: str  # of its list of players


def from_file(path: str, overrides: Overrides) -> UncheckedMatch:
    if path != "-" and not Path(path).exists():
        raise BadInput(
            f"{path}: there is no such match file. Check the path, or get one to start from "
            "with `cardcli new koltsina my-bots`"
        )
    root = read_yaml(path, "`game: koltsina` and `players: [greedy, random]`")
    return from_tree(root, Path(path).parent, overrides)


def from_tree(root: Node, folder: Path, overrides: Overrides) -> UncheckedMatch:
    """Paths in `root` are relative to `folder`; those in `overrides`, to where we are."""
    given = Settings(root, KEYS, folder, overrides)
    problems, game = given.problems, given.game()
    entries, where = [], given.where("players")
    with problems.at(where):
        if "players" not in given.nodes:
            raise BadInput(f"nobody plays; add a line like `players: [{game.filler}, random]`")
        entries = read_entries(given.nodes["players"], "players", game, given.folder("players"))
    references = _references(given, game, entries)
    croupier = _croupier(given, game, entries + references)
    everyone = with_both_names([*entries, *references, *filter(None, [croupier])])
    people = any(entry.kind == HUMAN for entry in everyone)
    croupier = croupier and everyone.pop()
    entries, references = everyone[: len(entries)], everyone[len(entries) :]
    setup = given.table(game)
    duplicate = given.get("duplicate", not people, lambda text: parse.flag(text, "`duplicate`"))
    count = overrides.games or given.get("games", None, _games)
    match = Match(
        setup,
        tuple(entries),
        croupier,
        games=count or Match.games,
        seed=overrides.seed or given.get("seed", "", parse.seed),
        schedule=AGAINST if references else given.get("schedule", SCHEDULES[0], _schedule),
        duplicate=duplicate and not isinstance(game, BankingGame),
        name=given.title(),
        references=tuple(references),
        max_faults=overrides.max_faults or given.get("max_faults", None, _max_faults),
    )
    if match.schedule == "gauntlet" and setup.entrants == 1 < len(entries):
        problems.append(
            f"{given.where('schedule')}: a gauntlet needs room for a second player; raise `seats`"
        )
    if references and setup.players == 1:
        problems.append(f"{given.where('against')}: a reference needs a seat too; raise `seats`")
    if problems:
        Problems(problems + broken_entries(match)).check()
    with at("--games" if overrides.games else given.where("games")):
        return UncheckedMatch(match.fitted_to_deck(count), where)


def broken_entries(match: Match) -> list[str]:
    return [entry.complaint for entry in (*match.entries, *match.references) if entry.problem]


def _references(given: "Settings", game: Game, entries: list[Entry]) -> list[Entry]:
    with given.problems.at(given.where("against")):
        if "against" in given.nodes:
            if "schedule" in given.nodes:
                raise BadInput("`against` replaces `schedule`; take one of them out")
            found = read_entries(given.nodes["against"], "against", game, given.folder("against"))
            for name in {each.name for each in found} & {each.name for each in entries} - {""}:
                raise BadInput(f"two players are called {name}; rename one")
            return [replace(entry, filler=True) for entry in found]
    return []


def _max_faults(text: str) -> int:
    return parse.whole(text, "`max_faults`", 1, MOST_GAMES)


def _croupier(given: "Settings", game: Game, punters: list[Entry]) -> Entry | None:
    with given.problems.at(given.where("croupier")):
        if isinstance(game, BankingGame):
            node = given.nodes.get("croupier", Node(game.house, ""))
            croupier = read_entry(node, game, given.folder("croupier"), croupier=True)
            if croupier.name and croupier.name in [entry.name for entry in punters]:
                raise BadInput(f"a punter is also called {croupier.name}; rename one")
            return croupier
        if "croupier" in given.nodes:
            raise BadInput(f"{game.name} has no croupier; take that out")
    return None


def _games(text: str) -> int:
    return parse.whole(text, "`games`", 1, MOST_GAMES)


def _seats(text: str) -> int:
    return parse.whole(text, "`seats`", 1, 10**6)


def _schedule(text: str) -> str:
    return parse.one_of(text, "schedule", SCHEDULES)


class Settings:
    """Reads a file's keys. A bad value is noted in `problems`, so that all are told at once."""

    def __init__(self, root: Node, keys: Collection[str], folder: Path, overrides: Overrides):
        self.root, self._folder, self.overrides = root, folder, overrides
        self.problems = Problems()
        with at(root.where):
            self.own = root.settings("the file", keys, self.problems)
        self.nodes = self.own | dict(overrides.keys)

    def where(self, key: str) -> str:
        return self.nodes.get(key, self.root).where

    def folder(self, key: str) -> Path:
        return Path() if key in self.overrides.keys else self._folder

    def get(self, key: str, default: T, read: Callable[[str], T]) -> T:
        if key in self.nodes:
            with self.problems.at(self.where(key)):
                return read(self.nodes[key].text(f"`{key}`"))
        return default

    def title(self) -> str:
        return self.get("name", "", lambda text: " ".join(text.split()))

    def game(self) -> Game:
        """Overrides change the house rules that they name, and leave the others."""
        if "game" not in self.nodes:
            lines = " or ".join(f"`game: {name}`" for name in games.names())
            self.problems.append(f"{self.root.where}: no game is named; add {lines}")
        if (game_type := self.get("game", None, games.find)) is None:
            raise BadInput("\n".join(self.problems))
        rules_type, chosen = game_type.rules_type, dict[str, Value]()
        for source in filter(None, (self.own.get("rules"), self.overrides.keys.get("rules"))):
            seen = set()
            with self.problems.at(source.where):
                for typed, node in source.pairs("`rules`").items():
                    with self.problems.at(node.where):
                        key, chosen[key] = rules_type.read(typed, node.text(f"`{typed}`"))
                        if key in seen:
                            raise BadInput(f"`{key}` is given twice; keep one")
                        seen.add(key)
        with self.problems.at("--rule"):
            chosen.update(rules_type.read(*pair) for pair in self.overrides.rule.items())
        with self.problems.at("--rule" if self.overrides.rule else self.where("rules")):
            return game_type(rules_type(**chosen))
        return game_type()

    def table(self, game: Game, seats: int | None = None) -> TableSetup:
        """`seats` is the default, if that is not the smallest table."""
        overrides, setup = self.overrides, TableSetup.of(game)
        with self.problems.at("--players" if overrides.players else self.where("seats")):
            setup = TableSetup.of(game, overrides.players or self.get("seats", seats, _seats))
        deck = self.get("deck", None, lambda text: relative_to(self.folder("deck"), text))
        if deck := relative_to(Path(), overrides.deck) if overrides.deck else deck:
            with self.problems.at("--deck" if overrides.deck else self.where("deck")):
                setup = replace(setup, deck=read_deck(deck, game))
        return setup.timed(overrides.move_time or self.get("move_time", None, parse.duration))
