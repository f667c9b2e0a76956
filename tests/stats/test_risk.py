import json
import math
import re
import tracemalloc
from pathlib import Path
from statistics import median

import pytest

from benchmarks.risk import BOLD, MARTINGALE, SCHTOSS, coverage, pool
from cardcli.stats.risk import Risk, Risks
from tests.support import (
    ROOT,
    SAMPLES,
    cardcli,
    in_terminal,
    match_file,
    record_lines,
    rows,
    write,
)
from tests.support.lobby import recorded_games, schtoss_table

EDGE = 33 / 833
WIN = 400 / 833
LOSE = 1 - WIN


def schtoss(players, **keys):
    return match_file(players, game="schtoss", **keys)


def risk(*words):
    return rows(*words, "--show", "risk")


def bot(name, move):
    text = f"def choose(view, rng):\n    return 'cut 9' if view.phase == 'cut' else {move}\n"
    return write(f"{name}.py", text)


def assert_sums_up_the_games(*words, least=10):
    """Work the table out again from the rows of `games`."""
    seats = [row for row in rows(*words) if row["role"] == "punter" and row["ranked"]]
    table = risk(*words)
    assert {row["player"] for row in table} == {seat["player"] for seat in seats}
    for row in table:
        own = [seat for seat in seats if seat["player"] == row["player"]]
        scores = [seat["score"] for seat in own]
        staked = sum(seat["staked"] for seat in own)
        assert (row["games"], row["staked"], row["net"]) == (len(own), staked, sum(scores))
        assert row["edge"] == round(-sum(scores) / staked, 4)
        assert row["ruined"] == round(sum(seat["purse"] < least for seat in own) / len(own), 4)
        assert (row["worst"], row["best"]) == (min(scores), max(scores))
        assert row["median"] == median(scores)
    return table


@pytest.mark.parametrize("games", [1, 6, 7])
def test_it_sums_up_the_games_of_each_ranked_punter(games):
    file = schtoss(["random", "flat"], seats=4, games=games, rules={"purse": 100, "rounds": 6})
    table = assert_sums_up_the_games("match", file)
    assert list(table[0]) == [
        *("player", "games", "staked", "net", "edge", "edge_low", "edge_high"),
        *("ruined", "ruined_low", "ruined_high", "worst", "median", "best"),
    ]
    assert len(table) == 2 and table[0]["net"] >= table[1]["net"]


def test_the_best_mean_comes_first_whatever_the_total():
    ((game,),) = pool(["flat"], 1)
    once = game._replace(players=("house", "once"), scores=(30, -30))
    often = game._replace(players=("house", "often"), scores=(20, -20))
    risks = Risks(SCHTOSS, ())
    risks.add([once, often, often])
    assert [(row.player, row.net) for row in risks.rows()] == [("often", -40), ("once", -30)]


def test_bold_play_stakes_enough_when_its_goal_is_near():
    file = schtoss([BOLD], rules={"purse": 12, "rounds": 1})
    (row,) = risk("match", file, "--strict", "--in-process")
    assert row["staked"] == 10 * row["games"]


def test_a_record_of_the_first_version_has_it():
    record = SAMPLES / "schtoss-v1.jsonl"
    assert_sums_up_the_games("report", record, least=record_lines(record)[0]["rules"]["min_stake"])


def test_jobs_and_a_resumed_run_and_a_report_agree():
    file = schtoss(["random", "flat", "random"], seats=3, games=9, rules={"purse": 100})
    whole = risk("match", file, "--jobs", 2)
    cardcli("match", file, "--games", 4, "--record", "r.jsonl", "--jobs", 1)
    assert risk("match", file, "--record", "r.jsonl", "--resume") == whole
    assert risk("report", "r.jsonl") == whole


def test_the_edge_of_flat_stakes_has_the_interval_of_so_many_tosses():
    (row,) = risk("match", schtoss(["flat"], games=40))
    half = 1.96 / math.sqrt(400) + 1 / 400
    assert row["staked"] == 4000
    assert row["edge_low"] == pytest.approx(row["edge"] - half, abs=1e-4)
    assert row["edge_high"] == pytest.approx(row["edge"] + half, abs=1e-4)
    # No ruin was seen, and still it cannot be ruled out.
    assert (row["ruined"], row["ruined_low"], row["ruined_high"]) == (0, 0, 0.1092)


