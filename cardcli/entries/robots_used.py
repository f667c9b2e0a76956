"""Finding where a hand-in's Python code uses a built-in robot or the coach. It runs nothing."""

import ast
import re
from contextlib import suppress
from pathlib import Path

from cardcli.engine import plug_in
from cardcli.engine.game import Game
from cardcli.entries import folders, sources
from cardcli.entries.entry import Entry
from cardcli.errors import BadInput
from cardcli.wording import brief, printable

# These words count anywhere in a dotted name that starts with `cardcli`, so that the paths of
# earlier releases count too, and so do the modules that only pass a robot on.
_ROBOTS = ("expert", "medium", "easy", "greedy", "random", "flat", "house", "strict")
_ANY_ROBOT = ("robot", "robots", "croupiers", "built_ins", "stand_in")
_COACH = ("coach", "judging", "review", "hint", "tutor")
_UNNAMED = "a built-in robot"
_GAMES = (".Koltsina", ".Schtoss", ".GAME", ".find")  # Calling one of these gives a game.
_IMPORTERS = ("import_module", "__import__")


def robots_used(entry: Entry, game: Game) -> tuple[str, ...]:
    """Return each use with its first place, as in "the built-in `expert` (bot.py:3)"."""
    packages = {"cardcli", plug_in.package_of(game)}
    trees = _code_that_plays(entry, packages)
    # A bot beside a game's package has that among its helpers, but did not write it.
    trees = {path: tree for path, tree in trees.items() if not plug_in.has_file(game, path)}
    names = _Names(packages)
    for _ in range(2):  # A name may be given its meaning further on, or in another file.
        found = {path: names.in_tree(tree) for path, tree in trees.items()}
    places: dict[str, str] = {}
    for path, lines in found.items():
        for line, dotted in lines:
            places.setdefault(_use_of(dotted, game), f"{printable(brief(Path(path).name))}:{line}")
    places.pop("", None)
    if any(use not in (_UNNAMED, "the coach") for use in places) or names.loads_only_files():
        places.pop(_UNNAMED, None)
    return tuple(f"{use} ({place})" for use, place in places.items())


def _use_of(dotted: str, game: Game) -> str:
    parts = dotted.split(".")
    if parts[0] != "cardcli":  # In another package, our words may mean anything.
        for name, robot in game.robots.items():
            function = getattr(robot, "__name__", name)
            if dotted.endswith((f".{name}", f".{function}")):
                return f"the built-in `{name}`"
        return _UNNAMED if "robots" in parts else ""
    if any(part in _COACH for part in parts):
        return "the coach"
    for part in parts:
        if part in _ROBOTS:
            return f"the built-in `{part}`"
    if any(part in _ANY_ROBOT for part in parts):
        return _UNNAMED
    return ""


def _code_that_plays(entry: Entry, packages: set[str]) -> dict[str, ast.Module]:
    """Parse the bot's files by path, with any other file of its folder that they import.

    Those are found by name alone, since a bot may add to `sys.path` or call `import_module`.
    """
    code = dict(entry.code)
    others = []
    if entry.root:
        others = folders.python_files(Path(entry.root))
    elif entry.words and entry.path.endswith(".py"):
        others = list(Path(entry.path).parent.glob("*.py"))
    unread = {}
    for file in others:
        with suppress(BadInput):  # The bot cannot read it either.
            unread[str(file)] = sources.read_source(file)
    all_text = "\n".join((code | unread).values())
    if not any(package in all_text for package in packages):
        return {}

    wanted = set(re.findall(r"[\w-]+", " ".join(entry.words)))
    if entry.words and not entry.path.endswith(".py"):  # A shell script may start Python.
        wanted.update(re.findall(r"[\w-]+", entry.source()))
    trees: dict[str, ast.Module] = {}
    while True:
        for path, text in code.items():
            trees[path] = sources.parsed(text)
            wanted |= _modules_named(trees[path])
        wanted -= {_module_of(path) for path in trees}
        code = {path: text for path, text in unread.items() if _module_of(path) in wanted}
        if not code:
            return trees


def _module_of(path: str) -> str:
    file = Path(path)
    return file.parent.name if file.stem in ("__init__", "__main__") else file.stem


def _modules_named(tree: ast.Module) -> set[str]:
    """Return every part of the name of each module that may be the student's own."""
    modules = [module for _, module in sources.imports(tree)]
    modules += [_imported_by_call(node) for node in ast.walk(tree)]
    own = [module for module in modules if not sources.is_reserved(module.partition(".")[0])]
    return {part for module in own for part in module.split(".")}


