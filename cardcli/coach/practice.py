"""Sets a person's worst positions again, and remembers which of them are due."""

import math
from collections.abc import Container, Iterable
from contextlib import suppress
from datetime import date
from itertools import islice
from pathlib import Path
from typing import NamedTuple, cast

from cardcli.cards import spell
from cardcli.coach.history import History, Mistake, Summary, mistakes_in, position_of, warn_of_game
from cardcli.coach.reviewing import reviewing
from cardcli.coach.tasks import count_games, reviewable, tasks_of
from cardcli.coach.text import comparison
from cardcli.engine.game import Game
from cardcli.engine.prompt import Prompt
from cardcli.engine.referee import Referee
from cardcli.errors import BadInput, InputEnded, Quit
from cardcli.games.koltsina.expert.robot import EFFORT
from cardcli.games.koltsina.judging.judgement import judge_move
from cardcli.games.koltsina.judging.phrases import doing
from cardcli.games.koltsina.moves import parse_move
from cardcli.games.koltsina.state import View
from cardcli.players.game_loop import STOP
from cardcli.players.keyboard import Keyboard
from cardcli.records import home
from cardcli.records.file import Reader
from cardcli.records.format import MISSHAPEN, RecordedGame
from cardcli.records.replay import Replay
from cardcli.system import limits, terminal
from cardcli.wording import counted

_KIND = "practice"
_FEW = 6  # older games that are reviewed first, if too few positions are due
_MOST_GAMES = 100  # of a record
_LEARNED = 2  # days on which a position was answered rightly, with no miss or hint since


class Exercise(NamedTuple):
    """An Exercise is a mistake or a hinted move, with its game or the path of its record."""

    mistake: Mistake
    source: str | tuple[Game, RecordedGame]


def own_exercises(count: int) -> list[Exercise]:
    """Return the mistakes in the person's games. If too few are due, review some more games."""
    history = History()
    exercises = _exercises_of(history)
    ready, _ = _due(exercises)
    unreviewed = history.unreviewed()[:_FEW]
    if len(ready) >= count or not unreviewed:
        return exercises
    history.review(unreviewed)
    return _exercises_of(history)


def _exercises_of(history: History) -> list[Exercise]:
    exercises = []
    tried = _tries()
    for game in history.games:
        if game.helped and game.can_review and tried:
            exercises += _hinted(game, tried)
    for game in history.games:  # These come last, to replace the same position without its cost.
        exercises += [Exercise(mistake, str(game.path)) for mistake in game.mistakes]
    return exercises


def _hinted(game: Summary, tried: Container[str]) -> list[Exercise]:
    """Return the positions of a game that the practice file names, as it does after a hint."""
    try:
        recorded = Reader(str(game.path)).game(1)
    except (OSError, BadInput):
        warn_of_game(game.path)
        return []
    exercises = []
    for made, (seat, _) in enumerate(recorded.moves):
        position = position_of(recorded.packs, recorded.moves[:made])
        if position in tried and recorded.players[seat] == game.person:
            exercises.append(Exercise(Mistake(made + 1, "", 0, position), str(game.path)))
    return exercises


def note_hint(referee: Referee) -> None:
    """Have the position of a game in play come up on a later day, since it took a hint."""
    if len(referee.state.view(referee.state.turn or 0).moves) > 1:
        packs = [list(map(str, pack)) for pack in referee.packs]
        moves = [[seat, str(move)] for seat, move in referee.state.log]
        _note(position_of(packs, moves), is_right=False)


def _note(position: str, is_right: bool) -> None:
    line = {"position": position, "day": date.today().isoformat(), "right": is_right}
    home.add_lines(_KIND, [line])


class _Tries(NamedTuple):
    """These tell how one position has gone so far."""

    last_day: str
    right_days: frozenset[str]  # since the last miss or hint


def _tries() -> dict[str, _Tries]:
    found: dict[str, _Tries] = {}
    for line in home.read_lines(_KIND):
        position = str(line.get("position"))
        day = str(line.get("day"))
        right_days = frozenset([day] if line.get("right") else [])
        if right_days and position in found:
            right_days |= found[position].right_days
        found[position] = _Tries(day, right_days)
    return found


def exercises_in(record: str, player: str | None) -> list[Exercise]:
    """Return the mistakes of one player, or of all, in the first games of a record."""
    reader = reviewable(record)
    wanted = [] if player is None else [player]
    tasks = islice(tasks_of(reader, None, wanted, EFFORT), _MOST_GAMES)
    count = count_games(reader, wanted)
    if count > _MOST_GAMES:
        terminal.show(f"The positions come from the first {_MOST_GAMES} of {count:,} games.")
        count = _MOST_GAMES
    exercises = []
    with reviewing(tasks, limits.usable_cores(), count if count > 1 else 0) as reviews:
        for task, found in reviews:
            source = task.game, task.recorded
            exercises += [Exercise(each, source) for each in mistakes_in(task.recorded, found)]
    return exercises


