import re
from pathlib import Path

import pytest

from tests.support import cardcli, made_once, record_lines, rows, write
from tests.support.browser import DESKTOP, PHONE, brightness, is_in_sight, move_shown, shown, visit
from tests.support.records import FORFEITS, LEAST_EFFORT, record

NAME = "<b>'\"</script>"
REVIEW = "review", "r.jsonl", "--game", 1, "--player", NAME, "--effort", 2
RELEASED_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Koltsina: You, medium</title>
<div class="viewer" data-game="{}"></div>
"""


@made_once
def mistakes():
    """Write the page of a game, and return the rows of its mistakes."""
    record([{"name": NAME, "strategy": "random"}, {"name": "JD", "strategy": "greedy"}])
    return [row for row in rows(*REVIEW, "--html", "g.html") if row["kind"]]


@made_once
def teams():
    """Write the page of a person who never captures, with a partner. Return the game's line."""
    drops = "".join(f"drop {rank}{suit}\n" for rank in [*"A23456789JQK", 10] for suit in "SHDC")
    table = "--players", 4, "--rule", "teams=true", "--robot", "greedy", "--seed", 1
    cardcli("play", "koltsina", *table, "--record", "r.jsonl", stdin=drops * 12)
    cardcli("review", "r.jsonl", "--player", "You", *LEAST_EFFORT, "--html", "g.html")
    return record_lines("r.jsonl")[1]


@pytest.fixture
def viewer(mistakes, page):
    visit(page, "g.html")
    return page


def write_page(path, code=0):
    return cardcli("review", "r.jsonl", "--game", 1, *LEAST_EFFORT, "--html", path, code=code)


def test_a_page_is_of_one_game(mistakes):
    assert "add --game N" in cardcli("review", "r.jsonl", "--html", "g.html", code=2).stderr


def test_a_page_replaces_no_other_kind_of_file():
    record(games=2)
    write("bot.py", "def choose(view, rng): ...")
    write("notes.html", '<!doctype html>\n<div class="viewer" data-game="{}">Mine</div>')
    write("standings.html", RELEASED_PAGE.replace("viewer", "scroll"))
    write("ada.html", RELEASED_PAGE.replace('8">', '8">\n<meta name="hand-in" content="ada">'))
    Path("photo.png").write_bytes(b"\x89PNG\xff")
    for name in "r.jsonl", "bot.py", "notes.html", "standings.html", "ada.html", "photo.png":
        before = Path(name).read_bytes()
        assert f"would overwrite {name}, which is not" in write_page(name, code=2).stderr
        assert Path(name).read_bytes() == before


@pytest.mark.parametrize("old", ["", RELEASED_PAGE, "\ufeff" + RELEASED_PAGE.replace("\n", "\r\n")])
def test_a_page_replaces_an_empty_file_or_an_earlier_page(old):
    record(games=2)
    Path("game").write_bytes(old.encode())
    write_page("game")
    write_page("game")
    assert "As greedy saw it" in Path("game").read_text(encoding="utf-8")


