from pathlib import Path

import pytest

from tests.support import cardcli, made_once, record_lines, rows
from tests.support.browser import move_shown, shown
from tests.support.records import record

NAME = "<b>'\"</script>"
REVIEW = "review", "r.jsonl", "--game", 1, "--player", NAME, "--effort", 2


@made_once
def mistakes():
    """Write the page of a game, and return the rows of its mistakes."""
    record([{"name": NAME, "strategy": "random"}, "greedy"])
    return [row for row in rows(*REVIEW, "--html", "g.html") if row["kind"]]


@pytest.fixture
def viewer(mistakes, page):
    page.goto(Path("g.html").resolve().as_uri())
    return page


def go_to_the_start(viewer):
    viewer.locator("svg").click(position={"x": 1, "y": 20})
    viewer.keyboard.press("ArrowLeft")


def test_a_page_is_of_one_game_and_never_replaces_the_record(mistakes):
    assert "add --game N" in cardcli("review", "r.jsonl", "--html", "g.html", code=2).stderr
    assert "would replace the record" in cardcli(*REVIEW, "--html", "r.jsonl", code=2).stderr


@pytest.mark.slow
def test_it_opens_at_the_worst_move(mistakes, viewer):
    worst = max(mistakes, key=lambda row: row["chance_lost"])
    assert move_shown(viewer) == worst["move"] and NAME in shown(viewer, ".status")[0]
    assert sorted(shown(viewer, ".played")) == sorted(worst["played"].split())
    assert sorted(shown(viewer, ".advised")) == sorted(worst["advice"].split())
    assert worst["reason"] in shown(viewer, ".lesson p")


@pytest.mark.slow
def test_the_start_shows_only_the_players_hand_and_the_table(mistakes, viewer):
    go_to_the_start(viewer)
    pack = record_lines("r.jsonl")[1]["packs"][0]
    own = pack[4 * mistakes[0]["seat"] :][:4]
    assert move_shown(viewer) in (1, 2) and set(shown(viewer, ".card")) == {*own, *pack[8:12]}


@pytest.mark.slow
def test_keys_and_buttons_step_through_the_moves_and_the_mistakes(mistakes, viewer):
    go_to_the_start(viewer)
    visited = []
    for _ in mistakes:
        viewer.keyboard.press("n")
        visited.append(move_shown(viewer))
    assert sorted(set(visited)) == [row["move"] for row in mistakes if row["move"] > 1]
    viewer.keyboard.press("ArrowRight")
    assert move_shown(viewer) == visited[-1] + 1
    viewer.get_by_text("Previous mistake").click()
    assert move_shown(viewer) == visited[-1]


@pytest.mark.slow
def test_the_end_of_the_graph_shows_the_score(viewer):
    graph = viewer.locator("svg")
    graph.click(position={"x": graph.bounding_box()["width"] - 1, "y": 20})
    assert shown(viewer, ".status") == ["The game is over."]
    assert any(line.startswith("Score:") for line in shown(viewer, ".lesson p"))
