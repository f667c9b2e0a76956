from collections import Counter

import pytest

from cardcli.api import run_match
from cardcli.match.from_file import from_tree
from cardcli.settings.node import Node
from tests.support import cardcli, match_file, record_lines, rows, write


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


def test_a_team_counts_once_and_fillers_take_no_rank():
    match_file(["greedy", "random"], rules={"teams": True})
    games = rows("match", "match.yaml")
    assert [row["side"] for row in games[:4]] == [0, 1, 0, 1]
    points = Counter()
    for row in games:
        points[row["player"]] += row["score"] / 2
    standings = rows("match", "match.yaml", "--show", "standings")
    assert {row["player"]: (row["games"], row["points"]) for row in standings} == {
        name: (4, total) for name, total in points.items()
    }
    match_file(["random"], seats=4)
    assert [row["player"] for row in rows("match", "match.yaml", "--show", "standings")] == [
        "random"
    ]


def test_a_dry_run_plays_nothing_and_an_incomplete_deal_is_warned_of():
    done = cardcli("match", match_file(["greedy", "random", "random"], games=5), "--dry-run")
    assert done.stdout == ""
    assert "15 games" in done.stderr
    assert "incomplete" in done.stderr


def test_a_bots_rng_never_changes_the_deal():
    write(
        "thirsty.py",
        "def choose(view, rng):\n    rng.seed(rng.random())\n    return view.moves[0]\n",
    )
    packs = []
    for bot in ["thirsty.py", "greedy"]:
        cardcli("match", match_file([bot, "random"]), "--record", f"{bot}.jsonl")
        packs.append([game["packs"] for game in record_lines(f"{bot}.jsonl")[1:]])
    assert packs[0] == packs[1]


def test_run_match():
    path = match_file(["greedy", "random"])
    assert list(run_match(path, games=2, seed=9, jobs=1)) == rows(
        "match", path, "--games", 2, "--seed", 9
    )
    with pytest.raises(ValueError, match="cannot be a setting"):
        run_match({"game": "koltsina", "players": [object()]})
    with pytest.raises(ValueError, match="did you mean `games`"):
        run_match(path, gams=2)
