"""The tables that a server offers: the usual three, or those of a --tables file."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from cardcli import games, terminal
from cardcli.cards import Cards
from cardcli.errors import BadInput, Problems, at
from cardcli.files.nodes import Node
from cardcli.files.yaml_file import read_yaml
from cardcli.game import Game
from cardcli.house_rules import HouseRules
from cardcli.match.entries import read_entry
from cardcli.match.schedule import BOT_TIME
from cardcli.match.settings import Settings
from cardcli.players.bot_cache import BotCache
from cardcli.players.entry import HUMAN, Entry, christened
from cardcli.process.launcher import Launcher

KEYS = ("name", "game", "seats", "rules", "robot", "move_time", "deck")
MOST_TABLES = 1000
MOVE_TIME = 60.0


@dataclass(frozen=True)
class Plan:
    name: str
    game: Game
    rules: HouseRules
    seats: int
    capacity: int  # people
    drop_in: bool
    robots: tuple[Entry, ...]  # enough for every seat that one may have to fill
    move_time: float | None
    deck: tuple[Cards, ...]


def read_plans(path: str | None, overrides: Mapping[str, Node]) -> list[Plan]:
    problems = Problems()
    if path is None:
        usual = [
            {"game": name, "seats": seats}
            for name in games.names()
            for seats in _usual_sizes(games.find(name))
        ]
        root = Node.of(usual, "")
    else:
        root = read_yaml(path, "`tables:` and `- {game: koltsina, seats: 4}`")
    if isinstance(root.value, dict):
        root = root.settings("the file", ["tables"], problems).get("tables", Node([], root.where))
        problems.check()
    with at(root.where):
        nodes = root.items("`tables`")
        if not 1 <= len(nodes) <= MOST_TABLES:
            raise BadInput(f"list from 1 to {MOST_TABLES:,} tables, such as `- {{game: koltsina}}`")
    plans = []
    for node in nodes:
        with problems.at(""):
            plans.append(_plan(Settings(node, KEYS, Path(path or "").parent, overrides)))
    Problems(dict.fromkeys(problems)).check()
    return plans


def _usual_sizes(game: Game) -> list[int]:
    """Largest first. Where people come and go, the largest will do for all."""
    sizes = game.table_sizes(game.rules())[::-1]
    return sizes[:1] if game.one_round(game.rules()) is not None else sizes


def _plan(given: Settings) -> Plan:
    game = given.game()
    rules = given.rules(game)
    round_rules = game.one_round(rules)
    if round_rules is not None:
        rules = round_rules
        given.nodes.setdefault("seats", Node(str(game.table_sizes(rules)[-1]), ""))
    seats, chairs, entrants = given.table(game, rules)
    robots: list[Entry] = []
    with given.problems.at(given.where("robot")):
        if round_rules is None:
            node = given.nodes.get("robot", Node(game.opponent, ""))
            robot = read_entry(node, game, given.folder("robot"))
            _admit(robot, game)
            others = [replace(robot, name="", stem=robot.name or robot.stem)] * (seats - 2)
            robots = christened([robot, *others])
        elif "robot" in given.own:
            raise BadInput(f"{game.name} seats no robots at a shared table; take that out")
    plan = Plan(
        given.get("name", "", lambda text: " ".join(text.split())),
        game,
        rules,
        seats,
        entrants * (seats - bool(game.croupiers)) // chairs,
        round_rules is not None,
        tuple(robots),
        given.move_time(MOVE_TIME),
        given.deck(game, rules),
    )
    given.problems.check()
    return plan


def _admit(robot: Entry, game: Game) -> None:
    if robot.kind == HUMAN:
        raise BadInput("a person is no robot; name a built-in, a strategy file or a command")
    with (
        closing(Launcher()) as launcher,
        closing(BotCache(game, BOT_TIME, terminal.quote, launcher)) as bots,
    ):
        if fault := bots.admit(robot):
            raise BadInput(f"the robot cannot start: {fault.cause}")
