import pytest

from cardcli import move_time, run_match
from tests.support import ROOT, SHORT_LIMIT, cardcli, match_file, write

ENDLESS = f"{ROOT}/strategies/monte_carlo.py:guesses=1000000"


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ([], "5.0"),
        (["--move-time", "20s", "--in-process"], "20.0"),
        (["--move-time", "off"], "None"),
    ],
)
def test_a_strategy_knows_its_limit(options, told):
    bot = "import cardcli\nAT_LOAD = cardcli.move_time()\n"
    bot += "def choose(view, rng):\n    print('limit', AT_LOAD, cardcli.move_time())\n    return view.moves[0]"
    said = cardcli("match", match_file([write("bot.py", bot), "greedy"], games=1), *options).stderr
    assert said.count(f"limit {told} {told}") == 24


def test_a_function_knows_its_limit_only_while_it_plays():
    seen = set()
    players = [lambda view, rng: seen.add(move_time()) or view.moves[0], "greedy"]
    list(run_match({"game": "koltsina", "players": players, "games": 1, "seed": 1}, move_time=3))
    assert (seen, move_time()) == ({3}, None)


def test_the_monte_carlo_example_answers_within_its_time():
    where = "--hand", "10H 2C", "--table", "10D 5C"
    answer = cardcli("ask", "koltsina", ENDLESS, *where, "--move-time", SHORT_LIMIT).stdout
    assert answer == "10H 10D\n"


@pytest.mark.slow
def test_the_monte_carlo_example_stays_within_its_time_for_a_whole_game():
    file = match_file([ENDLESS, "greedy"], games=1, move_time=SHORT_LIMIT, seats=4)
    cardcli("match", file, "--strict")
