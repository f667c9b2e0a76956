from pathlib import Path

import pytest

from cardcli import games
from cardcli.records.format import Header, RecordedPlayer
from cardcli.records.labels import robot_labels
from tests.support import cardcli, rows, write
from tests.support.terminal import GREEDY, drops


def header(names, game="koltsina", **more):
    """A name with a capital is a person's, and a robot's code is its name's first letter."""
    players = tuple(
        RecordedPlayer(name, {}, "human" if name.istitle() else name[0], False)
        for name in names.split()
    )
    return Header(games.find(game)(), "1", len(players), players)._replace(**more)


@pytest.mark.parametrize(
    ("given", "labels"),
    [
        (header("You a a-2 a-3"), {"a": "West", "a-2": "North", "a-3": "East"}),
        (header("a You a-2 a-3"), {"a-2": "West", "a-3": "North", "a": "East"}),
        (header("Ada a Ben a-2"), {"a": "Alpha", "a-2": "Beta"}),
        (header("house You a a-2", "schtoss"), {"a": "Alpha", "a-2": "Beta"}),
        (header("Ada a a-2 a-3", "schtoss"), {"a": "Alpha", "a-2": "Beta", "a-3": "Gamma"}),
        (header("You a"), {}),
        (header("You a a-2 b"), {}),
        (header("You ann amy abe"), {}),
        (header("West a a-2 a-3"), {}),
        (header("a a-2 a-3 a-4"), {}),
        (header("You a a-2 a-3", table=1), {}),
        (header("You a a-2 a-3", seats=2), {}),
    ],
)
def test_only_copies_of_one_robot_that_play_with_people_get_labels(given, labels):
    assert robot_labels(given) == labels


def test_people_read_the_labels_of_a_record_and_programs_read_its_names():
    moves = "".join(drops(4, 0))
    words = "--players", 4, "--deck", "sorted.deck", "--record", "r.jsonl"
    cardcli("play", "koltsina", *GREEDY, *words, stdin=moves)
    heading, replay = cardcli("replay", "r.jsonl").stdout.split("\n", 1)
    assert "You, West (greedy), North (greedy-2), East (greedy-3)" in heading
    assert "  3. North " in replay
    assert "greedy" not in replay
    review = rows("review", "r.jsonl", "--effort", 1)
    assert "greedy-2" in {row["player"] for row in review}
    assert not any(label in str(review) for label in ("West", "North", "East"))
    north = rows("review", "r.jsonl", "--effort", 1, "--player", "North")
    assert {row["player"] for row in north} == {"greedy-2"}


def test_piped_play_tells_the_game_with_labels_and_gives_the_names_in_its_results():
    moves = "".join(drops(4, 0))
    words = "--players", 4, "--deck", "sorted.deck", "--format", "csv"
    done = cardcli("play", "koltsina", *GREEDY, *words, stdin=moves)
    opening, game = done.stderr.split("Game 1: ")
    assert "In the results, West is greedy, North is greedy-2 and East is greedy-3." in opening
    assert game.startswith("You, West, North, East.")
    assert "greedy" not in game
    players = [line.split(",")[4] for line in done.stdout.splitlines()]
    assert players == ["player", "You", "greedy", "greedy-2", "greedy-3"]


def test_partners_share_a_total_under_their_labels():
    moves = "".join([*drops(4, 0), *drops(4, 3)])
    write("twice.deck", (Path("sorted.deck").read_text() + "\n") * 2)
    done = cardcli("play", "koltsina", *GREEDY, "--teams", "--deck", "twice.deck", stdin=moves)
    totals = done.stderr.partition("Totals: ")[2].splitlines()[0]
    assert "You and North" in totals and "West and East" in totals
