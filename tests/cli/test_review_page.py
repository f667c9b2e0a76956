"""`review --html` and the feedback page's viewers, in a real browser."""

import re
import shutil
from pathlib import Path

import pytest

from tests.support import cardcli, match_file, record_lines, rows, write

playwright = pytest.importorskip("playwright.sync_api")
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
NAME = "<b>'\"</script>"
SIGNS = str.maketrans("♠♥♦♣", "SHDC", "\n")


@pytest.fixture
def page():
    """As narrow as a phone. It must have no error, and ask for no other file."""
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM)
        page = browser.new_page(viewport={"width": 360, "height": 700})
        seen = []
        page.on("pageerror", lambda error: seen.append(error))
        page.on("request", lambda request: seen.append(request))
        yield page
        assert len(seen) == 1
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        browser.close()


def shown(root, selector):
    return [text.translate(SIGNS) for text in root.locator(selector).all_inner_texts()]


def move_shown(root):
    return int(re.match(r"Move (\d+)", shown(root, ".status")[0])[1])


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


def test_a_feedback_page_shows_the_three_worst_games(page):
    for name, place in ("ada", -1), ("ben", 0), ("cy", 0):
        write(f"class/{name}/bot.py", f"choose = lambda view, rng: view.moves[{place}]")
    played = rows(
        "match", match_file(["class/*/"], against=["greedy"], games=8), "--record", "r.jsonl"
    )
    cardcli("report", "r.jsonl", "--feedback", "pages")
    page.goto(Path("pages/ada.html").resolve().as_uri())
    scores = sorted(row["score"] for row in played if row["player"] == "ada")
    assert [int(re.search(r"You (\d)", title)[1]) for title in shown(page, "h3")] == scores[:3]
    first, second, _ = page.locator(".viewer").all()
    before = move_shown(first), move_shown(second)
    second.locator(".felt").click()
    page.keyboard.press("ArrowRight")
    assert (move_shown(first), move_shown(second) - 1) == before
