import pexpect
import pytest

from tests.support import ROOT, cardcli, in_terminal, match_file, rows
from tests.support.matches import match_output
from tests.support.records import record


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
    screen = in_terminal("match", ROOT / "matches/league.yaml", "--games", 40)
    screen.expect(pexpect.EOF)
    text = screen.before
    assert "240/240" in text
    assert "last 20 of 240" in text
    lines = text.rpartition("\x1b[?25h")[2].replace("\r", "").splitlines()
    assert [line.split()[0] for line in lines[2:22]] == list(map(str, range(221, 241)))
    assert max(map(len, lines)) <= 80
    assert "noise" in text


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