@pytest.mark.slow
@pytest.mark.parametrize(("rules", "edge"), [({}, EDGE), ({"pack": 32, "plie": "half"}, 59 / 1798)])
def test_the_edge_is_that_of_the_exact_odds(rules, edge):
    (row,) = risk("match", schtoss(["flat"], games=400, rules=rules | {"rounds": 100}))
    assert 0 < row["edge_low"] < edge < row["edge_high"] < row["edge_low"] + 0.021


@pytest.mark.slow
def test_bold_play_is_ruined_as_often_as_is_worked_out_by_hand():
    """From 1,000 it stakes 500. Two losses ruin it, and a loss and then a win start it again."""
    by_hand = LOSE**2 / (1 - LOSE * WIN)
    (row,) = risk("match", schtoss([BOLD], games=4000, rules={"rounds": 60}), "--in-process")
    assert row["ruined_low"] < by_hand < row["ruined_high"] < row["ruined_low"] + 0.031
    assert (row["worst"], row["median"], row["best"]) == (-1000, 500, 500)


@pytest.mark.parametrize(("purse", "ruined"), [(19, True), (20, False)])
def test_a_purse_below_the_smallest_stake_is_ruined(purse, ruined):
    file = schtoss(["flat"], games=20, rules={"purse": purse, "rounds": 1})
    lost = sum(row["score"] < 0 for row in rows("match", file) if row["seat"])
    assert lost and risk("match", file)[0]["ruined"] == ruined * lost / 20


def test_germann_is_ruined_and_one_game_proves_little():
    (row,) = risk("match", ROOT / "matches/germann.yaml")
    assert list(row.values())[:5] == ["Germann", 1, 329_000, -47_000, 0.1429]
    assert (row["edge_low"], row["edge_high"]) == (-1, 1)
    assert (row["ruined"], row["ruined_low"], row["ruined_high"]) == (1, 0.0546, 1)


def test_games_that_share_a_deal_count_as_one_sample():
    """At each of its three tables the punter has the same cards, and so the same luck."""
    players = [
        bot("seven", "'7'"),
        *({"strategy": bot("off", "'leave'"), "name": n} for n in "abc"),
    ]
    keys = {"games": 12, "rules": {"purse": 20, "rounds": 4}}
    (alone,) = risk("match", schtoss(players[:1], **keys), "--in-process")
    table = risk("match", schtoss(players, seats=3, **keys), "--in-process")
    (thrice,) = (row for row in table if row["player"] == "seven")
    assert 0 < alone["ruined"] < 1
    assert thrice == alone | {key: 3 * alone[key] for key in ("games", "staked", "net")}


def test_merged_records_are_each_judged_by_their_own_rules():
    for seed, least in (1, 10), (2, 600):
        rules = {"min_stake": least, "purse": 1000, "rounds": 1}
        file = schtoss(["flat"], seed=seed, games=10, rules=rules)
        cardcli("match", file, "--record", f"{seed}.jsonl")
    (small,), (large,) = risk("report", "1.jsonl"), risk("report", "2.jsonl")
    assert small["ruined"] == 0 < large["ruined"]
    for records in ("1.jsonl", "2.jsonl", "1.jsonl"), ("2.jsonl", "1.jsonl"):
        (both,) = risk("report", *records)
        assert (both["games"], both["staked"], both["ruined"]) == (20, 6100, large["ruined"] / 2)


def test_at_a_shared_table_purses_carry_on_and_the_bank_passes():
    players = [bot("ann", "'7'"), bot("bo", "'7'")]
    file = schtoss(players, seats=3, games=12, rules={"rounds": 1})
    cardcli("match", file, "--record", "r.jsonl", "--in-process")
    header, *games = record_lines("r.jsonl")
    for game in games:
        game["purses"] = [5000, 10, 500]
    for game in games[:4]:
        game["players"] = ["bo", "ann", "cyd"]
    write("r.jsonl", "".join(json.dumps(line) + "\n" for line in [header, *games]))
    table = {row["player"]: row for row in assert_sums_up_the_games("report", "r.jsonl")}
    assert {name: row["games"] for name, row in table.items()} == {"ann": 12, "bo": 8, "cyd": 4}
    assert table["ann"]["ruined"] > table["bo"]["ruined"] == 0


