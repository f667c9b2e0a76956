import pytest

from cardcli.api import run_match
from tests.support import pack_starting, write


def schtoss(*stakes, rounds=1, **rules):
    """Each punter makes one stake every round. The two always wins, and the ace is beaten."""
    write(
        "punter.py",
        "def choose(view, rng, stake):\n    return 'cut 1' if view.phase == 'cut' else stake",
    )
    write("fixed.deck", (" ".join(map(str, pack_starting("KS AS 2S"))) + "\n") * rounds)
    players = [{"strategy": "punter.py", "params": {"stake": stake}} for stake in stakes]
    match = {"game": "schtoss", "players": players, "seats": len(stakes) + 1, "deck": "fixed.deck"}
    return list(run_match(match, rules=rules | {"rounds": rounds}, seed=1, jobs=1))


def cells(table, *columns):
    return [tuple(row[column] for column in columns) for row in table]


def test_in_schtoss_the_sign_of_the_score_is_the_result():
    table = schtoss("2S 30", "AS 20", "leave", rounds=2)
    assert cells(table, "score", "result") == [
        (-20, "loss"),
        (60, "win"),
        (-40, "loss"),
        (0, "draw"),
    ]
    assert cells(table, "role", "bets", "staked", "purse") == [
        ("croupier", 4, 100, 99_980),
        ("punter", 2, 60, 1060),
        ("punter", 2, 40, 960),
        ("punter", 0, 0, 1000),
    ]


@pytest.mark.parametrize(("bank", "bets"), [(30, 1), (29, 0)])
def test_s5_the_bank_takes_a_stake_while_it_has_the_minimum_to_spare(bank, bets):
    assert schtoss("AS 20", "AS 10", bank=bank)[2]["bets"] == bets


def test_s11_a_bank_with_just_the_minimum_plays_on():
    assert cells(schtoss("2S 10", rounds=3, bank=20), "bets", "purse") == [(2, 0), (2, 1020)]


def test_s5_a_punter_with_just_the_minimum_plays_on():
    table = schtoss("AS 10", rounds=3, purse=20)
    assert cells(table[1:], "bets", "purse", "result") == [(2, 0, "loss")]


def test_s3_a_punter_who_leaves_is_not_asked_again():
    write(
        "fickle.py",
        "def choose(view, rng):\n    return 'leave' if view.round == 1 else view.moves[-1]",
    )
    match = {"game": "schtoss", "players": ["fickle.py", "flat"], "seats": 3, "games": 1}
    table = run_match(match, seed=1, jobs=1, rules={"rounds": 3})
    assert [row["bets"] for row in table] == [3, 0, 3]
