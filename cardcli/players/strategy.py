"""This loads a strategy's `choose`, describes its crashes, and plays it in this process."""

import copy
import inspect
import math
import os
import sys
import traceback
from functools import cache, partial
from pathlib import Path
from random import Random
from time import monotonic

from cardcli.engine.game import Game, Robot, State, built_ins
from cardcli.entries.entry import BUILT_IN, FILE, FUNCTION, Entry
from cardcli.errors import Fault
from cardcli.players.clock import set_move_time
from cardcli.players.importing import Clash, import_strategy
from cardcli.players.player import Bot
from cardcli.process.child import Printed
from cardcli.system import signals
from cardcli.wording import brief, suggest

_CARDCLI = str(Path(__file__).parents[1])
_PRINTED = Printed()  # by the strategy files in this process


class Strategy(Bot):
    """A built-in, a function or (with --in-process) a file is timed here, but never stopped."""

    function: Robot | None = None
    rng: Random

    def prepare(self) -> None:
        if self.function:
            return
        if self.entry.kind == FILE:
            _capture_prints()
        self.rng = Random(0)
        set_move_time(self.limit)
        try:
            self.function = load(self.entry, self.game, shared=True)
        except BaseException as error:
            raise self._fault(error) from None
        finally:
            set_move_time(math.inf)
            self.pass_on(_PRINTED)

    def start(self, seat: int, seats: int, seed: str) -> None:
        try:
            self.prepare()
        except Fault as fault:
            self.function = partial(_fail, fault)
        self.rng.seed(int(seed, 16))

    def choose(self, state: State, seat: int) -> object:
        view = state.view(seat)
        set_move_time(self.limit)
        started = monotonic()
        try:
            answer = self.function(view, self.rng)  # type: ignore[misc]
        except BaseException as error:
            fault = self._fault(error)
            if self._is_late(started):
                raise self.too_slow() from None
            raise fault from None
        finally:
            set_move_time(math.inf)
            if _PRINTED.size:
                self.pass_on(_PRINTED)
        if monotonic() - started > self.limit and self._is_late(started):
            raise self.too_slow()
        return answer

    def close(self) -> None:
        self.function = None

    def _is_late(self, started: float) -> bool:
        return monotonic() - max(started, signals.last_resumed()) > self.limit

    def _fault(self, error: BaseException) -> BaseException:
        """Ctrl-C in a function is the caller's own, but `sys.exit()` is the function's crash."""
        caught = {FILE: BaseException, FUNCTION: Exception | SystemExit}
        is_crash = isinstance(error, caught.get(self.entry.kind, Exception))
        if is_crash and not isinstance(error, Clash):
            return self.verdict(crash(error, self.entry))
        return error


@cache
def _capture_prints() -> None:
    sys.stdout = sys.stderr = _PRINTED.as_text()


def _fail(fault: Fault, view: object, rng: Random) -> None:
    raise fault


def load(entry: Entry, game: Game, shared: bool = False, folder: str = "") -> Robot:
    """Return the entry's `choose`, with its params. A `shared` process has other strategies too."""
    _start_folder()  # so that it is remembered before anything changes it
    if folder:
        os.chdir(folder)
    if entry.kind == FILE:
        return _bound(getattr(import_strategy(entry.code, shared), "choose", None), entry)
    if entry.function:
        return _bound(entry.function, entry)
    return _bound(built_ins(game, entry.croupier)[entry.stem], entry)


def crash(error: BaseException, entry: Entry) -> Fault:
    """Describe what a strategy raised, at the last line of its own code that was reached."""
    if isinstance(error, Fault):
        return error
    report = traceback.TracebackException.from_exception(error)
    runner = (os.path.dirname(__file__), "<frozen importlib")
    report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(runner)]
    places = [(frame.filename, frame.lineno) for frame in report.stack]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
    folder = os.path.dirname(next(iter(entry.code), ""))
    own = [(file, line) for file, line in places if _is_own(file, folder, entry)]
    last_line = list(report.format_exception_only())[-1]
    what = brief(last_line, 200) + _advice(error, entry)
    trace = "".join(report.format()).rstrip()
    recorded = brief(type(error).__name__)
    if not own:
        return Fault("crash", what, trace, recorded)
    file, line = own[-1]
    root = os.path.realpath(entry.root) if entry.root else folder
    recorded += f" at {Path(os.path.relpath(file, root)).as_posix()}:{line}"
    return Fault("crash", f"{_short(file)}:{line}: {what}", trace, recorded, has_line=True)


def _advice(error: BaseException, entry: Entry) -> str:
    if isinstance(error, FileNotFoundError):
        missing = os.path.basename(str(error.filename))
        if os.path.isfile(Path(os.path.realpath(entry.path)).parent / missing):
            return f"; open a file beside the bot as Path(__file__).with_name({missing!r})"
    if isinstance(error, ModuleNotFoundError) and entry.kind == FILE:
        return "; install it, or put it beside the bot; outside the sandbox, PYTHONPATH works too"
    return ""


def _is_own(file: str, folder: str, entry: Entry) -> bool:
    inside = folder and file.startswith(folder + os.sep) and "-packages" not in file
    return file in entry.code or bool(inside and not file.startswith(_CARDCLI))


@cache
def _start_folder() -> str:
    """Return the folder where we were before a strategy could change it."""
    return os.getcwd() + os.sep


def _short(path: str) -> str:
    return path.removeprefix(_start_folder())


def _bound(function: object, entry: Entry) -> Robot:
    """Return `choose` with its params, which each copy of a strategy gets afresh."""
    line = getattr(getattr(function, "__code__", None), "co_firstlineno", 1)
    where = f"{_short(entry.path)}:{line}: " if entry.path else ""
    if not callable(function):
        raise Fault("crash", f"{where}there is no `choose`; add `def choose(view, rng):`")
    try:
        signature = inspect.signature(function)
        signature.bind(None, None, **entry.params)
    except TypeError as error:
        raise Fault("crash", where + _why_not_callable(signature, entry, error)) from None
    except ValueError:  # it has no signature to check
        pass
    if entry.kind == BUILT_IN:
        _check_ranges(signature, entry.params)
    params = copy.deepcopy(entry.params | entry.given_params)
    return partial(function, **params) if params else function


def _why_not_callable(signature: inspect.Signature, entry: Entry, error: TypeError) -> str:
    known = list(signature.parameters)[2:]
    unknown = [key for key in entry.params if key not in known]
    takes_any = any(each.kind == each.VAR_KEYWORD for each in signature.parameters.values())
    if unknown and not takes_any:
        fix = suggest(unknown[0], known) if known else "it takes none"
        return f"there is no param `{unknown[0]}`; {fix}"
    fix = "write `def choose(view, rng)`, with a default or a value in `params` for any more"
    return f"`choose` cannot be called ({error}); {fix}"


def _check_ranges(signature: inspect.Signature, params: dict[str, object]) -> None:
    for key, value in params.items():
        (allowed,) = signature.parameters[key].annotation.__metadata__  # Annotated[int, range]
        if type(value) is not int or value not in allowed:
            span = f"from {allowed[0]:,} to {allowed[-1]:,}"
            raise Fault("crash", f"{key} is a whole number {span}, not {brief(repr(value))}")
