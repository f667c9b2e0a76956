"""The environments: which cards they deal, and the contracts of PettingZoo and Gymnasium."""

import copy
import pickle
from random import Random

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from cardcli import read_record, run_match
from cardcli.games.koltsina import new_game
from cardcli.pettingzoo import action, env, move, observe, solo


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


def test_action_is_the_inverse_of_move():
    game, rng = new_game(1), Random(1)
    while game.turn is not None:
        view = game.view(game.turn)
        assert sorted(map(action, view.moves)) == list(np.flatnonzero(observe(view)["action_mask"]))
        assert all(move(view, action(str(each))) == each for each in view.moves)
        game.apply(rng.choice(view.moves))
    for wrong in "7H 3C", "4H 2C 2C", 7:
        with pytest.raises(ValueError, match=r"no action|give a Koltsina move"):
            action(wrong)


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


@pytest.mark.filterwarnings("error", "ignore:.*not having a spec")
@pytest.mark.parametrize(
    "keys", [{}, {"seats": 4, "rules": {"teams": True}, "render_mode": "ansi"}]
)
def test_solo_passes_gymnasiums_checker(keys):
    check_env(solo("koltsina", **keys))


def test_solo_changes_seats_and_rewards_the_learners_score():
    def first(view, rng):
        return view.moves[0]

    learner = solo("koltsina", first, seats=4)
    for number in range(5):
        seen, info = learner.reset(seed=None if number else 6)
        assert info["seat"] == (6 + number) % 4 == seen[312:316].argmax()
        rewards, over = [], False
        while not over:
            assert (learner.action_masks() == info["action_mask"]).all()
            seen, reward, over, _, info = learner.step(np.flatnonzero(info["action_mask"])[-1])
            rewards.append(reward)
        assert rewards == [0] * 11 + [5]  # the others only drop
    with pytest.raises(ValueError, match="call reset"):
        learner.step(0)


def test_in_solo_a_masked_action_forfeits():
    (learner := solo("koltsina")).reset(seed=0)
    _, reward, over, _, info = learner.step(learner.action_masks().argmin())
    assert (reward, over, info["illegal"]) == (0, True, True)
    with pytest.raises(ValueError, match="did you mean `greedy`"):
        solo("koltsina", "gredy")


@pytest.mark.parametrize("kind", [gymnasium.vector.SyncVectorEnv, gymnasium.vector.AsyncVectorEnv])
def test_solo_in_a_vector_environment(kind):
    learners = kind([lambda: solo("koltsina", "easy")] * 2)
    _, info = learners.reset(seed=0)
    assert list(info["seat"]) == [0, 1]
    ended = 0
    for _ in range(50):
        *_, over, _, info = learners.step(np.argmax(learners.call("action_masks"), axis=1))
        ended += over.sum()
        assert not np.any(info.get("illegal"))
    learners.close()
    assert ended == 4


@pytest.mark.parametrize("agent", ["player_0", "player_1"])
def test_one_truncated_agent_ends_the_game_for_all(agent):
    (table := env("koltsina")).reset(seed=1)
    table.truncations[agent] = True
    for each in table.agent_iter(5):
        is_done = table.last()[3]
        table.step(None if is_done else action(table.view(each).moves[0]))
    assert table.agents == []


def test_move_still_takes_a_float():
    (table := env("koltsina")).reset(seed=1)
    view = table.view("player_0")
    assert move(view, float(action(view.moves[0]))) == view.moves[0]


def test_solo_draws_the_table_that_the_learner_faces(capsys):
    (game := solo("koltsina", render_mode="human")).reset(seed=1)
    first = capsys.readouterr().out
    game.render()
    assert first == capsys.readouterr().out
