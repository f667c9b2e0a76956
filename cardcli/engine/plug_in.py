"""A plug-in is a game from another package. Its mistakes stop a run, and cost no player a game.

The referee calls the checks here for a plug-in only, so our own games do not pay for them.
"""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from cardcli.engine.game import Display, Game, State, View
from cardcli.errors import BadInput, IllegalMove, RunFailed
from cardcli.wording import brief, printable

_OF_A_STATE = ("turn", "log", "view", "apply", "forfeit", "scores", "details")
_OF_A_VIEW = ("seat", "moves", "to_json")
MOST_MOVES = 10_000  # in one game


def package_of(game: Game) -> str:
    return type(game).__module__.partition(".")[0]


def is_plug_in(game: Game) -> bool:
    return package_of(game) != "cardcli"


def files_of(game: Game) -> list[str]:
    """Return the folders of a plug-in's package, or its one file. Our own games have none."""
    if not is_plug_in(game):
        return []
    package = sys.modules[package_of(game)]
    paths = getattr(package, "__path__", None) or [str(package.__file__)]
    return [os.path.abspath(path) for path in paths]


def has_file(game: Game, file: str) -> bool:
    return _is_among(files_of(game), os.path.abspath(file))


def _is_among(paths: Sequence[str], file: str) -> bool:
    return any(file == path or file.startswith(path + os.sep) for path in paths)


def imports_for(game: Game) -> tuple[list[str], list[str]]:
    """Return the modules that another process needs for a game, and the folders to find them in.

    That process may lack our `sys.path`: the sandbox has no PYTHONPATH, for one.
    """
    searched = set(map(os.path.abspath, sys.path))
    homes = map(os.path.dirname, files_of(game))
    return [type(game).__module__], [home for home in homes if home in searched]


def described(error: BaseException, paths: Sequence[str] = ()) -> str:
    """Put an exception on one line, after the last line of these files or folders that it met."""
    text = brief(f"{type(error).__name__}: {error}".removesuffix(": "), 200)
    places = _places_in(paths, error)
    return printable(f"{places[-1]}: {text}" if places else text)


def _places_in(paths: Sequence[str], error: BaseException) -> list[str]:
    from traceback import walk_tb  # late: only failures pay for it

    places = []
    for frame, line in walk_tb(error.__traceback__):
        file = os.path.abspath(frame.f_code.co_filename)
        if _is_among(paths, file):
            places.append(f"{file}:{line}")
    return places


def has_raised(game: Game, error: BaseException) -> bool:
    """Say whether the exception came out of a plug-in's code."""
    return bool(_places_in(files_of(game), error))


def failed(game: Game, cause: str | BaseException) -> RunFailed:
    if isinstance(cause, BaseException):
        cause = described(cause, files_of(game))
    return RunFailed(
        f"the game `{game.name}` failed, through no fault of a player: {cause}; "
        f"correct the package `{package_of(game)}`, or tell its author"
    )


@contextmanager
def failures_of(game: Game) -> Iterator[None]:
    """Turn an unexpected end of a plug-in's games into one message. Bots' faults never get here."""
    try:
        yield
    except (Exception, SystemExit) as error:
        is_expected = isinstance(error, OSError | BadInput) and not has_raised(game, error)
        if is_expected or isinstance(error, RunFailed) or not is_plug_in(game):
            raise
        raise failed(game, error) from None


def check_start(game: Game, started: tuple[State, Display]) -> None:
    if not (isinstance(started, tuple) and len(started) == 2 and isinstance(started[1], Display)):
        raise failed(game, "`start` must return a state and a `Display`")
    state = started[0]
    _check_members(game, "state", state, _OF_A_STATE)
    if state.turn is not None:
        view = state.view(state.turn)
        _check_members(game, "view", view, _OF_A_VIEW)
        check_view(game, view)


def _check_members(game: Game, what: str, value: object, members: Sequence[str]) -> None:
    for member in members:
        if not hasattr(value, member):
            raise failed(game, f"its {what} has no `{member}`")


