import json
import re
from collections import Counter
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pytest

from cardcli.api import run_match
from cardcli.engine.referee import Outcome
from cardcli.output import plots
from cardcli.stats.interval import Mean
from cardcli.stats.risk import Punter
from cardcli.stats.standings import Tally
from tests.support import cardcli, match_file, rows, slow, write
from tests.support.games import SCHTOSS
from tests.support.matches import match_output


@pytest.mark.slow
def test_a_plot_is_the_same_whatever_the_user_has_set_for_matplotlib():
    list(run_match(match_file(["greedy", "random"]), record="r.jsonl", jobs=1))
    plain = cardcli("report", "r.jsonl", "--plot", "plain.svg")
    write("matplotlibrc", "text.usetex: True\nfont.size: 40\nsavefig.bbox: tight\nno.such: 1\n")
    other = cardcli("report", "r.jsonl", "--plot", "other.svg", env={"MPLBACKEND": "nowhere"})
    assert Path("other.svg").read_bytes() == Path("plain.svg").read_bytes()
    assert other.stderr.replace("other", "plain") == plain.stderr


@pytest.mark.parametrize("kind", [slow("png"), "svg"])
def test_plots(kind):
    pytest.importorskip("matplotlib")
    names = ["$1 and $2", "_Ελένη", r"$\nonsense{$"]
    match_file([{"name": name, "strategy": "random"} for name in names])
    cardcli("match", "match.yaml", "--record", "r.jsonl")
    cardcli("report", "r.jsonl", "--plot", f"p.{kind}")
    picture = Path(f"p.{kind}").read_bytes()
    if kind == "png":
        assert picture.startswith(b"\x89PNG")
    else:
        assert [picture.decode().count(f">{name}<") for name in names] == [3, 3, 3]


@pytest.mark.slow
def test_any_name_gives_valid_svg_and_a_png_warns_of_boxes():
    match_file(
        [
            {"name": name, "strategy": "random"}
            for name in ("a\uffff<&", "\U0010fff0", "\U00013000𒀀𠀋")
        ]
    )
    Path("match.yaml").write_text(json.dumps(json.loads(Path("match.yaml").read_text("utf-8"))))
    match_output("--record", "r.jsonl")
    assert "boxes" not in cardcli("report", "r.jsonl", "--plot", "p.svg").stderr
    assert "a?<&" in "".join(ElementTree.parse("p.svg").getroot().itertext())
    assert "shows boxes" in cardcli("report", "r.jsonl", "--plot", "p.png").stderr


@pytest.mark.slow
@pytest.mark.parametrize(("players", "shown"), [(8, True), (9, False)])
def test_running_totals_are_drawn_for_a_few_players(players, shown):
    cardcli(
        "match",
        match_file(["random"] * players, against=["greedy"], games=2),
        "--record",
        "r.jsonl",
    )
    cardcli("report", "r.jsonl", "--plot", "p.svg")
    assert ("Running total" in Path("p.svg").read_text()) == shown


@pytest.mark.slow
def test_a_plot_and_a_page_show_the_risk_of_each_punter():
    players = [{"name": name, "strategy": "flat"} for name in ("<b>$x$", "zoe")]
    file = match_file(players, game="schtoss", games=8, rules={"purse": 20})
    table = rows("match", file, "--record", "r.jsonl", "--show", "risk")
    cardcli("report", "r.jsonl", "--plot", "p.svg", "--html", "p.html")
    words = list(ElementTree.parse("p.svg").getroot().itertext())
    shares = [f"{row['ruined']:.2%}" for row in table]
    assert [word for word in words if word.endswith(" ruined")] == [f"{s} ruined" for s in shares]
    assert Path("p.svg").read_text().count("fill: #b22222") == 2  # a red bar for each
    page = Path("p.html").read_text().split("<h2>Risk</h2>")[1].split("<h2>")[0]
    assert page.count("&lt;b&gt;$x$") == 2 and all(f">{share}<" in page for share in shares)
    cardcli("report", "r.jsonl", "--plot", "p.svg", "--html", "p.html", "--anonymous")
    assert "ruined" in Path("p.svg").read_text() and "zoe" not in Path("p.svg").read_text()
    assert "zoe" not in re.sub('src=".*"', "", Path("p.html").read_text())


@pytest.mark.slow
@pytest.mark.parametrize(("players", "stake", "shown"), [(16, 1000, True), (22, 100_000, False)])
def test_the_figures_of_the_grid_never_touch(players, stake, shown):
    from matplotlib.figure import Figure

    game = SCHTOSS()
    tally = Tally(game)
    names = [f"p{number}" for number in range(players)]
    for deal, pair in enumerate(combinations(names, 2), 1):
        results = "win", "loss"
        tally.add([Outcome(deal, deal, pair, (0, 1), (stake, -stake), results, (None, None))])
    figure = Figure((11 + players / 5, 8))
    axes = figure.add_axes((0.4, 0.1, 0.53, 0.8))  # as narrow as long names make it
    plots._grid(axes, names, tally, "chips")
    figure.draw_without_rendering()
    boxes = [text.get_window_extent() for text in axes.texts]
    assert bool(boxes) == ("heavy type" in axes.get_title()) == shown
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)


def test_a_bar_of_final_purses_counts_every_game_in_it():
    from matplotlib.figure import Figure

    axes = Figure().subplots()
    punter = Punter(net=Mean(games=7), purses=Counter({0: 1, 1000: 3, 1010: 1, 1020: 2}))
    plots._final_purses(axes, {"ada": punter}, SCHTOSS().chips())
    heights = {bar.get_x(): -bar.get_height() for bar in axes.patches}
    assert heights == pytest.approx({-20: 0.2, 1000: 0.8, 1020: 0.4})


@pytest.mark.parametrize(("seats", "has_margins"), [slow(2, False), slow(3, True)])
def test_margins_are_drawn_only_if_punters_met_each_other(seats, has_margins):
    match = match_file(["flat", "random"], game="schtoss", seats=seats, games=2)
    cardcli("match", match, "--record", "r.jsonl")
    cardcli("report", "r.jsonl", "--plot", "p.svg")
    assert ("Margin of row" in Path("p.svg").read_text("utf-8")) == has_margins
