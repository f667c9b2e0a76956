"""`practice`: a person's worst positions again, and which of them are due."""

import math
from collections.abc import Iterable
from datetime import date
from pathlib import Path
from typing import NamedTuple, cast

from cardcli.cards import spell
from cardcli.coach.history import Mistake, warn_of_game
from cardcli.coach.text import comparison
from cardcli.engine.game import Game
from cardcli.engine.prompt import Prompt
from cardcli.engine.referee import Referee
from cardcli.games.koltsina.judging.judgement import judge_move, percent
from cardcli.games.koltsina.judging.reasons import doing
from cardcli.games.koltsina.moves import parse_move
from cardcli.games.koltsina.state import View
from cardcli.players.game_loop import STOP
from cardcli.players.keyboard import Keyboard
from cardcli.records import home
from cardcli.records.file import Reader
from cardcli.records.format import MISSHAPEN, RecordedGame
from cardcli.records.replay import Replay
from cardcli.system import terminal

_KIND = "practice"


class Exercise(NamedTuple):
    """A mistake, and its game or the file that holds it."""

    mistake: Mistake
    source: str | tuple[Game, RecordedGame]


def due(exercises: Iterable[Exercise]) -> tuple[list[Exercise], int]:
    """Those missed on an earlier day, then new ones, the worst first. And how many must wait."""
    last = {str(line.get("position")): line for line in home.read_lines(_KIND)}
    unique = {each.mistake.position: each for each in exercises}
    missed = {key: line for key, line in last.items() if key in unique and not line.get("right")}
    today = date.today().isoformat()
    waiting = {key for key, line in missed.items() if line.get("day") == today}
    keys = [key for key in unique if key not in last or key in missed.keys() - waiting]
    keys.sort(key=lambda key: (key not in missed, -unique[key].mistake.chance_lost))
    return [unique[key] for key in keys], len(waiting)


class _Learner(Keyboard):
    had_help = False

    def hear(self, prompt: Prompt, seat: int, line: str) -> object:
        word = line.strip().lower()
        self.had_help |= word == "hint"
        return STOP if word == "skip" else super().hear(prompt, seat, line)


class _Unheard:
    """An audience, so that the referee keeps the story for `history`."""

    def tell(self, text: str) -> None:
        pass

    def new_round(self) -> None:
        pass


def _set_up(exercise: Exercise) -> tuple[Referee, int, str]:
    """The game just before the mistake, the seat to move, and the move that it made."""
    mistake, source = exercise
    if isinstance(source, str):
        reader = Reader(source)
        source = reader.header.game, reader.game(1)
    game, recorded = source
    seat, played = recorded.moves[mistake.move - 1]
    labels = ["You" if place == seat else name for place, name in enumerate(recorded.players)]
    replay = Replay(game, recorded._replace(players=tuple(labels)))
    replay.referee.audience = _Unheard()
    next(_ for _ in replay.turns() if len(replay.referee.state.log) == mistake.move - 1)
    replay.referee.state.view(seat).moves.index(parse_move(played))  # it must be legal
    return replay.referee, seat, played


def practise(exercise: Exercise, listing: bool) -> bool | None:
    """Set one position, and say whether the answer was right; None if it was skipped."""
    try:
        referee, seat, played = _set_up(exercise)
    except (OSError, StopIteration, *MISSHAPEN):
        warn_of_game(Path(str(exercise.source)))
        return None
    labels = referee.labels
    view = cast(View, referee.state.view(seat))
    for line in referee.story[1 - len(labels) :]:
        terminal.show(line)
    if len(labels) == 2 and not view.stock and view.unseen:
        terminal.show(f"Nothing is hidden now: the other hand is {spell(view.unseen)}.")
    learner = _Learner(math.inf, [], listing)
    learner.sit(referee)
    if (answer := learner.choose(referee.state, seat)) is STOP:
        return None
    found = judge_move(view, parse_move(str(answer)), names=labels)
    if found.grade:
        terminal.show(f"{comparison(found)} {found.reason}")
    else:
        old = judge_move(view, parse_move(played), names=labels)
        terminal.show(
            f"Right: your chance to win is {percent(found.chance_after)}. "
            f"In the game it was {percent(old.chance_after)}, after {doing(old.played)}."
        )
    is_right = not (found.grade or learner.had_help)
    if not is_right:
        terminal.show("This position will come back another day.")
    result = {
        "position": exercise.mistake.position,
        "day": date.today().isoformat(),
        "right": is_right,
    }
    home.add_lines(_KIND, [result])
    return is_right
