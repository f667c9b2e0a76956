"""Defines the Gymnasium environment: one learner, with an opponent in every other seat."""

from collections.abc import Mapping
from functools import cache, partial
from random import Random
from typing import Any, SupportsInt

import gymnasium
import numpy as np
from numpy.typing import NDArray

from cardcli import parse
from cardcli.api import robot
from cardcli.engine.game import Robot
from cardcli.errors import BadInput
from cardcli.pettingzoo.encoding import as_action, move_of, observe
from cardcli.pettingzoo.environment import KoltsinaEnv

Seen = NDArray[np.int8]
_built_in = cache(partial(robot, "koltsina"))


class SoloEnv(gymnasium.Env[Seen, SupportsInt]):
    """The learner moves to the next seat at each `reset`. Its reward is its score, at the end."""

    metadata = {"render_modes": ["human", "ansi"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        opponent: str | Robot,
        seats: int,
        rules: Mapping[str, object] | None,
        render_mode: str | None,
    ) -> None:
        self.opponent = opponent  # A name stays one, so that the environment can be pickled.
        if not callable(opponent):
            _built_in(parse.text(opponent, "`opponent`"))
        self.table = KoltsinaEnv(seats, rules, render_mode)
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
        self.is_over = False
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
        choose = self.opponent if callable(self.opponent) else _built_in(self.opponent)
        while game.turn is not None and game.turn != self.seat:
            game.apply(choose(game.view(game.turn), self.rng))
        if self.render_mode == "human":
            self.render()
        seen = observe(game.view(self.seat))
        return seen["observation"], {"action_mask": seen["action_mask"], "seat": self.seat}

    def action_masks(self) -> NDArray[np.bool_]:
        """Return, for each action, whether it is legal now."""
        return observe(self.table.game.view(self.seat))["action_mask"].view(bool)

    def render(self) -> Any:
        return self.table.render()
