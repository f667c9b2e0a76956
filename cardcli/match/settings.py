"""The keys of a match file, checked and made into a Match. Options come the same way."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from cardcli import games, values
from cardcli.cards import Cards
from cardcli.errors import BadInput, Problems, at
from cardcli.files.deck import read_deck
from cardcli.files.nodes import Node
from cardcli.files.text import relative_to
from cardcli.files.yaml_file import read_yaml
from cardcli.game import Game
from cardcli.house_rules import HouseRules
from cardcli.match.entries import read_entries, read_entry
from cardcli.match.schedule import BOT_TIME, MOST_GAMES, SCHEDULES, Match
from cardcli.players.entry import HUMAN, christened

T = TypeVar("T")

KEYS = (
    "name", "game", "seats", "games", "seed", "schedule", "duplicate",
    "move_time", "rules", "players", "deck", "croupier",
)  # fmt: skip


class Draft(NamedTuple):
    """A match whose players have yet to be started."""

    match: Match
    broken: Problems  # the entries left out of it
    where: str  # of its list of players


def from_file(path: str, overrides: Mapping[str, Node]) -> Draft:
    if path != "-" and not Path(path).exists():
        raise BadInput(
            f"{path}: there is no such match file. Check the path, or get one to start from "
            "with `cardcli new koltsina my-bots`"
        )
    root = read_yaml(path, "`game: koltsina` and `players: [greedy, random]`")
    return from_nodes(root, Path(path).parent, overrides)


def from_nodes(root: Node, folder: Path, overrides: Mapping[str, Node]) -> Draft:
    """Paths in `root` are relative to `folder`; those in `overrides`, to where we are."""
    given = Settings(root, KEYS, folder, overrides)
    problems = given.problems
    game = given.game()
    rules = given.rules(game)
    broken = Problems()
    entries, where = [], given.where("players")
    with problems.at(where):
        if "players" not in given.nodes:
            raise BadInput(f"nobody plays; add a line like `players: [{game.filler}, random]`")
        entries = read_entries(given.nodes["players"], game, given.folder("players"), broken)
    croupier = None
    with problems.at(given.where("croupier")):
        if game.croupiers:
            node = given.nodes.get("croupier", Node(next(iter(game.croupiers)), ""))
            croupier = read_entry(node, game, given.folder("croupier"), croupier=True)
            if croupier.name and croupier.name in [entry.name for entry in entries]:
                raise BadInput(f"a punter is also called {croupier.name}; rename one")
        elif "croupier" in given.nodes:
            raise BadInput(f"{game.name} has no croupier; take that out")
    entries = christened([*entries, croupier] if croupier else entries)
    people = any(entry.kind == HUMAN for entry in entries)
    croupier = croupier and entries.pop()
    seats, chairs, entrants = given.table(game, rules)
    duplicate = given.get("duplicate", not people, lambda text: values.flag(text, "`duplicate`"))
    match = Match(
        game,
        rules,
        seats,
        chairs,
        entrants,
        tuple(entries),
        croupier,
        games=given.get("games", 12, read_games),
        seed=given.get("seed", "", read_seed),
        schedule=given.get("schedule", SCHEDULES[0], _schedule),
        duplicate=duplicate and not game.croupiers,
        bot_time=given.move_time(),
        people_time=given.move_time(None),
        deck=given.deck(game, rules),
        name=given.get("name", "", lambda text: " ".join(text.split())),
    )
    if match.schedule == "gauntlet" and entrants == 1 < len(entries):
        problems.append(
            f"{given.where('schedule')}: a gauntlet needs room for a second player; raise `seats`"
        )
    if problems:
        Problems(problems + broken).check()
    with at(given.where("games" if "games" in given.nodes else "deck")):
        match = fitted_to_deck(match, "games" in given.nodes)
    return Draft(match, broken, where)


def fitted_to_deck(match: Match, games_given: bool) -> Match:
    if not match.deck:
        return match
    if games_given and match.games > match.games_in_deck:
        raise BadInput(
            f"the deck's {values.counted(len(match.deck), 'pack')} can deal "
            f"{values.counted(match.games_in_deck, 'game')}, not {match.games:,}; "
            "ask for fewer, or add packs"
        )
    return match if games_given else replace(match, games=match.games_in_deck)


def read_games(text: str) -> int:
    return values.whole(text, "`games`", 1, MOST_GAMES)


def read_seed(text: str) -> str:
    if not text.strip() or values.printable(text) != text:
        raise BadInput("a seed is a number or one line of text")
    return text


def _schedule(text: str) -> str:
    return values.one_of(text, "schedule", SCHEDULES)


class Settings:
    """Reads one key at a time. A bad value is noted in `problems`, and its default stands in."""

    def __init__(
        self, root: Node, keys: tuple[str, ...], folder: Path, overrides: Mapping[str, Node]
    ) -> None:
        self.root, self._folder, self.overrides = root, folder, overrides
        self.problems = Problems()
        with at(root.where):
            self.own = root.settings("the file", keys, self.problems)
        self.nodes = self.own | dict(overrides)

    @classmethod
    def of(cls, overrides: Mapping[str, Node]) -> "Settings":
        """For a command that has options but no file."""
        return cls(Node({}, ""), (), Path(), overrides)

    def where(self, key: str) -> str:
        return self.nodes.get(key, self.root).where

    def folder(self, key: str) -> Path:
        return Path() if key in self.overrides else self._folder

    def get(self, key: str, default: T, read: Callable[[str], T]) -> T:
        if key in self.nodes:
            with self.problems.at(self.where(key)):
                return read(self.nodes[key].text(f"`{key}`"))
        return default

    def move_time(self, default: float | None = BOT_TIME) -> float | None:
        return self.get("move_time", default, values.duration)

    def game(self) -> Game:
        if "game" not in self.nodes:
            lines = " or ".join(f"`game: {name}`" for name in games.names())
            self.problems.append(f"{self.root.where}: no game is named; add {lines}")
        if (game := self.get("game", None, games.find)) is None:
            raise BadInput("\n".join(self.problems))
        return game

    def rules(self, game: Game) -> HouseRules:
        """Overrides change the rules that they name, and leave the others."""
        chosen: dict[str, Any] = {}
        for source in filter(None, (self.own.get("rules"), self.overrides.get("rules"))):
            seen = set()
            with self.problems.at(source.where):
                for typed, node in source.pairs("`rules`").items():
                    with self.problems.at(node.where):
                        key, chosen[key] = game.rules.read(typed, node.text(f"`{typed}`"))
                        if key in seen:
                            raise BadInput(f"`{key}` is given twice; keep one")
                        seen.add(key)
        with self.problems.at(self.where("rules")):
            return game.rules(**chosen)
        return game.rules()

    def table(self, game: Game, rules: HouseRules) -> tuple[int, int, int]:
        """A table's seats, chairs and entrants, as Match has them."""
        seats = asked = game.table_for(1, rules)
        with self.problems.at(self.where("seats")):
            asked = self.get("seats", asked, lambda text: values.whole(text, "`seats`", 1, 10**6))
            seats = game.table_for(asked, rules)
        apart = int(bool(game.croupiers))
        sides = len(set(game.sides(seats, rules)))
        if asked <= apart or (sides < seats and asked < seats - 1):
            why = "the croupier has a seat too" if apart else f"teams need {seats} seats"
            self.problems.append(f"{self.where('seats')}: {why}; make it {seats}")
        return seats, sides - apart, min(asked, sides) - apart

    def deck(self, game: Game, rules: HouseRules) -> tuple[Cards, ...]:
        def read(text: str) -> tuple[Cards, ...]:
            deck = read_deck(relative_to(self.folder("deck"), text), game.pack(rules))
            if len(deck) < (needed := game.packs_per_game(rules)):
                raise BadInput(
                    f"a game takes {needed:,} packs, one a round, and {text} has {len(deck):,}; "
                    "add packs, or set the house rule `rounds` lower"
                )
            return deck

        return self.get("deck", (), read)
