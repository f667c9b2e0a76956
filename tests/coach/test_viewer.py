from pathlib import Path

from tests.support import cardcli, match_file, record_lines, rows
from tests.support.browser import move_shown, shown

NAME = "<b>'\"</script>"


def test_stepping_through_a_game(page):
    cardcli(
        "match", match_file([{"name": NAME, "strategy": "random"}, "greedy"]), "--record", "r.jsonl"
    )
    assert "add --game N" in cardcli("review", "r.jsonl", "--html", "g.html", code=2).stderr
    words = "review", "r.jsonl", "--game", 1, "--player", NAME, "--effort", 2
    assert "would replace the record" in cardcli(*words, "--html", "r.jsonl", code=2).stderr
    graded = [row for row in rows(*words, "--html", "g.html") if row["kind"]]
    page.goto(Path("g.html").resolve().as_uri())
    worst = max(graded, key=lambda row: row["chance_lost"])
    assert move_shown(page) == worst["move"] and NAME in shown(page, ".status")[0]
    assert sorted(shown(page, ".played")) == sorted(worst["played"].split())
    assert sorted(shown(page, ".advised")) == sorted(worst["advice"].split())
    assert worst["reason"] in shown(page, ".lesson p")
    graph = page.locator("svg")
    graph.click(position={"x": 1, "y": 20})
    page.keyboard.press("ArrowLeft")
    pack = record_lines("r.jsonl")[1]["packs"][0]
    own = pack[4 * worst["seat"] :][:4]
    assert move_shown(page) in (1, 2) and set(shown(page, ".card")) == {*own, *pack[8:12]}
    visited = []
    for _ in graded:
        page.keyboard.press("n")
        visited.append(move_shown(page))
    assert sorted(set(visited)) == [row["move"] for row in graded if row["move"] > 1]
    page.keyboard.press("ArrowRight")
    assert move_shown(page) == visited[-1] + 1
    page.get_by_text("Previous mistake").click()
    assert move_shown(page) == visited[-1]
    graph.click(position={"x": graph.bounding_box()["width"] - 1, "y": 20})
    assert shown(page, ".status") == ["The game is over."]
    assert any(line.startswith("Score:") for line in shown(page, ".lesson p"))
