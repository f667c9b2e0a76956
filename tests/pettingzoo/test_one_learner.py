import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from cardcli.pettingzoo import solo


@pytest.mark.filterwarnings("error", "ignore:.*not having a spec", "ignore::ResourceWarning")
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


def test_solo_draws_the_table_that_the_learner_faces(capsys):
    (game := solo("koltsina", render_mode="human")).reset(seed=1)
    first = capsys.readouterr().out
    game.render()
    assert first == capsys.readouterr().out
