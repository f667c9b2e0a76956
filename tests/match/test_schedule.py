import pytest

from cardcli.match.from_file import from_tree
from cardcli.settings.node import Node
from tests.support import cardcli, match_file, rows


def schedule(names, game="koltsina", **keys):
    players = [{"name": name, "strategy": "random"} for name in names]
    root = Node.of({"game": game, "seed": 1, "players": players} | keys, "test")
    match, _ = from_tree(root, {})
    seatings = map(match.seating, range(1, match.total + 1))
    return [(deal, "".join(entry.name[0] for entry in seated)) for deal, seated in seatings]


def test_games_are_numbered_by_deal_then_rotation_then_table():
    first = [
        (1, "AB"),
        (1, "AC"),
        (1, "BC"),
        (1, "BA"),
        (1, "CA"),
        (1, "CB"),
        (2, "AB"),
        (2, "AC"),
        (2, "BC"),
    ]
    assert schedule("ABC", games=3) == first == schedule("ABC", games=50)[:9]


def test_gauntlet():
    assert schedule("ABC", games=1, schedule="gauntlet") == [(1, "AB"), (1, "AC")]


def test_shuffle_seats_everyone_once_a_deal():
    games = schedule("ABCDE", games=20, schedule="shuffle", duplicate=False)
    for deal in range(1, 21):
        assert sorted("".join(seats for number, seats in games if number == deal)) == [
            *"ABCDE",
            "g",
        ]
    assert len({frozenset(seats) for _, seats in games}) > 10


def test_four_seats_take_every_order_once_in_six_deals():
    games = schedule("ABCD", seats=4, games=24)
    assert [seats for _, seats in games[:4]] == ["ABCD", "BCDA", "CDAB", "DABC"]
    assert len({seats for _, seats in games}) == 24


def test_k3_without_duplicates_the_lead_passes():
    assert schedule("ABC", seats=3, games=3, duplicate=False) == [
        (1, "ABCg"),
        (2, "BCgA"),
        (3, "CgAB"),
    ]


def test_teams():
    assert schedule("AB", games=3, rules={"teams": True}) == [(1, "ABAB"), (1, "BABA"), (2, "ABAB")]


def test_punters_keep_their_seats():
    assert schedule("AB", "schtoss", seats=4, games=2) == [(1, "hABf"), (2, "hABf")]


@pytest.mark.parametrize(
    "keys", [{}, {"seats": 4}, {"rules": {"teams": True}}, {"game": "schtoss", "seats": 4}]
)
def test_each_entry_meets_each_reference_and_nobody_else(keys):
    entries = [{"name": name, "strategy": "random"} for name in "AB"]
    match_file(entries, against=[{"name": name, "strategy": "random"} for name in "XY"], **keys)
    margins = rows("match", "match.yaml", "--show", "head-to-head", "--record", "r.jsonl")
    assert sorted((row["player"], row["opponent"], row["games"]) for row in margins if "house" not in row.values()) == [
        ("A", "X", 4), ("A", "Y", 4), ("B", "X", 4), ("B", "Y", 4)
    ]  # fmt: skip
    assert {row["player"] for row in rows("report", "r.jsonl", "--show", "standings")} - {
        "house"
    } == {"A", "B"}
    assert "16 games verified" in cardcli("replay", "r.jsonl", "--verify").stdout


@pytest.mark.slow
def test_a_thousand_entries_against_a_reference():
    grades = rows(
        "match",
        match_file(["random"] * 1000, against=["greedy"], games=1, duplicate=False),
        "--show",
        "standings",
    )
    assert (len(grades), grades[0]["elo"]) == (1000, None)
    assert "over 256 players" in cardcli("match", match_file(["random"] * 257), code=2).stderr
