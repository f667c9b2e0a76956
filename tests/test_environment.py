"""Which cards the PettingZoo environment deals."""

from cardcli import read_record, run_match
from cardcli.pettingzoo import env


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