def test_a_stand_ins_moves_are_not_put_down_to_the_player():
    game = next(line for line in record_lines(FORFEITS)[1:] if any(line["faults"]))
    cardcli("review", FORFEITS, "--game", game["game"], *LEAST_EFFORT, "--html", "g.html")
    assert "has forfeited, so a stand-in plays" in Path("g.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_it_opens_at_the_worst_move(mistakes, viewer):
    worst = max(mistakes, key=lambda row: row["chance_lost"])
    assert move_shown(viewer) == worst["move"] and NAME in shown(viewer, ".status")[0]
    assert sorted(shown(viewer, ".felt .played")) == sorted(worst["played"].split())
    assert sorted(shown(viewer, ".felt .advised")) == sorted(worst["advice"].split())
    assert worst["reason"] in shown(viewer, ".lesson p")


@pytest.mark.slow
def test_each_heading_agrees_with_the_table_and_no_hidden_card_is_shown(mistakes, viewer):
    game = record_lines("r.jsonl")[1]
    visit(viewer, "g.html", "#1")
    assert set(shown(viewer, ".middle .card")) == set(game["packs"][0][8:12])
    for number, (seat, move) in enumerate(game["moves"][:10], 1):
        card, *taken = move.split()
        did = f"takes {' '.join(taken)} with {card}" if taken else f"drops {card}"
        assert shown(viewer, ".status b") == [f"Move {number}: {game['players'][seat]} {did}"]
        assert shown(viewer, ".turn .played") == [card]
        assert sorted(shown(viewer, ".middle .played")) == sorted(taken)
        assert set(shown(viewer, ".top .card")) <= {card}
        viewer.keyboard.press("ArrowRight")


@pytest.mark.slow
def test_a_name_that_looks_like_a_card_stays_a_name(mistakes, viewer):
    assert viewer.locator(".top .who").inner_text() == "JD"
    reasons = viewer.locator(".printed").text_content()
    assert any("JD holds" in row["reason"] for row in mistakes)
    assert "JD holds" in reasons and re.search("Score: .*JD", reasons)


@pytest.mark.slow
def test_keys_and_buttons_step_through_the_moves_and_the_mistakes(mistakes, viewer):
    viewer.get_by_label("First move").click()
    viewer.keyboard.press("ArrowLeft")
    visited = []
    for _ in mistakes:
        viewer.keyboard.press("n")
        visited.append(move_shown(viewer))
    assert sorted(set(visited)) == [row["move"] for row in mistakes if row["move"] > 1]
    viewer.keyboard.press("ArrowRight")
    assert move_shown(viewer) == visited[-1] + 1
    viewer.get_by_label("Previous mistake").click()
    assert move_shown(viewer) == visited[-1]


@pytest.mark.slow
def test_each_move_has_a_link(mistakes, viewer):
    opening = move_shown(viewer)
    for link, move in ("#14", 14), ("#0", 1), ("#top", opening), ("#2-14", opening):
        visit(viewer, "g.html", link)
        assert move_shown(viewer) == move
    viewer.locator(".moves a").nth(46).click()
    assert move_shown(viewer) == 47 and viewer.url.endswith("#47")
    assert is_in_sight(viewer.locator(".felt"))
    links = viewer.locator(".mistakes a").all()
    assert [each.get_attribute("href") for each in links] == [f"#{row['move']}" for row in mistakes]
    viewer.evaluate("location.hash = '#7'")
    viewer.locator(".status", has_text="Move 7:").wait_for()


@pytest.mark.slow
def test_the_graph_has_a_scale_and_its_end_shows_the_score(viewer):
    assert shown(viewer, ".chance") == ["0%", "50%", "100%"]
    graph = viewer.locator("svg")
    graph.click(position={"x": graph.bounding_box()["width"] - 1, "y": 20})
    assert shown(viewer, ".status") == ["The game is over"]
    assert shown(viewer, ".score")[0].startswith("Score:")


@pytest.mark.slow
@pytest.mark.parametrize("size", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_the_controls_never_move_and_every_card_fits_the_table(teams, page, size):
    page.set_viewport_size(size)
    visit(page, "g.html", "#1")
    steps = page.evaluate("""() => Array.from({ length: 49 }, () => {
        const box = (element) => element.getBoundingClientRect();
        const table = box(document.querySelector(".middle"));
        const fits = [...document.querySelectorAll(".middle .card")].map(box).every((card) =>
            card.left >= table.left && card.right <= table.right && card.bottom <= table.bottom);
        const places = [...document.querySelectorAll("button, .graph")].map(box);
        document.querySelector("[title='Next move']").click();
        return [fits, JSON.stringify(places)];
    })""")
    assert shown(page, ".status") == ["The game is over"]
    assert all(fits for fits, _ in steps)
    assert len({places for _, places in steps}) == 1
    assert is_in_sight(page.get_by_label("Next move"))
    assert is_in_sight(page.locator(".moves")) == (size == DESKTOP)


@pytest.mark.slow
def test_partners_face_each_other_and_share_a_total(teams, page):
    page.set_viewport_size(DESKTOP)
    visit(page, "g.html", "#48")
    places = "bottom", "left", "top", "right"
    assert [shown(page, f".{each} .who")[0] for each in places] == ["You", "West", "North", "East"]
    assert shown(page, ".top .role") == ["partner"]
    taken = [0, 0]
    for seat, move in teams["moves"][:47]:
        if " " in move:
            taken[seat % 2] += len(move.split())
    assert [int(pile.split()[0]) for pile in shown(page, ".team .pile")] == taken
    ours = shown(page, ".team .who")[teams["players"].index("You") % 2]
    assert set(ours.split(" and ")) == {"You", "North"}
    page.get_by_label("First move").click()
    assert page.locator(".top .back, .top .played").count() == 4  # A partner's hand is hidden too.


@pytest.mark.slow
def test_a_dark_screen_is_dark_and_paper_has_every_mistake_in_black(mistakes, viewer):
    body = viewer.locator("body")
    assert brightness(body, "color") < 50 < 200 < brightness(body, "backgroundColor")
    viewer.emulate_media(color_scheme="dark")
    assert brightness(body, "backgroundColor") < 50 < 200 < brightness(body, "color")
    assert not viewer.locator(".printed").is_visible()
    viewer.emulate_media(media="print")
    assert brightness(body, "color") < 50
    assert not viewer.locator("nav").is_visible()
    *entries, result = viewer.locator(".printed section").all()
    for row, entry in zip(mistakes, entries, strict=True):
        assert entry.is_visible() and row["reason"] in shown(entry, "p")
        assert sorted(shown(entry, ".played")) == sorted(row["played"].split())
    assert "Score:" in result.inner_text()
