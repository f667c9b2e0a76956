"""From Python, a bad value raises ValueError, whichever function and argument it is given to."""

from pathlib import Path

import pytest

import cardcli
from cardcli.games import koltsina
from cardcli.pettingzoo import env, move, observe

MATCH = {"game": "koltsina", "games": 2, "seed": 1, "players": ["greedy", "random"]}
VIEW = koltsina.position("7H 2S", "3C 4D")
BAD = [object(), [object()], {"no": object()}, 2.5j, float("nan"), b"\0", "\0", len]
KEYS = (
    "game games seats rules deck move_time players against croupier schedule duplicate max_faults"
)
OPTIONS = "jobs in_process record resume reuse logs strict skip_broken"
COMPARE = "tolerance alpha max_games seats rules deck move_time jobs in_process record resume"
PLACES = "table piles seats rules seat last_capturer"


def started_env():
    made = env("koltsina")
    made.reset(seed=1)
    return made


def keyword(function, key, *arguments):
    return lambda bad: function(*arguments, **{key: bad})


def played(*arguments, **keywords):
    return list(cardcli.run_match(*arguments, **keywords))


CALLS = {
    "run_match": played,
    **{f"run_match-{key}": keyword(played, key, MATCH) for key in f"{KEYS} {OPTIONS}".split()},
    **{f"match-{key}": lambda bad, key=key: played(MATCH | {key: bad}) for key in KEYS.split()},
    "compare-game": lambda bad: cardcli.compare(bad, "greedy", "random"),
    "compare-player": lambda bad: cardcli.compare("koltsina", bad, "random"),
    **{
        f"compare-{key}": keyword(cardcli.compare, key, "koltsina", "greedy", "random")
        for key in COMPARE.split()
    },
    "standings": cardcli.standings,
    "standings-game": lambda bad: cardcli.standings(played(MATCH), bad),
    "read_record": cardcli.read_record,
    "robot-game": lambda bad: cardcli.robot(bad, "greedy"),
    "robot-name": lambda bad: cardcli.robot("koltsina", bad),
    "robot-param": lambda bad: cardcli.robot("koltsina", "expert", effort=bad),
    **{f"new_game-{key}": keyword(koltsina.new_game, key, 1) for key in ("seats", "rules")},
    "position": koltsina.position,
    **{f"position-{key}": keyword(koltsina.position, key, "7H") for key in PLACES.split()},
    "Move": koltsina.Move,
    "Move-take": lambda bad: koltsina.Move("7H", bad),
    "apply": lambda bad: koltsina.new_game(1).apply(bad),
    "view": lambda bad: koltsina.new_game(1).view(bad),
    "env": env,
    **{f"env-{key}": keyword(env, key, "koltsina") for key in ("seats", "rules", "render_mode")},
    "env.step": lambda bad: started_env().step(bad),
    "env.view": lambda bad: started_env().view(bad),
    "env.observe": lambda bad: started_env().observe(bad),
    "observe": observe,
    "move-view": lambda bad: move(bad, 1),
    "move-action": lambda bad: move(VIEW, bad),
}


@pytest.mark.parametrize("name", CALLS)
def test_a_bad_value_raises_value_error_and_writes_nothing(name):
    found = {}
    for bad in BAD:
        try:
            CALLS[name](bad)
            found[repr(bad)] = "accepted"
        except ValueError:
            pass
        except Exception as error:
            found[repr(bad)] = repr(error)
    assert found == {}
    assert not list(Path().iterdir())