def _imported_by_call(node: ast.AST) -> str:
    """Return the module that `import_module` or `__import__` is given as a literal, if any."""
    if not isinstance(node, ast.Call):
        return ""
    if getattr(node.func, "attr", getattr(node.func, "id", "")) not in _IMPORTERS:
        return ""
    name = _literal(node, 0, "name")
    if name.startswith("."):
        return _literal(node, 1, "package") + name
    return name


def _literal(call: ast.Call, place: int, keyword: str) -> str:
    """Return an argument if it is a literal string, and else nothing."""
    given = call.args[place : place + 1]
    given += [each.value for each in call.keywords if each.arg == keyword]
    return _text(given[0]) if given else ""


def _text(node: ast.AST) -> str:
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return node.value
    return ""


class _Names:
    """This works out which part of the packages each expression stands for, as a dotted name."""

    def __init__(self, packages: set[str]) -> None:
        self.packages = packages
        self.aliases = {package: package for package in packages}
        self.asked_for: set[str] = set()  # the names that `cardcli.robot` is called with

    def _is_in_a_package(self, dotted: str) -> bool:
        return dotted.partition(".")[0] in self.packages

    def loads_only_files(self) -> bool:
        """`cardcli.robot` also loads a strategy file, which is the student's own."""
        return bool(self.asked_for) and all(name.endswith(".py") for name in self.asked_for)

    def in_tree(self, tree: ast.Module) -> list[tuple[int, str]]:
        """Return each dotted name of the packages that the code has, after its line."""
        nodes = list(ast.walk(tree))
        found = []
        for node in nodes:
            if isinstance(node, ast.Import | ast.ImportFrom):
                found += [(node.lineno, dotted) for dotted in self._imported(node, nodes)]
        meanings: dict[ast.AST, str] = {}
        for node in reversed(nodes):  # The parts of an expression come before the whole.
            if isinstance(node, ast.expr):
                dotted = self._meaning(node, meanings)
                if self._is_in_a_package(dotted):
                    meanings[node] = dotted
                    found.append((node.lineno, dotted))
            elif isinstance(node, ast.Assign) and node.value in meanings:
                target = node.targets[0]
                if isinstance(target, ast.Name):
                    self.aliases.setdefault(target.id, meanings[node.value])
        return sorted(found)

    def _imported(self, node: ast.Import | ast.ImportFrom, nodes: list[ast.AST]) -> list[str]:
        """Learn the names that a statement gives to parts of the packages, and return those."""
        start = ""
        if isinstance(node, ast.ImportFrom):
            start = f"{'.' * node.level}{node.module}."
        parts = []
        for alias in node.names:
            dotted = start + alias.name
            if self._is_in_a_package(dotted):
                parts.append(dotted)
                self.aliases[alias.asname or alias.name] = dotted
                if alias.name == "*":
                    self._learn_star(start, nodes)
        return parts

    def _learn_star(self, start: str, nodes: list[ast.AST]) -> None:
        """After `import *`, a name that the file uses and never defines may come from there."""
        used = set()
        defined = set()
        for node in nodes:
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
                used.add(node.id)
            else:
                defined |= {getattr(node, key, None) for key in ("id", "name", "arg", "asname")}
        for name in used - defined:
            self.aliases.setdefault(name, start + name)

    def _meaning(self, node: ast.expr, meanings: dict[ast.AST, str]) -> str:
        if isinstance(node, ast.Name):
            return self.aliases.get(node.id, "")
        if isinstance(node, ast.Attribute):
            if node.attr == "cardcli":  # as in `helper.cardcli`
                return "cardcli"
            return f"{meanings.get(node.value)}.{node.attr}"
        if isinstance(node, ast.Subscript):
            whole = meanings.get(node.value, "")
            if whole.endswith((".robots", ".croupiers")):
                return f"{whole}.{_text(node.slice)}"
        if not isinstance(node, ast.Call):
            return ""
        if getattr(node.func, "id", "") == "getattr" and node.args:
            return f"{meanings.get(node.args[0])}.{_literal(node, 1, '')}"
        called = meanings.get(node.func, "")
        if called.endswith(".robot"):
            name = _literal(node, 1, "name").lower()
            self.asked_for.add(name)
            if name == "hard":
                name = "expert"
            return f"{called}.{name}" if name in _ROBOTS else called
        if called.endswith(_GAMES):
            return called
        return _imported_by_call(node)
