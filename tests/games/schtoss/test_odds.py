from collections import Counter
from fractions import Fraction
from itertools import combinations

import pytest

from cardcli.api import run_match
from cardcli.cards import parse_card
from cardcli.games.schtoss.odds import odds
from cardcli.games.schtoss.rules import Rules, settlement


@pytest.mark.parametrize(
    ("pack", "win", "edges"),
    [
        (52, "400/833", ["33/833", "33/1666", "46659/508963"]),
        (36, "544/1155", ["67/1155", "67/2310", "4637/35805"]),
        (32, "420/899", ["59/899", "59/1798", "1168/8091"]),
    ],
)
def test_the_exact_odds(pack, win, edges):
    each = [odds(Rules(pack=pack, plie=plie)) for plie in ("full", "half", "opening")]
    assert each[0].win == Fraction(win)
    assert [str(one.edge) for one in each] == edges


@pytest.mark.parametrize(("left", "copies"), [(2, 1), (2, 2), (4, 4), (10, 2), (12, 3)])
def test_odds_for_a_pack_partly_dealt_agree_with_counting(left, copies):
    seven, other = parse_card("7S"), parse_card("2S")
    settlements = Counter(
        settlement([seven if place in places else other for place in range(left)], 7, Rules()).how
        for places in combinations(range(left), copies)
    )
    counted = [
        Fraction(settlements[how], settlements.total()) for how in ("given", "beaten", "plié")
    ]
    assert list(odds(Rules(plie="opening"), left, copies)[:3]) == counted


@pytest.mark.slow
def test_a_long_match_agrees_with_the_odds():
    rules = {"pack": 32, "plie": "opening", "rounds": 500, "purse": 10**6}
    match = {"game": "schtoss", "players": ["flat"], "games": 60, "seed": 1, "rules": rules}
    punter = [row for row in run_match(match) if row["role"] == "punter"]
    edge = -sum(row["score"] for row in punter) / sum(row["staked"] for row in punter)
    assert edge == pytest.approx(1168 / 8091, abs=3 / 30_000**0.5)
