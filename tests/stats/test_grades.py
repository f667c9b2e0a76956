import json
import shutil
from pathlib import Path

import pytest

from tests.support import SAMPLES, cardcli, rows, write
from tests.support.course import KEEN, SLIPS, course, hand_in


def test_grades_follow_from_the_margins_and_the_record_holds_all_that_they_need():
    hand_in(
        ada_1=KEEN,
        twin=KEEN + "# mine",
        ben_2=SLIPS,
        cy_3="(",
        di_4="choose = lambda view, rng: 1 / 0",
    )
    shutil.copytree("class/di_4", "class/ed_5")
    write("class/fay_6/bot.yaml", "strategy: expert")
    write("class/gus_7/bot.yaml", "strategy: ../ada_1/bot.py")
    grades = rows(
        "match",
        course(max_faults="50%"),
        "--skip-broken",
        "--show",
        "grades",
        "--record",
        "r.jsonl",
    )
    shutil.rmtree("class")
    assert rows("report", "r.jsonl", "--show", "grades") == grades
    cardcli("replay", "r.jsonl", "--verify")
    ada, ben, cy, di, _, fay, gus, twin = grades
    to_random, to_greedy = (
        r for r in rows("report", "r.jsonl", "--show", "head-to-head") if r["player"] == "ada_1"
    )
    for grade, margin in (
        ("grade", "margin"),
        ("grade_low", "margin_low"),
        ("grade_high", "margin_high"),
    ):
        by_hand = 12 * to_random[margin] + 10 * min(max(to_greedy[margin] + 3, 0), 4)
        assert ada[grade] == pytest.approx(by_hand, abs=0.01)
    assert twin == ada | {"player": "twin", "id": None, "plays_like": "ada_1"}
    assert (ada["plays_like"], ben["plays_like"], di["plays_like"]) == ("twin", None, None)
    assert 0 < ben["faults"] < 24
    assert list(di.values())[2:] == [0, 0, 0, 48, None, "retired after 11 faults"]
    assert (cy["grade"], cy["note"][:22]) == (None, "bot.py:1: syntax error")
    assert "the built-in `expert`" in fay["note"]
    assert "a file from elsewhere" in gus["note"]


def test_classmates_change_nothing_and_reuse_gives_a_fresh_runs_output():
    hand_in(ben=SLIPS, dan=KEEN)
    before = rows("match", file := course(games=12), "--show", "grades", "--record", "old.jsonl")
    hand_in(abe=KEEN.replace("len", "-len"), cy=SLIPS + "\n")
    fresh = rows("match", file, "--record", "fresh.jsonl")
    done = cardcli("match", file, "--reuse", "old.jsonl", "--record", "new.jsonl")
    assert f"Reused {48 - before[0]['faults']} games" in done.stderr
    assert Path("new.jsonl").read_bytes() == Path("fresh.jsonl").read_bytes()
    after = rows("report", "new.jsonl", "--show", "grades")
    assert [after[1] | {"plays_like": None}, after[3]] == before
    crashed = next(row["game"] for row in fresh if row["fault"] and row["player"] == "ben")
    assert rows("match", file, "--only", crashed) == [
        row for row in fresh if row["game"] == crashed
    ]
    assert (
        "`rng: deal`, so no game"
        in cardcli("match", course(games=2, rng="game"), "--reuse", "old.jsonl").stderr
    )


def test_a_resumed_run_gives_the_same_grades_and_a_cut_one_says_so():
    hand_in(ada=KEEN, ben=KEEN)
    words = "match", course(games=4), "--record", "r.jsonl", "--show", "grades"
    whole = rows(*words)
    write("r.jsonl", "".join(Path("r.jsonl").read_text().splitlines(keepends=True)[:9]))
    assert "only 4 of its 8 games" in cardcli("report", "r.jsonl").stderr
    book = "--gradebook", write("book.csv", "login,Grade\nada,\nben,\n"), "--column", "Grade"
    assert cardcli("report", "r.jsonl", *book, code=2).stdout == ""
    assert rows(*words, "--resume") == whole
    hand_in(cy="(")
    assert "the hand-ins differ" in cardcli(*words, "--resume", "--skip-broken", code=2).stderr


def test_a_stored_record_of_version_3():
    grades = rows("report", SAMPLES / "marks-v3.jsonl", "--show", "grades")
    assert grades == json.loads((SAMPLES / "marks-v3.json").read_text())
    cardcli("replay", SAMPLES / "marks-v3.jsonl", "--verify")
