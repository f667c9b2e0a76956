"""`report --html`, and the tables whose figures it shows."""

import os
import re
from base64 import b64decode
from pathlib import Path
from xml.etree import ElementTree

import pytest

from cardcli import run_match
from tests.support import ENV, SAMPLES, cardcli, rows, write


def record(players, games, **keys):
    match = {"game": "koltsina", "players": players, "seed": 1, "games": games}
    list(run_match(match | keys, jobs=1, record="r.jsonl"))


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


@pytest.mark.parametrize("keys", [{"against": ["greedy"]}, {}], ids=["reference", "filler"])
def test_a_reference_or_a_filler_is_not_ranked(keys):
    record(["random"], 2, **keys)
    ranked = {(row["player"], row["ranked"]) for row in rows("report", "r.jsonl")}
    assert ranked == {("random", True), ("greedy", False)}


def test_markdown_without_a_header_has_no_rule_either():
    words = "report", SAMPLES / "koltsina-v1.jsonl", "--format", "markdown", "--show", "scores"
    whole, bare = (cardcli(*words, *more).stdout.splitlines() for more in ([], ["--no-header"]))
    assert bare == whole[2:] != []
