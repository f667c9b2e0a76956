import copy
import pickle
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from cardcli.pettingzoo import action, observe, solo
from tests.support import write

# It fails unless it is asked once in each of its own seat's turns.
ONE_SEAT_ONLY = """
import utils
def choose(view, rng):
    if len(view.history) < len(view.piles):
        utils.turns.clear()
    assert len(utils.turns) == len(view.history) // len(view.piles)
    utils.turns.append(view)
    return str(rng.choice(view.moves))
"""


def a_file():
    write("bots/utils.py", "turns = []")
    return write("bots/bot.py", ONE_SEAT_ONLY)


def step(learner):
    return learner.step(action(learner.unwrapped.view().moves[-1]))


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


@pytest.mark.parametrize("seats", [2, 4])
def test_a_file_has_a_copy_in_each_seat_and_in_each_copy_of_the_environment(seats):
    first = solo("koltsina", a_file(), seats)
    Path("bots/bot.py").unlink()
    same = solo("koltsina", lambda view, rng: rng.choice(view.moves), seats)
    learners = first, copy.deepcopy(first), pickle.loads(pickle.dumps(first)), same
    for seed in range(seats):
        for learner in learners:
            learner.reset(seed=seed)
        for _ in range(48 // seats):
            for learner in learners:
                step(learner)
        assert {learner.view() for learner in learners} == {same.view()}
        assert same.view().turn is None


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ("str(view.history[0][1].card)", r"the opponent played `(\w+)`: \1 is not in your hand"),
        ("None", "the opponent made no move: it returned None"),
        ("view.hand[0]", "the opponent made no move: it returned the Card"),
    ],
)
def test_an_opponents_illegal_move_is_named_as_its_own_and_ends_the_game(answer, said):
    write("bad.py", f"choose = lambda view, rng: {answer}")
    learner = solo("koltsina", "bad.py")
    learner.reset(seed=0)
    with pytest.raises(ValueError, match=said):
        step(learner)
    with pytest.raises(ValueError, match="call reset"):
        learner.step(0)
    with pytest.raises(ValueError, match=r"`opponent`: lost\.py: there is no such file"):
        solo("koltsina", "lost.py")


def test_the_view_is_the_learners_from_reset_to_the_end_and_through_a_wrapper():
    learner = gymnasium.wrappers.RecordEpisodeStatistics(solo("koltsina", seats=4))
    view = learner.get_wrapper_attr("view")
    with pytest.raises(ValueError, match="call reset"):
        view()
    seen, _ = learner.reset(seed=3)
    for _ in range(12):
        assert (view().seat, view().turn) == (3, 3)
        assert (observe(view())["observation"] == seen).all()
        seen, *_ = step(learner)
    assert (view().seat, view().turn, view().moves, len(view().history)) == (3, None, (), 48)


@pytest.mark.parametrize("kind", [gymnasium.vector.SyncVectorEnv, gymnasium.vector.AsyncVectorEnv])
def test_a_vector_environment_gives_each_view_and_plays_a_file(kind):
    path = a_file()
    learners = kind([lambda: solo("koltsina", path)] * 2)
    learners.reset(seed=0)
    for _ in range(24):
        views = learners.call("view")
        assert [view.seat for view in views] == [0, 1]
        _, _, over, _, info = learners.step([action(view.moves[-1]) for view in views])
        assert not info["illegal"].any()
    learners.close()
    assert over.all()
