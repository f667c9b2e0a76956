"""A server offers the usual three tables, or those of a --tables file."""

import math
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass, replace

from cardcli import games
from cardcli.engine.game import BankingGame, Game
from cardcli.engine.plug_in import is_plug_in
from cardcli.engine.table_setup import TableSetup
from cardcli.entries.entry import HUMAN, Entry, with_names
from cardcli.entries.spec import parse_player, read_entry
from cardcli.errors import BadInput, Problems, at
from cardcli.players.bots import BotCache
from cardcli.players.player import BotSetup
from cardcli.settings.keys import Given, read_settings
from cardcli.settings.node import Node
from cardcli.settings.setup import game_of, table_of, warn_of_ignored_rules
from cardcli.settings.yaml import read_yaml
from cardcli.system import terminal
from cardcli.wording import brief, suggest

MOST_TABLES = 1000
MOVE_TIME = 60.0


@dataclass(frozen=True)
class TableConfig:
    """A TableConfig describes one of the server's tables."""

    name: str
    setup: TableSetup
    robots: tuple[Entry, ...]  # enough for every seat that one may have to fill
    loser_leaves: bool  # a loser passes their seat to the queue
    hints: bool

    @property
    def capacity(self) -> int:
        """This many people can play."""
        setup = self.setup
        return setup.entrants * (setup.seats - setup.croupiers) // setup.players

    def robots_of(self, level: str, taken: Iterable[str]) -> tuple[Entry, ...]:
        """Return the robots of a `level`, with names that are not `taken`; or the table's own."""
        if not level:
            return self.robots
        game = self.setup.game
        robot = parse_player(game.levels[level], game)
        if robot.for_record().is_same_bot(self.robots[0].for_record()):
            return self.robots
        own = [each.name for each in self.robots]
        return tuple(with_names([robot] * len(own), [*taken, *own]))


def read_tables(path: str | None, given: Given, robot: str | None) -> list[TableConfig]:
    problems = Problems()
    rules = given["rules"].pairs("--rule") if "rules" in given else {}
    if path is None:
        root = _usual_tables(rules)
    else:
        root = read_yaml(path, "`tables:` and `- {game: koltsina, seats: 4}`")
    if isinstance(root.value, dict):
        keys = root.settings("the file", ["tables"], problems)
        root = keys.get("tables", Node([], root.where))
        problems.check()
    with at(root.where):
        nodes = root.items("`tables`")
        if not 1 <= len(nodes) <= MOST_TABLES:
            raise BadInput(f"list from 1 to {MOST_TABLES:,} tables, such as `- {{game: koltsina}}`")
    configs = []
    for node in nodes:
        with problems.at(""):
            configs.append(_table(node, _options_for(node, given, robot)))
    problems.check()
    known = dict.fromkeys(name for each in configs for name in each.setup.game.rules)
    for key in rules:
        if key not in known:
            problems.append(
                f"--rule: no table has the house rule `{brief(key)}`; {suggest(key, known)}"
            )
    problems.check()
    return configs


def _rules_of(game_type: type[Game], rules: Mapping[str, Node]) -> dict[str, Node]:
    """Return those of the --rule options that this game has."""
    return {key: value for key, value in rules.items() if key in game_type().rules}


def _usual_tables(rules: Mapping[str, Node]) -> Node:
    tables = []
    for name in games.own_names():
        for seats in _usual_sizes(games.find(name), rules):
            tables.append({"game": name, "seats": seats})
    return Node.of(tables, "")


def _usual_sizes(game_type: type[Game], rules: Mapping[str, Node]) -> list[int]:
    """Return the sizes, largest first. Where people come and go, the largest will do for all."""
    own = {key: node.value for key, node in _rules_of(game_type, rules).items()}
    with at("--rule"):
        game = game_type(game_type.rules_type.of(own))
    sizes = [game.seats_for(size) for size in game_type().table_sizes()[::-1]]
    return sizes[:1] if game.has_bank else sizes


def _options_for(node: Node, given: Given, chosen_robot: str | None) -> Given:
    """Return the command's options as they apply to the game of one table."""
    game_type = read_settings({}, Problems(), node, "table").game
    if game_type and "rules" in given:
        own = _rules_of(game_type, given["rules"].pairs("--rule"))
        given = {key: value for key, value in given.items() if key != "rules"}
        if own:
            given["rules"] = Node(own, "--rule")
    if chosen_robot and game_type and not game_type.has_bank:
        given = {**given, "robot": Node(chosen_robot, "--robot", plain=False)}
    return given


def _table(node: Node, given: Given) -> TableConfig:
    with Problems() as problems:
        settings = read_settings(given, problems, node, "table")
        game = game_of(settings, problems)
        if is_plug_in(game):  # If it failed, its table would hang.
            with at(settings.where("game")):
                raise BadInput(
                    f"a lobby has only cardcli's own games; try `cardcli play {game.name}`"
                )
        if isinstance(game, BankingGame):
            setup = table_of(settings, game.one_round(), problems, game.table_sizes()[-1])
        else:
            setup = table_of(settings, game, problems)
        if not settings.move_time:
            setup = replace(setup, people_time=MOVE_TIME)
        elif setup.bot_time == math.inf:  # a robot that is stuck must not keep the table for ever
            setup = replace(setup, bot_time=MOVE_TIME)
        robots = []
        with problems.at(settings.where("robot")):
            robots = _robots(settings.robot, setup)
        if settings.loser_leaves and game.has_bank:
            with problems.at(settings.where("loser_leaves")):
                raise BadInput("a round has no loser; take that out")
    warn_of_ignored_rules(settings, game, "only a guest who holds the bank can refuse one")
    return TableConfig(settings.name, setup, tuple(robots), settings.loser_leaves, settings.hints)


def _robots(node: Node | None, setup: TableSetup) -> list[Entry]:
    game = setup.game
    if game.has_bank:
        if node:
            raise BadInput(f"{game.name} seats no robots at a shared table; take that out")
        return []
    robot = read_entry(node or Node(game.opponent, ""), game)
    if robot.kind == HUMAN:
        raise BadInput("a robot cannot be `human`; name a built-in, a strategy file or a command")
    others = [replace(robot, name="", stem=robot.name or robot.stem)] * (setup.seats - 2)
    robots = with_names([robot, *others])
    with closing(BotCache(BotSetup(game, setup.bot_time, terminal.quote))) as bots:
        bots.require(robots[:1])
    return robots
