"""The tables that a server offers: the usual three, or those of a --tables file."""

from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from cardcli import games, terminal
from cardcli.errors import BadInput, Problems, at
from cardcli.files.yaml_reader import read_yaml
from cardcli.files.yaml_tree import Node
from cardcli.game import BankingGame, Game
from cardcli.match.settings import Overrides, Settings
from cardcli.players.bot_cache import BotCache
from cardcli.players.entry import HUMAN, Entry
from cardcli.players.names import with_names
from cardcli.players.spec import parse_player, read_entry
from cardcli.process.launcher import Launcher
from cardcli.table_setup import BOT_TIME, TableSetup

KEYS = ("name", "game", "seats", "rules", "robot", "move_time", "deck")
MOST_TABLES = 1000
MOVE_TIME = 60.0


@dataclass(frozen=True)
class TableConfig:
    """One of the server's tables."""

    name: str
    setup: TableSetup
    robots: tuple[Entry, ...]  # enough for every seat that one may have to fill

    @property
    def capacity(self) -> int:
        """How many people can play."""
        setup = self.setup
        return setup.entrants * (setup.seats - setup.croupiers) // setup.players


def read_tables(path: str | None, overrides: Overrides, robot: str | None) -> list[TableConfig]:
    problems = Problems()
    if path is None:
        usual = [
            {"game": name, "seats": seats}
            for name in games.names()
            for seats in _usual_sizes(games.find(name)())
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
    configs = []
    for node in nodes:
        with problems.at(""):
            configs.append(_table(Settings(node, KEYS, Path(path or "").parent, overrides), robot))
    Problems(dict.fromkeys(problems)).check()
    return configs


def _usual_sizes(game: Game) -> list[int]:
    """Largest first. Where people come and go, the largest will do for all."""
    sizes = game.table_sizes()[::-1]
    return sizes[:1] if isinstance(game, BankingGame) else sizes


def _table(given: Settings, chosen_robot: str | None) -> TableConfig:
    game, robots = given.game(), []
    if isinstance(game, BankingGame):
        setup = given.table(game.one_round(), game.table_sizes()[-1])
    else:
        setup = given.table(game)
    with given.problems.at("--robot" if chosen_robot else given.where("robot")):
        if not isinstance(game, BankingGame):
            if chosen_robot or "robot" not in given.nodes:
                robot = parse_player(chosen_robot or game.opponent, game)
            else:
                robot = read_entry(given.nodes["robot"], game, given.folder("robot"))
            _admit(robot, game)
            others = [replace(robot, name="", stem=robot.name or robot.stem)] * (setup.seats - 2)
            robots = with_names([robot, *others])
        elif "robot" in given.nodes:
            raise BadInput(f"{game.name} seats no robots at a shared table; take that out")
    if "move_time" not in given.nodes and not given.overrides.move_time:
        setup = replace(setup, people_time=MOVE_TIME)
    config = TableConfig(given.title(), setup, tuple(robots))
    given.problems.check()
    return config


def _admit(robot: Entry, game: Game) -> None:
    if robot.kind == HUMAN:
        raise BadInput("a robot cannot be `human`; name a built-in, a strategy file or a command")
    with (
        closing(Launcher()) as launcher,
        closing(BotCache(game, BOT_TIME, terminal.quote, launcher)) as bots,
    ):
        if fault := bots.admit(robot):
            raise BadInput(f"the robot cannot start: {fault.cause}")
