"""Defines the Gymnasium environment: one learner, with an opponent in every other seat."""

import os
from collections.abc import Mapping
from random import Random
from typing import Any, SupportsInt

import gymnasium
import numpy as np
from numpy.typing import NDArray

from cardcli.engine.game import Robot
from cardcli.engine.referee import not_a_move
from cardcli.entries.entry import Entry
from cardcli.errors import BadInput, IllegalMove, at
from cardcli.games.koltsina.game import Koltsina
from cardcli.games.koltsina.moves import Move
from cardcli.games.koltsina.state import State, View
from cardcli.pettingzoo.encoding import as_action, move_of, observe
from cardcli.pettingzoo.environment import KoltsinaEnv
from cardcli.players.as_function import as_function, find_robot
from cardcli.wording import brief

Seen = NDArray[np.int8]


class _Opponents:
    """These play the other seats. As in a match, each seat has its own copy of a strategy file."""

    def __init__(self, opponent: str | os.PathLike[str] | Robot | Entry, count: int) -> None:
        with at("`opponent`"):
            if not callable(opponent) and not isinstance(opponent, Entry):
                opponent = find_robot(opponent, Koltsina())
            self.opponent = opponent
            if isinstance(opponent, Entry):
                self.copies = [as_function(opponent, Koltsina()) for _ in range(count)]
            else:
                self.copies = [opponent] * count

    def __reduce__(self) -> tuple[object, ...]:
        """A loaded file cannot be pickled, so a copy of the environment loads it again."""
        return _Opponents, (self.opponent, len(self.copies))

    def move(self, game: State, place: int, rng: Random) -> None:
        """Let the opponent at this `place`, among the other seats, make its move."""
        answer = self.copies[place](game.view(game.turn or 0), rng)
        if isinstance(self.opponent, Entry) and not isinstance(answer, Move | str):
            raise IllegalMove(f"the opponent made no move: {not_a_move(answer).cause}")
        try:
            game.apply(answer)
        except IllegalMove as error:
            raise IllegalMove(f"the opponent played `{brief(str(answer))}`: {error}") from None


class SoloEnv(gymnasium.Env[Seen, SupportsInt]):
    """The learner moves to the next seat at each `reset`. Its reward is its score, at the end."""

    metadata = {"render_modes": ["human", "ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        opponent: str | os.PathLike[str] | Robot,
        seats: int,
        rules: Mapping[str, object] | None,
        render_mode: str | None,
    ) -> None:
        self.opponent = opponent
        self.table = KoltsinaEnv(seats, rules, render_mode)
        self._others = _Opponents(opponent, len(self.table.possible_agents) - 1)
        self.render_mode = self.table.render_mode
        first = self.table.possible_agents[0]
        self.action_space = self.table.action_spaces[first]
        self.observation_space = self.table.observation_spaces[first]["observation"]
        self.seat = 0
        self.is_over = False

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Seen, dict[str, Any]]:
        super().reset(seed=seed)
        self.table.deal(seed)
        self.rng = Random(int(self.np_random.integers(1 << 62)))
        # Vector environments count their seeds up, so their copies start in different seats.
        seat = self.seat + 1 if seed is None else seed
        self.seat = seat % len(self.table.possible_agents)
        return self._after_the_others()

    def step(self, action: SupportsInt) -> tuple[Seen, float, bool, bool, dict[str, Any]]:
        """Any action in the space may be taken. One that the mask forbids forfeits the game."""
        game = self.table.game
        move = move_of(as_action(action))
        if self.is_over:
            raise BadInput("the game is over; call reset() first")
        is_legal = move in game.moves()
        if is_legal:
            game.apply(move)
        seen, info = self._after_the_others()
        self.is_over = game.turn is None or not is_legal
        reward = game.scores()[self.seat] if game.turn is None else 0
        return seen, float(reward), self.is_over, False, info | {"illegal": not is_legal}

    def _after_the_others(self) -> tuple[Seen, dict[str, Any]]:
        game = self.table.game
        self.is_over = True  # If an opponent fails, the learner must not go on in its seat.
        while game.turn is not None and game.turn != self.seat:
            place = game.turn if game.turn < self.seat else game.turn - 1
            self._others.move(game, place, self.rng)
        self.is_over = False
        if self.render_mode == "human":
            self.render()
        seen = observe(self.view())
        return seen["observation"], {"action_mask": seen["action_mask"], "seat": self.seat}

    def view(self) -> View:
        """Return what the learner may know, as a strategy gets it."""
        return self.table.game.view(self.seat)

    def action_masks(self) -> NDArray[np.bool_]:
        """Return, for each action, whether it is legal now."""
        return observe(self.view())["action_mask"].view(bool)

    def render(self) -> Any:
        return self.table.render()
