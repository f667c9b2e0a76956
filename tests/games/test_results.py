"""Who wins, and by how much, at the edges of the rules."""

from random import Random

import pytest

from cardcli.api import run_match
from cardcli.cards import PACK
from cardcli.games.koltsina import position
from tests.support import pack_starting, write


def finished(view, *moves, hands=None):
    game = view.sample(Random(0), hands)
    for move in moves:
        game.apply(move)
    assert game.turn is None
    return game


def all_but(cards):
    return [card for card in PACK if str(card) not in cards.split()]


def koltsina(*players, **keys):
    """Each game's rows."""
    games = {}
    for row in run_match({"game": "koltsina", "players": list(players), "seed": 1}, jobs=1, **keys):
        games.setdefault(row["game"], []).append(row)
    return list(games.values())


def test_k10_the_table_goes_to_the_last_capturer_not_the_first():
    rest = all_but("KS KH QS QH 10D 2S")
    # Nobody has captured yet, so the first capture and the last both happen here.
    view = position("KS", "KH QH 10D 2S", piles=[rest[:23], rest[23:]])._replace(last_capturer=None)
    game = finished(view, "KS KH", "QS QH")
    end = game.view(0)
    assert (end.last_capturer, end.table) == (1, ())
    assert [len(pile) for pile in end.piles] == [25, 27]
    assert {"10D", "2S"} <= set(map(str, end.piles[1]))


def test_k10_a_later_drop_does_not_claim_the_table():
    rest = all_but("KS KH QS 10D")
    game = finished(position("KS", "KH 10D", piles=[rest[:24], rest[24:]]), "KS KH", "QS")
    assert [len(pile) for pile in game.view(0).piles] == [28, 24]


def test_k10_a_sample_and_its_copy_know_who_captured_last():
    rest = all_but("KS QS 10D")
    view = position("KS", "10D", piles=[rest[:24], rest[24:]])
    assert view.last_capturer == 1
    game = view.sample(Random(0)).copy()
    game.apply("KS")
    game.apply("QS")
    assert [len(pile) for pile in game.view(0).piles] == [24, 28]


def test_a_shared_highest_score_is_a_draw_for_those_who_share_it():
    seen = set()
    for game in koltsina("greedy", "greedy", "greedy", "greedy", seats=4, games=24):
        scores = [row["score"] for row in game]
        top = "win" if scores.count(max(scores)) == 1 else "draw"
        assert [row["result"] for row in game] == [
            top if score == max(scores) else "loss" for score in scores
        ]
        seen.add(top)
    assert seen == {"win", "draw"}


def test_a_forfeit_by_the_second_partner_costs_the_whole_side():
    write("bot.py", "def choose(view, rng):\n    return None if view.seat == 2 else view.moves[-1]")
    (game,) = koltsina("bot.py", "random", games=1, rules={"teams": True})
    assert [row["result"] for row in game] == ["forfeit", "win", "forfeit", "win"]
    assert [row["score"] for row in game[::2]] == [0, 0]
    assert [row["fault"] for row in game] == [None, None, "illegal", None]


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
