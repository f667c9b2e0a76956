import re
from pathlib import Path

import pexpect
import pytest

from tests.support import ROOT, cardcli, in_terminal, match_file, record_lines, rows, write
from tests.support.bots import LAST
from tests.support.matches import match_output
from tests.support.records import record, save


def test_the_columns():
    match_file(["greedy", "random"])
    shown = ["scores", "games", "standings", "head-to-head"]
    assert [match_output("--format", "csv", "--show", each).splitlines()[0] for each in shown] == [
        "game,deal,player_0,score_0,player_1,score_1,winner,fault",
        "game,deal,seat,side,player,score,result,fault,cards,suit_cards,good_two,good_ten,ranked",
        "rank,player,games,wins,draws,losses,forfeits,points,mean,mean_low,mean_high,elo,elo_low,elo_high",
        "player,opponent,games,margin,margin_low,margin_high",
    ]
    match_file(["flat"], game="schtoss")
    assert (
        match_output("--format", "csv")
        .splitlines()[0]
        .endswith("fault,role,bets,staked,purse,ranked,risk")
    )
    assert (
        match_output("--format", "csv", "--show", "standings").splitlines()[0].endswith("mean_high")
    )


def test_a_terminal_gets_a_bar_the_last_rows_and_standings_that_fit():
    screen = in_terminal("match", ROOT / "matches/league.yaml")
    screen.expect(pexpect.EOF)
    text = screen.before
    assert "240/240" in text
    assert "last 20 of 240" in text
    lines = text.rpartition("\x1b[?25h")[2].replace("\r", "").splitlines()
    assert [line.split()[0] for line in lines[2:22]] == list(map(str, range(221, 241)))
    assert max(map(len, lines)) <= 80
    assert "noise" in text
    assert not re.search("Only|Warning", text)


@pytest.mark.parametrize("keys", [{"against": ["greedy"]}, {}], ids=["reference", "filler"])
def test_a_reference_or_a_filler_is_not_ranked(keys):
    record(["random"], 2, **keys)
    ranked = {(row["player"], row["ranked"]) for row in rows("report", "r.jsonl")}
    assert ranked == {("random", True), ("greedy", False)}


def test_a_report_on_screen_has_no_columns_for_empty_seats(lobby):
    ada = lobby.seat("Ada", 3)
    ada.send("7", "cut 9")
    ada.expect("Round 2")
    screen = in_terminal("report", "games/table-3.jsonl")
    screen.expect(pexpect.EOF)
    assert ("score_1" in screen.before, "player_2" in screen.before) == (True, False)


def test_standings_in_a_file_have_their_note_of_few_deals_on_stderr():
    words = "report", record(["greedy", "random"]), "--show", "standings", "--format", "csv"
    assert "Only 2 deals" in cardcli(*words).stderr
    assert not cardcli(*words, "--quiet").stderr


def all_that_is_said(*words):
    done = cardcli("report", "r.jsonl", *words)
    return done.stdout + done.stderr


def test_no_note_speaks_of_intervals_after_one_deal():
    record(["greedy", "random", "easy"], 2)
    for words in [], ["--format", "markdown"], ["--show", "head-to-head"], ["--show", "gaps"]:
        said = all_that_is_said(*words)
        assert "Only 1 deal: these results may be luck." in said
        assert not re.search("interval|95%", said)
    assert "may be noise.\n" in all_that_is_said()


def test_the_note_of_few_deals_goes_by_the_table_that_is_shown():
    record(["greedy", "random"], 8)
    assert "the intervals are rough" in all_that_is_said()
    assert "the intervals are rough" in all_that_is_said("--show", "head-to-head")
    assert "interval" not in all_that_is_said("--show", "gaps")


def test_a_bot_that_forfeits_every_game_of_many_is_clearly_behind():
    write("bad.py", "def choose(view, rng):\n    return 7\n")
    match_file(["greedy", "bad.py"], games=20, max_faults=1)
    assert "~" not in cardcli("match", "match.yaml").stderr.partition("rank")[2]
    assert "~2  bad" in cardcli("match", "match.yaml", "--games", 18).stderr


def test_a_screen_has_no_empty_column_of_intervals():
    for games, has_column in (2, False), (8, True):
        record(["greedy", "random"], games)
        assert ("95%" in on_screen("report", "r.jsonl", "--show", "head-to-head")) == has_column
        Path("r.jsonl").unlink()


def test_a_ranking_by_elo_says_which_intervals_overlap():
    record(["greedy", "greedy", "easy"], 8, schedule="gauntlet")
    assert "the Elo intervals overlap" in all_that_is_said()


@pytest.mark.slow
def test_a_page_and_a_plot_of_one_deal_speak_of_no_interval():
    cardcli("report", record(["greedy", "random"], 2), "--html", "p.html", "--plot", "p.svg")
    assert not re.search("interval|heavy type", Path("p.html").read_text("utf-8"))
    assert "interval" not in Path("p.svg").read_text("utf-8")


def on_screen(*words):
    screen = in_terminal(*words)
    screen.expect(pexpect.EOF)
    return screen.before


@pytest.mark.parametrize(
    ("games", "words"), [(18, "too few deals to tell"), (20, "the same in every deal")]
)
def test_head_to_head_says_why_a_margin_has_no_interval(games, words):
    write("last.py", LAST)
    path = record(["last.py", "last.py"], games)
    said = on_screen("report", path, "--show", "head-to-head")
    assert said.count(words) == 2


def test_punters_who_stake_nothing_are_not_said_to_need_more_deals():
    write("shy.py", "def choose(view, rng):\n    return 'leave'\n")
    path = record(["shy.py"], 2, game="schtoss")
    assert "cannot tell" in on_screen("report", path, "--show", "head-to-head")


@pytest.mark.parametrize(
    ("schedule", "words"), [("round-robin", "too few deals to tell"), ("gauntlet", "cannot tell")]
)
def test_gaps_blame_the_deals_only_if_more_of_them_would_help(schedule, words):
    path = record(["greedy", "random", "random"], schedule=schedule)
    assert on_screen("report", path, "--show", "gaps").count(words) == 2


def test_the_note_on_a_close_rank_speaks_of_intervals_only_if_every_such_row_has_one():
    write("bad.py", "def choose(view, rng):\n    return 7\n")
    record(["greedy", "greedy", "bad.py"], 8)
    said = all_that_is_said()
    assert re.search(r"~\d  greedy.* to ", said) and "~3  bad" in said
    assert "may be noise.\n" in said


def test_the_intervals_of_elo_are_called_rough_though_the_means_have_none():
    header, *games = record_lines(record(games=10))
    # Greedy has 4 points in every deal and random has 3, but greedy's wins differ.
    points = [(4, 1), (0, 2), *[(2, 1), (2, 2)] * 4]
    for game, (greedy, random) in zip(games, points, strict=True):
        game["scores"] = [greedy if name == "greedy" else random for name in game["players"]]
    save("r.jsonl", [header, *games])
    said = all_that_is_said()
    assert "95%" not in said and "+-" in said
    assert "the intervals are rough" in said


def test_a_screen_has_the_note_of_few_deals_once():
    assert on_screen("match", match_file(["greedy", "random"])).count("Only 2 deals") == 1


def test_a_page_explains_its_heavy_type():
    cardcli("report", record(games=40), "--html", "p.html")
    page = Path("p.html").read_text("utf-8")
    assert "<b>+" in page and "In heavy type" in page
