import os
import re
from base64 import b64decode
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.support import ENV, cardcli, made_once, rows, write
from tests.support.browser import DESKTOP, PHONE, is_in_sight, visit
from tests.support.course import KEEN, SLIPS, course, hand_in, text_of
from tests.support.records import record


def without_plots():
    """Return an environment in which matplotlib is missing, so that a page is made quickly."""
    write("hide/matplotlib.py", "raise ImportError")
    return {"PYTHONPATH": os.pathsep.join(["hide", *filter(None, [ENV.get("PYTHONPATH")])])}


def page_and_rows(table):
    shown = rows("report", "r.jsonl", "--show", table, "--html", "page.html", env=without_plots())
    return Path("page.html").read_text(encoding="utf-8"), shown


def table_under(heading, page):
    """Its rows of cells, the titles first."""
    found = re.search(f"{heading}.*?(<table.*?</table>)", page, re.DOTALL)
    return [list(row) for row in ElementTree.fromstring(found[1]).iter("tr")]


def text(cell):
    return "".join(cell.itertext())


def test_the_grid_has_each_margin_of_the_row_over_the_column_and_clear_ones_are_bold():
    record(["random", "greedy", "greedy"], 20)
    page, margins = page_and_rows("head-to-head")
    titles, *lines = table_under("Head to head", page)
    grid = {
        (text(line[0]), text(title)): cell
        for line in lines
        for title, cell in zip(titles[1:], line[1:], strict=True)
        if text(cell)
    }
    assert {pair: text(cell) for pair, cell in grid.items()} == {
        (row["player"], row["opponent"]): f"{row['margin']:+z.1f}" for row in margins
    }
    assert float(text(grid["greedy", "random"])) > 1
    bold = {pair for pair, cell in grid.items() if cell.find("b") is not None}
    assert bold == {pair for pair in grid if "random" in pair}
    assert "<img" not in page


def test_the_page_lists_a_players_first_50_faults_and_counts_them_all():
    def mute(view, rng):
        return None

    record([mute, "random"], 52)
    page, faults = page_and_rows("faults")
    titles, *lines = (list(map(text, line)) for line in table_under("mute: 52 illegal", page))
    assert len(faults) == 52
    assert lines == [[str(row[title]) for title in titles] for row in faults[:50]]
    assert "These are the first 50." in page


def test_the_page_holds_its_plot():
    pytest.importorskip("matplotlib")
    record(["random", "greedy"], 2)
    cardcli("report", "r.jsonl", "--html", "page.html")
    page = Path("page.html").read_text(encoding="utf-8")
    (source,) = re.findall(r'(?:src|href)="([^"]*)"', page)
    kind, _, picture = source.partition(",")
    assert kind == "data:image/svg+xml;base64"
    assert "greedy" in text(ElementTree.fromstring(b64decode(picture)))


@made_once
def a_class():
    hand_in(**{"Ann <i>_1": KEEN, "Bernard_2": SLIPS, "Cyril_3": "("})
    Path("class/Bernard_2/bot.py").rename("class/Bernard_2/Bernard.py")
    cardcli("match", course(name="CS <101>", games=8), "--skip-broken", "--record", "r.jsonl")


def test_the_public_page_has_the_matchs_name_and_every_hand_in(a_class):
    cardcli("report", "r.jsonl", "--html", "named.html")
    assert "<title>CS &lt;101&gt;</title>" in Path("named.html").read_text()
    named = text_of("named.html")
    assert all(name in named for name in ("Ann <i>_1", "Bernard.py", "play: Cyril_3"))
    assert "Elo" not in named


@pytest.mark.slow
def test_an_anonymous_page_has_only_the_aliases_that_the_students_are_told(a_class):
    cardcli("report", "r.jsonl", "--feedback", "pages")
    cardcli("report", "r.jsonl", "--html", "hidden.html", "--plot", "hidden.svg", "--anonymous")
    hidden = text_of("hidden.html") + Path("hidden.svg").read_text()
    assert not re.search("Ann |Bernard|Cyril", hidden)
    aliases = {re.search(r"you are (\S+)\.", text_of(page))[1] for page in Path("pages").iterdir()}
    assert aliases == set(re.findall(r"bot-\w+-\w+", hidden))
    assert len(aliases) == 3


def test_an_anonymous_page_takes_no_title_from_a_files_name():
    Path(record(games=2)).rename("ada-again.jsonl")
    cardcli("report", "ada-again.jsonl", "--html", "p.html", "--anonymous", env=without_plots())
    assert "ada-again" not in Path("p.html").read_text()
    assert "<title>Koltsina: standings</title>" in Path("p.html").read_text()


def test_the_page_replaces_no_record_bot_or_other_page_of_ours():
    record(games=2)
    write("bot.py", KEEN)
    write("record.html", Path("r.jsonl").read_text())
    cardcli("review", "r.jsonl", "--game", 1, "--effort", 1, "--html", "game.html")
    for name in "bot.py", "game.html", "r.jsonl", "record.html":
        before = Path(name).read_bytes()
        said = cardcli("report", "r.jsonl", "--html", name, code=2).stderr
        assert f"would overwrite {name}, which is not a page of standings" in said
        assert Path(name).read_bytes() == before
    write("reworked.html", "<html><h2>Our league</h2>")
    for name in "standings", "standings", "reworked.html":
        cardcli("report", "r.jsonl", "--html", name, env=without_plots())


@made_once
def league_of_40():
    names = [f"A student with a long name_{number}" for number in range(40)]
    record([{"name": name, "strategy": "random"} for name in names], 1, duplicate=False)
    page_and_rows("standings")


@pytest.mark.slow
@pytest.mark.parametrize("size", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_every_column_can_be_reached_with_its_names_in_sight(league_of_40, page, size):
    page.set_viewport_size(size)
    visit(page, "page.html")
    standings, grid = page.locator("table").all()
    for cell in standings.locator("tbody tr").last.locator("td").all():
        cell.evaluate("cell => cell.scrollIntoView({ block: 'center', inline: 'end' })")
        assert is_in_sight(cell)
    grid.evaluate("table => table.parentElement.scrollIntoView()")
    grid.evaluate("table => table.parentElement.scrollTo(1e5, 1e5)")
    last_row = grid.locator("tr").last
    assert is_in_sight(last_row.locator("td").last) and is_in_sight(last_row.locator("th"))
    assert is_in_sight(grid.locator("thead th").last)
    assert is_in_sight(grid.locator("thead th").first)  # No name slides over the corner.


@pytest.mark.slow
def test_the_margins_of_40_fit_across_a_sheet_of_paper(league_of_40, page):
    page.set_viewport_size({"width": 1000, "height": 700})  # It is a Letter sheet, sideways.
    page.emulate_media(media="print")
    visit(page, "page.html")
    box = page.locator(".grid").bounding_box()
    assert box["x"] + box["width"] <= 1000
