"""The environment itself."""

from collections.abc import Mapping
from typing import Any, SupportsInt

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from cardcli import parse
from cardcli.engine.seeds import new_seed
from cardcli.errors import BadInput
from cardcli.games.koltsina.display import KoltsinaDisplay
from cardcli.games.koltsina.positions import dealt, new_game
from cardcli.games.koltsina.state import View
from cardcli.pettingzoo.encoding import ACTIONS, SIZE, Observation, as_action, move_of, observe


class KoltsinaEnv(AECEnv[str, Observation, SupportsInt | None]):  # type: ignore[misc]
    """One game from each `reset`. At its end, each seat's reward is its score."""

    metadata = {  # noqa: RUF012
        "name": "koltsina_v0",
        "render_modes": ["human", "ansi"],
        "is_parallelizable": False,
    }

    def __init__(self, seats: int, rules: Mapping[str, object] | None, render_mode: str | None):
        if render_mode:
            typed = parse.text(render_mode, "`render_mode`")
            render_mode = parse.one_of(typed, "render mode", ["human", "ansi"])
        self.render_mode = render_mode
        self._seed = new_seed()
        self._deal = 0
        self._game = new_game(self._seed, seats, rules)
        self.possible_agents = [f"player_{seat}" for seat in range(len(self._game.hands))]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        highest = np.array([1] * (SIZE - 1) + [48], np.int8)
        self.action_spaces = {agent: spaces.Discrete(ACTIONS) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, highest, dtype=np.int8),
                action_mask=spaces.Box(0, 1, (ACTIONS,), np.int8),
            )
            for agent in self._seats
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[np.int64]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, object] | None = None) -> None:
        """A `seed` deals the cards of deal 1 of a match with that seed; none, the next deal."""
        self._seed, self._deal = (self._seed, self._deal + 1) if seed is None else (str(seed), 1)
        self._game = dealt(self._seed, self._deal, len(self._seats), self._game.rules)
        self.agents = list(self._seats)
        self.agent_selection = self.agents[0]
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, object]] = {agent: {} for agent in self.agents}

    def view(self, agent: str) -> View:
        """What the agent's seat may know, as a strategy gets it."""
        if agent not in self.possible_agents:
            raise BadInput(f"there is no agent {agent!r}; choose from {', '.join(self._seats)}")
        return self._game.view(self._seats[agent])

    def observe(self, agent: str) -> Observation:
        return observe(self.view(agent))

    def step(self, action: SupportsInt | None) -> None:
        """An action that the mask does not allow raises ValueError, and changes nothing."""
        game = self._game
        if game.turn is None:
            self._was_dead_step(action)
            return
        game.apply(move_of(as_action(action)))
        self.agent_selection = self.possible_agents[game.turn or 0]
        if game.turn is None:
            self.rewards = dict(zip(self.agents, game.scores(), strict=True))
            self._cumulative_rewards = self.rewards.copy()
            self.terminations = dict.fromkeys(self.agents, True)
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """The table as an observer sees it."""
        display = KoltsinaDisplay(self._game, self.possible_agents)
        text = display.result() if self._game.turn is None else display.table(None)
        if self.render_mode == "ansi":
            return text
        print(text)
        return None

    def close(self) -> None:
        pass
