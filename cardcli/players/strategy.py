"""A strategy file or a built-in, running in this process."""

import copy
import inspect
import os
import threading
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from time import monotonic
from typing import Any

from cardcli import system
from cardcli.errors import BadInput, Fault, Quit, brief, suggest
from cardcli.game import Game
from cardcli.house_rules import HouseRules
from cardcli.players.bot import Bot, Voice
from cardcli.players.entry import FILE, Entry
from cardcli.players.neighbours import FINDER, NOWHERE, Neighbourhood
from cardcli.players.watch import BUSY, SILENT, THINKING, Watch


class Tainted(BaseException):
    """Something went wrong that another bot in this process may have caused."""


class Strategy(Bot):
    def __init__(
        self, entry: Entry, game: Game, move_time: float | None, voice: Voice, watch: Watch
    ) -> None:
        super().__init__(entry, game, move_time, voice)
        self.watch = watch
        self.function: Callable[..., Any] | None = None
        self.home = NOWHERE
        self.rng = Random(0)

    def prepare(self) -> None:
        if self.function:
            return
        entry = self.entry
        self.watch.stamps[BUSY] = monotonic()
        try:
            if entry.kind == FILE:
                self.home = Neighbourhood(entry.path, entry.code)
                function = getattr(self.home.load(), "choose", None)
            else:
                function = (self.game.croupiers if entry.croupier else self.game.robots)[entry.stem]
        except BaseException as error:
            raise self._crash(error) from None
        finally:
            self._pass_on()
        self.function = _bound(function, entry)
        try:
            self.game.check_params(entry.stem if entry.kind != FILE else "", entry.params)
        except BadInput as error:
            raise Fault("crash", str(error)) from None

    def start(self, seat: int, seats: int, rules: HouseRules, seed: str) -> None:
        self.rng.seed(int(seed, 16))
        try:
            self.prepare()
        except Fault as fault:
            self.function = partial(_fail, fault)

    def choose(self, view: Any) -> Any:
        watch, home = self.watch, self.home
        if home.names or FINDER.current.names:
            home.enter()
        FINDER.current = home
        watch.stamps[THINKING] = started = monotonic()
        try:
            answer = self.function(view, self.rng)  # type: ignore[misc]
        except BaseException as error:
            self._check_clock(started)
            raise self._crash(error) from None
        else:
            if monotonic() - started > self.limit:
                self._check_clock(started)
        finally:
            watch.stamps[THINKING] = 0.0
            if watch.spool[0] != SILENT:
                self._pass_on()
        return answer

    def close(self) -> None:
        self.function, self.home = None, NOWHERE

    def _pass_on(self) -> None:
        if self.watch.spool[0] != SILENT:
            self.voice(self.entry.name, self.watch.printed())

    def _check_clock(self, started: float) -> None:
        if monotonic() - max(started, self.watch.resumed) > self.limit:
            if threading.active_count() > 1:  # whose thread took the time?
                raise Tainted
            raise self.too_slow()

    def _crash(self, error: BaseException) -> BaseException:
        if isinstance(error, Fault):
            return error
        if self.watch.watched:
            if self.watch.is_disturbed() or _may_be_anothers(error, self.home):
                return Tainted()
        elif isinstance(error, KeyboardInterrupt):
            if self.entry.kind == FILE:  # under --debug, this is how to find an endless loop
                error.add_note(_described(error, self.entry).trace)
            return error
        elif type(error).__name__ == "BdbQuit":
            return Quit()
        return _described(error, self.entry)


def _may_be_anothers(error: BaseException, home: Neighbourhood) -> bool:
    """Something shared ran out, a warning was made an error, or another strategy's code ran."""
    frames = traceback.walk_tb(error.__traceback__)
    return (
        isinstance(error, MemoryError | Warning)
        or getattr(error, "errno", 0) in system.EXHAUSTED
        or any(home.is_anothers(frame.f_globals) for frame, _ in frames)
    )


def _fail(fault: Fault, view: object, rng: Random) -> None:
    raise fault


def _described(error: BaseException, entry: Entry) -> Fault:
    report = traceback.TracebackException.from_exception(error)
    runner = (os.path.dirname(__file__), "<frozen importlib")
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(runner)]
    places = [(frame.filename, frame.lineno) for frame in report.stack]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
    own = [f"{_short(file)}:{line}: " for file, line in places if file in entry.code]
    what = brief(list(report.format_exception_only())[-1], 200)
    missing = os.path.basename(str(getattr(error, "filename", "")))
    if isinstance(error, FileNotFoundError) and Path(entry.path, "..", missing).resolve().is_file():
        what += f"; open a file beside the bot as Path(__file__).with_name({missing!r})"
    return Fault("crash", f"{own[-1] if own else ''}{what}", "".join(report.format()).rstrip())


def _short(path: str) -> str:
    return path.removeprefix(os.getcwd() + os.sep)


def _bound(function: Any, entry: Entry) -> Callable[..., Any]:
    """`choose` with its params, which each copy of a strategy gets afresh."""
    line = getattr(getattr(function, "__code__", None), "co_firstlineno", 1)
    where = f"{_short(entry.path)}:{line}: " if entry.path else ""
    if not callable(function):
        raise Fault("crash", f"{where}there is no `choose`; add `def choose(view, rng):`")
    try:
        signature = inspect.signature(function)
        signature.bind(None, None, **entry.params)
    except TypeError as error:
        known = list(signature.parameters)[2:]
        unknown = [key for key in entry.params if key not in known]
        if unknown and "unexpected" in str(error):
            fix = suggest(unknown[0], known) if known else "it takes none"
            raise Fault("crash", f"{where}there is no param `{unknown[0]}`; {fix}") from None
        fix = "write `def choose(view, rng)`, with a default or a value in `params` for any more"
        raise Fault("crash", f"{where}`choose` cannot be called ({error}); {fix}") from None
    except ValueError:  # it has no signature to check
        pass
    bound: Callable[..., Any] = function
    return partial(bound, **copy.deepcopy(entry.params)) if entry.params else bound
