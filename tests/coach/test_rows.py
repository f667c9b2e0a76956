import re

import pytest

from tests.support import in_terminal, made_once, record_lines, rows
from tests.support.records import LEAST_EFFORT, keep_as_own, record


@made_once
def moves():
    return rows("review", record(games=2), *LEAST_EFFORT, "--jobs", 1)


def test_the_columns_and_the_order_of_the_moves(moves):
    columns = "game move seat player played best loss reason advice chance chance_lost kind"
    assert list(moves[0]) == columns.split()
    assert moves == sorted(moves, key=lambda row: (row["game"], row["move"]))


def test_the_moves_are_those_of_the_record(moves):
    games = record_lines("r.jsonl")
    for row in moves:
        game = games[row["game"]]
        assert game["moves"][row["move"] - 1] == [row["seat"], row["played"]]
        assert game["players"][row["seat"]] == row["player"]


def test_each_move_has_a_reason_and_only_a_costly_one_has_a_kind(moves):
    for row in moves:
        assert row["loss"] >= 0 and row["reason"]
        assert 0 <= row["chance_lost"] <= row["chance"] <= 1
        if 0.1 < row["chance"] < 0.9 or row["chance_lost"] >= 0.03:
            assert bool(row["kind"]) == (row["chance_lost"] >= 0.03)


def test_the_kinds_add_up_the_moves(moves):
    for row in rows("review", "r.jsonl", *LEAST_EFFORT, "--show", "kinds"):
        key = row["player"], row["kind"]
        own = [each["chance_lost"] for each in moves if (each["player"], each["kind"]) == key]
        assert (row["moves"], row["chance_lost"]) == (len(own), pytest.approx(sum(own) / 2))


def test_the_players_add_up_the_moves(moves):
    players = rows("review", "r.jsonl", *LEAST_EFFORT, "--show", "players", "--jobs", 2)
    assert [row["player"] for row in players] == ["greedy", "random"]
    for row in players:
        own = [each["loss"] for each in moves if each["player"] == row["player"]]
        mistakes = sum(loss >= 0.3 for loss in own)
        expected = [2, len(own), pytest.approx(sum(own) / 2, abs=1e-4), mistakes]
        assert [row[key] for key in ("games", "decisions", "loss", "mistakes")] == expected
        lost = sum(each["chance_lost"] for each in moves if each["player"] == row["player"])
        assert row["chance_lost"] == pytest.approx(lost / 2)


def test_one_players_game_has_the_same_rows_as_among_the_rest(moves):
    one = rows("review", "r.jsonl", *LEAST_EFFORT, "--game", 2, "--player", "random")
    assert one == [row for row in moves if (row["game"], row["player"]) == (2, "random")]


@pytest.mark.parametrize(
    "words", [("review", "--show", "moves"), ("review", "--show", "players"), ("stats",)]
)
def test_a_screen_shows_a_chance_as_a_percentage(words):
    keep_as_own("random", "greedy", 1)
    lost = max(row["chance_lost"] for row in rows(*words))
    with in_terminal(*words, env={"NO_COLOR": "1"}) as screen:
        said = screen.read()
    assert f"{lost:.1%}" in said and not re.search(r"\d\.\d{3}", said)