def test_a_forfeit_ruins_and_a_punter_who_never_stakes_has_no_edge():
    players = [bot("off", "'leave'"), bot("late", "'7' if view.round == 1 else 1 / 0")]
    words = "match", schtoss(players), "--in-process", "--show", "risk"
    done = cardcli(*words, "--format", "json")
    off, late = json.loads(done.stdout)
    assert list(off.values())[:8] == ["off", 4, 0, 0, None, None, None, 0]
    assert (late["staked"], late["net"], late["edge"], late["ruined"]) == (40, -4000, 100, 1)
    assert late["edge_low"] < 100 < late["edge_high"]
    assert "The risk of late includes the chips that were lost by forfeits" in done.stderr


@pytest.mark.parametrize("form", ["table", "markdown", "csv", "tsv", "jsonl"])
def test_every_format_has_every_column(form):
    printed = cardcli("match", schtoss(["flat"]), "--show", "risk", "--format", form).stdout
    words = re.findall(r"[a-z_]+", printed)
    assert [word for word in words if word != "flat"] == list(Risk._fields)


def test_a_game_without_a_bank_is_refused_before_it_is_played():
    file = match_file(["greedy", "random"])
    cardcli("match", file, "--record", "old.jsonl")
    for words in (
        ("match", file, "--record", "r.jsonl"),
        ("play", "koltsina", "--humans", 0, "--record", "r.jsonl"),
        ("report", "old.jsonl"),
    ):
        done = cardcli(*words, "--show", "risk", code=2)
        (message,) = done.stderr.splitlines()
        assert "koltsina has none" in message and not done.stdout
        assert not Path("r.jsonl").exists()


def on_screen(*words):
    with in_terminal(*words, "--quiet") as screen:
        return screen.read().replace("\r\n", "\n")


def test_on_a_terminal_a_match_ends_with_it_and_a_pipe_does_not():
    file = schtoss(["flat"], games=40)
    (row,) = risk("match", file)
    shown = on_screen("match", file)
    assert shown.endswith("\n\n" + on_screen("match", file, "--show", "risk"))
    edge = f"{row['edge']:.2%} +{row['edge_low']:.2%} to {row['edge_high']:.2%}"
    assert re.search(f"(?s)W-D-L.*flat +40 +4,000 +{row['net']} +{edge}", shown)
    assert re.search(f"flat +0.00% +0.00% to 10.92% +{row['worst']} .* {row['best']}\n", shown)
    assert "ruined" not in on_screen("match", file, "--show", "standings")
    for form in "table", "markdown":
        piped = cardcli("match", file, "--format", form)
        assert "ruined" not in piped.stdout + piped.stderr


def test_a_long_name_is_wrapped_to_fit_the_screen():
    file = schtoss([{"strategy": "flat", "name": "Z" * 40}], rules={"min_stake": 100_000})
    shown = on_screen("match", file, "--show", "risk")
    assert max(map(len, shown.splitlines())) == 80 and shown.count("Z") == 2 * 40


def test_a_game_that_does_not_count_its_stakes_has_no_edge():
    class Plain(type(SCHTOSS)):
        columns = ()

    risks = Risks(Plain(), ())
    risks.add(game._replace(details=((), ())) for (game,) in pool([BOLD], 10))
    (row,) = risks.rows()
    assert (row.games, row.staked, row.edge, row.edge_low, row.worst) == (
        10,
        None,
        None,
        None,
        -1000,
    )


def test_a_lobbys_record_has_it(tmp_path):
    with schtoss_table() as lobby:
        lobby.seat("Ada", 1).send("A 1000", "cut 3")
        recorded_games(tmp_path / "games/table-1.jsonl", 1)
    (row,) = assert_sums_up_the_games("report", "games/table-1.jsonl")
    assert (row["player"], row["net"], row["ruined"]) == ("Ada", -1000, 1)


def test_memory_does_not_grow_with_the_games():
    games = [game for deal in pool(["flat"], 10) for game in deal]
    risks = Risks(SCHTOSS, ())
    risks.add(games)
    tracemalloc.start()
    for _ in range(500):
        risks.add(games)
    grown, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert risks.rows()[0].games == 5010 and grown < 5000


@pytest.mark.slow
@pytest.mark.parametrize(("player", "purse"), [("flat", 40), (MARTINGALE, 2000), (BOLD, 1000)])
def test_the_intervals_cover_the_truth(player, purse):
    deals = pool([player], 800, purse=purse)
    for count in 5, 100:
        edge, ruined = coverage(deals, count, 300)
        assert edge > 0.93 and ruined > 0.93
