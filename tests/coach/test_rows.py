import pytest

from tests.support import record_lines, rows
from tests.support.records import LEAST_EFFORT, record


def test_the_tables_agree_with_the_record_and_with_each_other():
    moves = rows("review", path := record(games=2), *LEAST_EFFORT, "--jobs", 1)
    games = record_lines(path)
    assert list(moves[0]) == [
        "game",
        "move",
        "seat",
        "player",
        "played",
        "best",
        "loss",
        "reason",
        "advice",
        "chance",
        "chance_lost",
        "kind",
    ]
    assert moves == sorted(moves, key=lambda row: (row["game"], row["move"]))
    for row in moves:
        game = games[row["game"]]
        assert game["moves"][row["move"] - 1] == [row["seat"], row["played"]]
        assert game["players"][row["seat"]] == row["player"]
        assert row["loss"] >= 0 and row["reason"]
        assert 0 <= row["chance_lost"] <= row["chance"] <= 1
        assert bool(row["kind"]) == (row["chance_lost"] >= 0.03)
    for row in rows("review", path, *LEAST_EFFORT, "--show", "kinds"):
        own = [
            m["chance_lost"]
            for m in moves
            if (m["player"], m["kind"]) == (row["player"], row["kind"])
        ]
        assert (row["moves"], row["chance_lost"]) == (len(own), pytest.approx(sum(own) / 2))
    players = rows("review", path, *LEAST_EFFORT, "--show", "players", "--jobs", 2)
    assert [row["player"] for row in players] == ["greedy", "random"]
    for row in players:
        own = [each["loss"] for each in moves if each["player"] == row["player"]]
        mistakes = sum(loss >= 0.3 for loss in own)
        expected = [2, len(own), pytest.approx(sum(own) / 2, abs=1e-4), mistakes]
        assert [row[key] for key in ("games", "decisions", "loss", "mistakes")] == expected
        lost = sum(each["chance_lost"] for each in moves if each["player"] == row["player"])
        assert row["chance_lost"] == pytest.approx(lost / 2)
    one = rows("review", path, *LEAST_EFFORT, "--game", 2, "--player", "random")
    assert one == [row for row in moves if (row["game"], row["player"]) == (2, "random")]
