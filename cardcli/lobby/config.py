"""The tables that a server offers: the usual three, or those of a --tables file."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from cardcli import games, parse
from cardcli.engine.game import BankingGame, Game
from cardcli.engine.table_setup import BOT_TIME, TableSetup
from cardcli.entries.entry import HUMAN, Entry, with_names
from cardcli.entries.spec import parse_player, read_entry
from cardcli.errors import BadInput, Problems, at
from cardcli.match.from_file import Overrides, Settings
from cardcli.players.bots import BotCache
from cardcli.process.child import Launcher
from cardcli.settings.node import Node
from cardcli.settings.yaml import read_yaml
from cardcli.system import terminal
from cardcli.wording import brief, suggest

KEYS = ("name", "game", "seats", "rules", "robot", "move_time", "deck", "loser_leaves")
MOST_TABLES = 1000
MOVE_TIME = 60.0


@dataclass(frozen=True)
class TableConfig:
    """One of the server's tables."""

    name: str
    setup: TableSetup
    robots: tuple[Entry, ...]  # enough for every seat that one may have to fill
    loser_leaves: bool  # a loser passes their seat to the queue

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
            for seats in _usual_sizes(games.find(name), overrides.rule)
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
    configs, unused = [], dict(overrides.rule)
    for node in nodes:
        with problems.at(""):
            given = Settings(node, KEYS, Path(path or "").parent, overrides)
            if game_type := Settings(node, KEYS, Path(), overrides).get("game", None, games.find):
                own = _rules_of(game_type, overrides.rule)
                given.overrides = replace(overrides, rule=own)
                unused = {key: value for key, value in unused.items() if key not in own}
            configs.append(_table(given, robot))
    for key in unused if not problems else ():
        known = dict.fromkeys(name for each in configs for name in each.setup.game.rules)
        problems.append(
            f"--rule: no table has the house rule `{brief(key)}`; {suggest(key, known)}"
        )
    Problems(dict.fromkeys(problems)).check()
    return configs


def _rules_of(game_type: type[Game], rules: Mapping[str, str]) -> dict[str, str]:
    """Those of --rule that this game has."""
    return {key: value for key, value in rules.items() if parse.keyword(key) in game_type().rules}


def _usual_sizes(game_type: type[Game], rules: Mapping[str, str]) -> list[int]:
    """Largest first. Where people come and go, the largest will do for all."""
    with at("--rule"):
        game = game_type(game_type.rules_type.of(_rules_of(game_type, rules)))
    sizes = [game.seats_for(size) for size in game_type().table_sizes()[::-1]]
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
    loser_leaves = given.get("loser_leaves", False, lambda text: parse.flag(text, "`loser_leaves`"))
    if loser_leaves and isinstance(game, BankingGame):
        given.problems.append(f"{given.where('loser_leaves')}: a round has no loser; take that out")
    config = TableConfig(given.title(), setup, tuple(robots), loser_leaves)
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
