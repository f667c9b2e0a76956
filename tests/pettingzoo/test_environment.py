import copy
import pickle
from random import Random

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from cardcli import read_record, run_match
from cardcli.games import koltsina
from cardcli.pettingzoo import action, env, move, observe, solo
from tests.support.games import TABLES


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("seats", "rules"), TABLES)
def test_the_environment(seats, rules):
    api_test(env("koltsina", seats, rules, "ansi"), num_cycles=100)
    seed_test(lambda: env("koltsina", seats, rules), num_cycles=60)
    table, game, rng, rewards = (
        env("koltsina", seats, rules),
        koltsina.new_game(3, seats, rules),
        Random(3),
        [],
    )
    table.reset(seed=3)
    for _ in table.agent_iter():
        seen, reward, over, _, _ = table.last()
        if over:
            rewards.append(reward)
            table.step(None)
            continue
        view = game.view(game.turn)
        other_cards = observe(view.sample(rng).view(game.turn))
        assert all(np.array_equal(seen[key], other_cards[key]) for key in seen)
        table.step(action := rng.choice(np.flatnonzero(seen["action_mask"])))
        game.apply(move(view, action))
    assert rewards == game.scores()


def opening(view):
    return view.hand, view.table


def dealt(table, **seed):
    table.reset(**seed)
    return opening(table.view("player_0"))


def test_each_reset_takes_the_next_deal_of_the_seed_and_a_seed_starts_again():
    match = {"game": "koltsina", "players": ["random", "random"], "seed": 5, "games": 3}
    list(run_match(match, duplicate=False, jobs=1, record="r.jsonl"))
    deals = [opening(next(game.turns())[0]) for game in read_record("r.jsonl")]
    table = env("koltsina")
    for _ in range(2):
        assert [dealt(table, seed=5), dealt(table), dealt(table)] == deals


def test_without_a_seed_the_deals_differ_too():
    table = env("koltsina")
    assert len({dealt(table) for _ in range(3)}) == 3


@pytest.mark.parametrize("make", [env, solo])
def test_copies_of_an_unseeded_one_deal_other_cards(make):
    (original := make("koltsina")).reset()
    copies = [copy.deepcopy(original), pickle.loads(pickle.dumps(original)), original]
    assert len({dealt(getattr(each, "table", each)) for each in copies}) == 3


def test_the_order_of_calls_and_actions_outside_the_space():
    table = env("koltsina")
    with pytest.raises(ValueError, match="call reset"):
        table.step(0)
    table.reset(seed=1)
    legal = action(table.view("player_0").moves[0])
    for wrong in legal + 0.5, float("nan"), float("inf"), str(legal), -1, 16_300, None:
        with pytest.raises(ValueError, match="number"):
            table.step(wrong)
    table.truncations = dict.fromkeys(table.agents, True)
    assert [table.step(None) or agent for agent in table.agent_iter()] == table.possible_agents
    with pytest.warns(UserWarning, match="call reset"):
        table.step(None)


@pytest.mark.parametrize("kind", [float, np.float32, np.int16, np.array])
def test_step_takes_a_whole_number_of_any_type(kind):
    (table := env("koltsina")).reset(seed=1)
    chosen = table.view("player_0").moves[-1]
    table.step(kind(action(chosen)))
    assert chosen.card not in table.view("player_0").hand


def test_rendering(capsys):
    for mode in "human", "ansi":
        (table := env("koltsina", render_mode=mode)).reset()
        assert ("Round 1" in capsys.readouterr().out) == (mode == "human")
    assert "Round 1" in table.render()
    (table := env("koltsina")).reset()
    with pytest.warns(UserWarning, match="render_mode"):
        assert (table.render(), capsys.readouterr().out) == (None, "")


@pytest.mark.parametrize("agent", ["player_0", "player_1"])
def test_one_truncated_agent_ends_the_game_for_all(agent):
    (table := env("koltsina")).reset(seed=1)
    table.truncations[agent] = True
    for each in table.agent_iter(5):
        is_done = table.last()[3]
        table.step(None if is_done else action(table.view(each).moves[0]))
    assert table.agents == []