def apply(game: Game, state: State, move: str) -> None:
    """Make a move, or raise IllegalMove. Whose mistake an error is depends on the view's `moves`.

    A bot chooses the text, so it must not be able to stop a run with one that the game trips on.
    """
    seat = state.turn or 0
    view = state.view(seat)
    check_view(game, view)
    moves_before = len(state.log)
    if moves_before >= MOST_MOVES:
        raise failed(game, f"`turn` is still not None after {MOST_MOVES:,} moves")
    if str(move) in map(str, view.moves):
        try:
            state.apply(move)
        except IllegalMove:
            cause = f"`apply` refused `{brief(str(move))}`, which is in the view's `moves`"
            raise failed(game, cause) from None
        if len(state.log) != moves_before + 1:
            raise failed(game, "`apply` must add one `(seat, move)` to `log`")
        return
    before = seat, moves_before, view.to_json()
    try:
        state.apply(move)
    except Exception as error:
        if (state.turn, len(state.log), state.view(seat).to_json()) != before:
            raise failed(game, "`apply` changed the game before it refused a move") from None
        why = str(error) if isinstance(error, IllegalMove) else "that is not one of its moves"
        raise IllegalMove(brief(why, 200)) from None


def check_view(game: Game, view: View) -> None:
    """Raise RunFailed unless a bot could use this view. Call it at every move and fault.

    A bot's process reads its views with the game's code. That process cannot be trusted to say
    whose code failed there, so the same is done here. If only a fault led to this check, a wrong
    view would pass its author's tests, and then any bot could stop a run by crashing.
    """
    if not view.moves:
        raise failed(game, "the view of the seat to move has no `moves`")
    if not all(isinstance(move, (game.move_type, str)) for move in view.moves):
        raise failed(game, "one of the view's `moves` is not of its `move_type`")
    text = view.to_json()
    if not isinstance(text, str) or "\n" in text:
        raise failed(game, "`to_json` must return one line of text")
    with failures_of(game):
        read = game.view_from_json(text)
    _check_members(game, "view from `view_from_json`", read, _OF_A_VIEW)
    if (read.seat, _kinds_and_texts(read.moves)) != (view.seat, _kinds_and_texts(view.moves)):
        raise failed(game, "`view_from_json` does not give back the view's `seat` and `moves`")
    for field in getattr(view, "_fields", ()):  # Only a named tuple lists its parts.
        sent = getattr(view, field)
        got = getattr(read, field, None)
        # Texts are compared too, since a class of the game's own may have no `__eq__`.
        if _shown(got) != _shown(sent) and got != sent:
            change = f"{brief(_shown(got))} for {brief(_shown(sent))}"
            raise failed(game, f"`view_from_json` gave {change} in `{field}`")


def _shown(value: object) -> str:
    return re.sub(r" at 0x\w+", "", repr(value))


def _kinds_and_texts(moves: Sequence[object]) -> list[tuple[type, str]]:
    return [(type(move), str(move)) for move in moves]


def final_scores(game: Game, state: State, faults: Sequence[str | None]) -> list[int]:
    """Return the scores, or raise RunFailed unless records, tables and grades can use them.

    A side that forfeited gets none of its stand-in's points, or a crash could beat bad play.
    """
    seats = len(faults)
    scores = state.scores()
    are_in_range = all(type(score) is int and 0 <= score <= game.top_score for score in scores)
    if len(scores) != seats or not are_in_range:
        raise failed(
            game,
            f"`scores` gave {brief(repr(scores))}, not a whole number from 0 to "
            f"{game.top_score} (`top_score`) for each of {seats} seats",
        )
    sizes = [len(values) for values in state.details() if isinstance(values, Sequence)]
    if sizes != [len(game.columns)] * seats:
        raise failed(game, "`details` must give each seat a tuple, with a value for each column")
    sides = game.sides(seats)
    out = {side for side, fault in zip(sides, faults, strict=True) if fault}
    return [0 if side in out else score for side, score in zip(sides, scores, strict=True)]
