"""A bot that draws from `random` or from NumPy repeats, in the sandbox and under `ask`."""

import re
from pathlib import Path

import pytest

from cardcli.engine.seeds import seat_seeds
from tests.support import cardcli, match_file, on_linux, slow, write

pytestmark = on_linux
DRAWS = """
{imports}
loaded = random.random()
def choose(view, rng):
    raise ValueError(f"drew {{loaded}} {{random.random()}} {{rng.random()}}")
"""


@pytest.mark.parametrize(
    "imports",
    [
        "import random",
        slow("from numpy import random"),  # which the fork server has loaded
        slow("random = __import__('num' + 'py').random"),  # which it has not
    ],
)
def test_each_game_has_its_own_numbers_and_ask_draws_them_again(imports):
    write("ada/bot.py", DRAWS.format(imports=imports))
    file = match_file(["ada/", "greedy"], games=2, seed="s", sandbox=True, rng="game")
    cardcli("match", file, "--logs", "logs", "--jobs", 1)
    first, second = dict.fromkeys(
        re.findall(r"(?m)^ +ValueError: drew (.*)", Path("logs/ada.log").read_text())
    )
    assert len({*first.split(), *second.split()}) == 6
    seed = seat_seeds("s", 2, 2)[1]
    asked = cardcli("ask", "koltsina", "ada/", "--hand", "7H", "--rng", seed, code=1)
    assert second in asked.stderr
