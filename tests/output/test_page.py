import os
import re
from base64 import b64decode
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.support import ENV, cardcli, made_once, rows, write
from tests.support.course import KEEN, SLIPS, course, hand_in, text_of
from tests.support.records import record


def page_and_rows(table):
    """The page is made as if matplotlib were missing, which is quicker."""
    write("hide/matplotlib.py", "raise ImportError")
    hidden = {"PYTHONPATH": os.pathsep.join(["hide", *filter(None, [ENV.get("PYTHONPATH")])])}
    shown = rows("report", "r.jsonl", "--show", table, "--html", "page.html", env=hidden)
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
