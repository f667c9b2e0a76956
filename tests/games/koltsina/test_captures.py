from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from cardcli.cards import PACK, spell
from cardcli.games.koltsina import position


def captures(hand, table):
    return {spell(move.take) for move in position(hand, table).moves if move.take}


def test_k5_a_court_card_takes_one_of_its_rank():
    assert captures("QS", "QH QD 5C 7C") == {"QH", "QD"}
    assert captures("JS", "AH 10D") == set()


def test_k6_a_number_card_takes_its_rank_or_one_sum():
    assert captures("3S", "AH 2D 3C") == {"3C", "AH 2D"}
    assert len(captures("9S", "AH AD 2C 3C 4C 5C 6C 9C")) == 10
    assert len(captures("10S", PACK[:12])) == 372
    assert len(captures("10S", PACK[:36])) == 1698


@given(st.lists(st.sampled_from(PACK), min_size=1, max_size=12, unique=True))
def test_captures_agree_with_brute_force(cards):
    played, *table = cards
    expected = {
        spell(take)
        for size in range(1, len(table) + 1)
        for take in combinations(sorted(table), size)
        if sum(card.rank for card in take) == played.rank and (size == 1 or played.rank <= 10)
    }
    assert captures([played], table) == expected
