"""Loads the games that other packages add by entry point. Only a name that is not ours needs it."""

import inspect
import io
import pickle
import re
import sys
from contextlib import redirect_stdout
from dataclasses import Field, fields
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from importlib.util import find_spec

from cardcli.engine import plug_in
from cardcli.engine.game import Game
from cardcli.engine.house_rules import HouseRules
from cardcli.errors import BadInput, GameUnavailable, RunFailed
from cardcli.wording import brief, listed, printable

GROUP = "cardcli.games"
_ATTRIBUTES = {
    "name": (str, "text"),
    "summary": (str, "text"),
    "move_type": (type, "a class"),
    "top_score": (int, "a whole number"),
}
# A module is imported only once, so a second try would not show what the first one did.
_tried: dict[str, type[Game] | GameUnavailable] = {}


class _Flaw(Exception):
    """It says what is wrong with a plug-in, and then how to correct that."""


@cache
def declared() -> dict[str, list[EntryPoint]]:
    """Return the entry points by name. None of their code is run."""
    try:
        points = entry_points(group=GROUP)
    except (OSError, TypeError, ValueError) as error:
        raise GameUnavailable(
            "games from other packages cannot be found, since some installed package has a damaged "
            f"entry_points.txt ({plug_in.described(error)}); install that package again"
        ) from None
    found: dict[str, list[EntryPoint]] = {}
    for point in sorted(points, key=lambda point: (point.name, _package(point))):
        found.setdefault(point.name, []).append(point)
    return found


def _package(point: EntryPoint) -> str:
    name = point.dist and point.dist.name
    return f"`{name or point.value}`"


def refusal(name: str, why: str) -> GameUnavailable:
    packages = [_package(point) for point in declared()[name]]
    noun = "package" if len(packages) == 1 else "packages"
    return GameUnavailable(
        printable(f"the game `{name}` from the {noun} {listed(packages)} cannot be used: {why}")
    )


def load(name: str) -> type[Game]:
    """Return a declared game, or raise GameUnavailable."""
    if name not in _tried:
        try:
            _tried[name] = _checked(name, *declared()[name])
        except _Flaw as flaw:
            _tried[name] = refusal(name, str(flaw))
    result = _tried[name]
    if isinstance(result, GameUnavailable):
        raise result
    return result


def failure_behind(error: Exception) -> RunFailed | None:
    """Return the message for an exception, if it came out of a game that was loaded here."""
    for game in _tried.values():
        if isinstance(game, type) and plug_in.has_raised(game(), error):
            return plug_in.failed(game(), error)
    return None


def _checked(name: str, point: EntryPoint, *others: EntryPoint) -> type[Game]:
    if others:
        raise _Flaw("each of them claims that name; uninstall all but one")
    if not re.fullmatch("[a-z][a-z0-9_-]*", name):
        raise _Flaw("a name has only a-z, 0-9, `-` and `_`, and starts with a letter; rename it")
    if not re.fullmatch(r"\w[\w.]* *: *[\w.]+", point.value):
        raise _Flaw(f"its entry point is `{brief(point.value)}`; write it as `mypackage:GAME`")
    keyboard = sys.stdin
    sys.stdin = io.StringIO()  # A module that asks for input must not hold up the other games.
    try:
        with redirect_stdout(io.StringIO()) as printed:
            game = _checked_class(point.load(), point)
            _check_rules(game.rules_type)
            _check_use(game())
    except _Flaw:
        raise
    except (Exception, SystemExit) as error:
        cause = plug_in.described(error, _files(point))
        raise _Flaw(f"loading it failed ({cause}); correct the package, or uninstall it") from None
    finally:
        sys.stdin = keyboard
    if printed.getvalue():
        raise _Flaw(
            f"it prints `{brief(printed.getvalue())}` as it loads, which would spoil the tables; "
            "take that `print` out"
        )
    return game


def _files(point: EntryPoint) -> list[str]:
    """Return the folders or the file of a package that may have failed to import."""
    spec = find_spec(point.module.partition(".")[0])
    if spec is None:
        return []
    return list(spec.submodule_search_locations or [str(spec.origin)])


def _checked_class(game: object, point: EntryPoint) -> type[Game]:
    if not (isinstance(game, type) and issubclass(game, Game)):
        raise _Flaw(
            f"`{point.value}` is not a subclass of `cardcli.engine.Game`; "
            "let the entry point name the class itself"
        )
    if inspect.isabstract(game):
        missing = listed([f"`{method}`" for method in sorted(game.__abstractmethods__)])
        raise _Flaw(f"its class lacks {missing}; add what is missing")
    for attribute, (kind, in_words) in _ATTRIBUTES.items():
        if not isinstance(getattr(game, attribute, None), kind):
            raise _Flaw(f"its class needs `{attribute}`; set that to {in_words}")
    if game.name != point.name:
        raise _Flaw(f"its class has the `name` `{brief(game.name)}`; use one name in both places")
    return game


def _check_rules(rules_type: type[HouseRules]) -> None:
    if any(isinstance(value, Field) for value in vars(rules_type).values()):
        raise _Flaw("its house rules are no dataclass; put `@dataclass(frozen=True)` above them")
    for field in fields(rules_type):
        if "meaning" not in field.metadata:
            raise _Flaw(f"`{field.name}` is no house rule; declare it with `rule`")
    try:
        rules_type.of(rules_type())  # as they are read back from a record
    except BadInput as error:
        raise _Flaw(f"a default is not allowed ({error}); correct its `among` or `most`") from None


def _check_use(game: Game) -> None:
    if game.top_score < 1 and not game.has_bank:
        raise _Flaw("its `top_score` is less than 1; set it to the highest score of a game")
    for robot in "random", game.filler, game.opponent:
        if robot not in game.robots:
            raise _Flaw(f"its `robots` lack `{robot}`; add that, as `Game.robots` has `random`")
    sizes = game.table_sizes()
    if not sizes or not all(isinstance(size, int) and size > 1 for size in sizes):
        raise _Flaw("`seats_for(1)` gives no table; let it return the fewest seats, 2 or more")
    pickle.dumps(game)  # as it travels to a worker
