"""Defines the PettingZoo environment, in which every seat is an agent."""

from collections.abc import Mapping
from typing import Any, SupportsInt
from warnings import warn

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv  # type: ignore[import-untyped]

from cardcli import parse
from cardcli.engine.seeds import new_seed
from cardcli.errors import BadInput
from cardcli.games.koltsina.display import KoltsinaDisplay
from cardcli.games.koltsina.positions import dealt, new_game
from cardcli.games.koltsina.state import State, View
from cardcli.pettingzoo.encoding import ACTIONS, SIZE, Observation, as_action, move_of, observe


class KoltsinaEnv(AECEnv[str, Observation, SupportsInt | None]):  # type: ignore[misc]
    """Each `reset` starts one game. At its end, each seat's reward is its score."""

    metadata = {  # noqa: RUF012
        "name": "koltsina_v0",
        "render_modes": ["human", "ansi"],
        "render_fps": 1,
        "is_parallelizable": False,
    }

    def __init__(self, seats: int, rules: Mapping[str, object] | None, render_mode: str | None):
        if render_mode:
            typed = parse.text(render_mode, "`render_mode`")
            render_mode = parse.one_of(typed, "render mode", ["human", "ansi"])
        self.render_mode = render_mode
        self._seed: str | None = None
        self._deal = 0
        self._game: State | None = None
        example = new_game(0, seats, rules)
        self._rules = example.rules
        self.possible_agents = [f"player_{seat}" for seat in range(len(example.hands))]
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

    @property
    def game(self) -> State:
        if self._game is None:
            raise BadInput("no cards are dealt yet; call reset() first")
        return self._game

    def reset(self, seed: int | None = None, options: Mapping[str, object] | None = None) -> None:
        """With a `seed`, start deal 1 of a match with that seed. Without, start the next deal."""
        self.deal(seed)
        if self.render_mode == "human":
            self.render()

    def deal(self, seed: int | None) -> None:
        if seed is not None:
            self._seed = str(seed)
            self._deal = 0
        self._deal += 1
        # Until it is given a seed it keeps none, or its copies would all deal alike.
        self._game = dealt(self._seed or new_seed(), self._deal, len(self._seats), self._rules)
        self.agents = list(self._seats)
        self.agent_selection = self.agents[0]
        self._skip_agent_selection = None
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, object]] = {agent: {} for agent in self.agents}

    def view(self, agent: str) -> View:
        """Return what the agent's seat may know, as a strategy gets it."""
        if agent not in self.possible_agents:
            raise BadInput(f"there is no agent {agent!r}; choose from {', '.join(self._seats)}")
        return self.game.view(self._seats[agent])

    def observe(self, agent: str) -> Observation:
        return observe(self.view(agent))

    def step(self, action: SupportsInt | None) -> None:
        """An action that the mask does not allow raises ValueError, and changes nothing."""
        game = self.game
        if not self.agents:
            warn("every agent is done; call reset() before the next step", stacklevel=2)
            return
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            if game.turn is not None:  # No seat can be empty, so the game ends for all.
                self.truncations = dict.fromkeys(self.agents, True)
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
        """Show the table as an observer sees it."""
        if self.render_mode is None:
            warn("nothing is drawn without a render_mode; give `ansi` or `human`", stacklevel=2)
            return None
        display = KoltsinaDisplay(self.game, self.possible_agents)
        text = display.result() if self.game.turn is None else display.table(None)
        if self.render_mode == "ansi":
            return text
        print(text)
        return None

    def close(self) -> None:
        pass