def _due(exercises: Iterable[Exercise]) -> tuple[list[Exercise], int]:
    """Return the exercises that are due, and the number that must wait for another day.

    The missed come first, then those that were right once, then the new. Of each, the worst leads.
    """
    tried = _tries()
    by_position = {each.mistake.position: each for each in exercises}
    today = date.today().isoformat()
    missed = []
    right_once = []
    new = []
    waiting = 0
    for position, exercise in by_position.items():
        tries = tried.get(position)
        if tries is None:
            new.append(exercise)
        elif len(tries.right_days) >= _LEARNED:
            continue
        elif tries.last_day == today:
            waiting += 1
        elif tries.right_days:
            right_once.append(exercise)
        else:
            missed.append(exercise)
    return _worst_first(missed) + _worst_first(right_once) + _worst_first(new), waiting


def _worst_first(exercises: Iterable[Exercise]) -> list[Exercise]:
    return sorted(exercises, key=lambda each: -each.mistake.chance_lost)


def practise(exercises: Iterable[Exercise], count: int, listing: bool) -> None:
    """Set at most `count` of the exercises that are due, and tell the score."""
    ready, waiting = _due(exercises)
    if not ready:
        text = "There is nothing to practise now."
        if waiting:
            text += f" {counted(waiting, 'position')} will come back another day."
        terminal.show(f"{text} The positions come from games of Koltsina with one person.")
        return
    ready = ready[:count]
    terminal.show("Find the best move. Type `skip`, `hint`, `help` or `quit` at any time.")
    answers = []
    with suppress(Quit, InputEnded):
        for number, exercise in enumerate(ready, start=1):
            terminal.show(f"\nPosition {number} of {len(ready)}.")
            answers.append(_try_one(exercise, listing))
    tried = len(answers) - answers.count(None)
    if tried:
        terminal.show(
            f"\nYou got {answers.count(True)} of {tried} right. "
            "A position comes back until you get it right on two days, without a hint."
        )


class _Learner(Keyboard):
    """A _Learner is the person who practises. They may `skip`, and a `hint` is noted."""

    def __init__(self, position: str, listing: bool) -> None:
        super().__init__(math.inf, [], listing)
        self.position = position
        self.had_help = False

    def hear(self, prompt: Prompt, seat: int, line: str) -> object:
        word = line.strip().lower()
        if word == "skip":
            return STOP
        if word == "hint" and not self.had_help:
            self.had_help = True
            _note(self.position, is_right=False)  # They may skip or quit before they answer.
        return super().hear(prompt, seat, line)


class _Unheard:
    """This audience ignores all. Without one, the referee would keep no story for `history`."""

    def tell(self, text: str) -> None:
        pass

    def new_round(self) -> None:
        pass


def _set_up(exercise: Exercise) -> tuple[Referee, int, str]:
    """Return the game just before the mistake, the seat to move, and the move that it made."""
    mistake, source = exercise
    if isinstance(source, str):
        reader = Reader(source)
        source = reader.header.game, reader.game(1)
    game, recorded = source
    seat, played = recorded.moves[mistake.move - 1]
    labels = ["You" if place == seat else name for place, name in enumerate(recorded.labels)]
    replay = Replay(game, recorded._replace(players=tuple(labels)))
    replay.referee.audience = _Unheard()
    is_over = replay.play_to(mistake.move - 1) is None
    if is_over or parse_move(played) not in replay.referee.state.view(seat).moves:
        raise ValueError("the game has no such move")
    return replay.referee, seat, played


def _try_one(exercise: Exercise, listing: bool) -> bool | None:
    """Set one position. Return whether the answer was right, or None if it was skipped."""
    try:
        referee, seat, played = _set_up(exercise)
    except (OSError, *MISSHAPEN):
        warn_of_game(Path(str(exercise.source)))
        return None
    labels = referee.labels
    view = cast(View, referee.state.view(seat))
    others = len(labels) - 1
    for line in referee.story[-others:]:  # These are their moves since the person's last.
        terminal.show(line)
    if len(labels) == 2 and not view.stock and view.unseen:
        terminal.show(f"Nothing is hidden now: the other hand is {spell(view.unseen)}.")
    learner = _Learner(exercise.mistake.position, listing)
    learner.sit(referee)
    answer = learner.choose(referee.state, seat)
    if answer is STOP:
        return None
    found = judge_move(view, parse_move(str(answer)), names=labels)
    old = judge_move(view, parse_move(played), names=labels)
    if found.grade:
        terminal.show(f"{comparison(found)} {found.reason}")
    elif old.grade:
        terminal.show(f"Right. The game's move, {doing(old.played)}, {old.cost}.")
    else:
        terminal.show("Right.")
    is_right = not (found.grade or learner.had_help)
    _note(exercise.mistake.position, is_right)
    return is_right
