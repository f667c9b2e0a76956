import json
import shutil
from pathlib import Path

import pytest

from tests.support import SAMPLES, cardcli, made_once, record_lines, rows, write
from tests.support.course import KEEN, MARKS, SLIPS, course, hand_in, hand_in_files, text_of
from tests.support.records import save


@made_once
def graded():
    """Grade a class, remove its hand-ins, and return each one's row by its name."""
    crashes = "choose = lambda view, rng: 1 / 0"
    hand_in(ada_1=KEEN, twin=KEEN + "# mine", ben_2=SLIPS, cy_3="(", di_4=crashes, ed_5=crashes)
    write("class/fay_6/bot.yaml", "strategy: expert")
    write("class/gus_7/bot.yaml", "strategy: ../ada_1/bot.py")
    file = course(max_faults="50%")
    grades = rows("match", file, "--skip-broken", "--show", "grades", "--record", "r.jsonl")
    shutil.rmtree("class")
    return {row["player"]: row for row in grades}


def test_the_record_holds_all_that_the_grades_need(graded):
    assert list(graded) == ["ada_1", "ben_2", "cy_3", "di_4", "ed_5", "fay_6", "gus_7", "twin"]
    assert rows("report", "r.jsonl", "--show", "grades") == list(graded.values())
    cardcli("replay", "r.jsonl", "--verify")


def test_a_grade_follows_from_the_margins_and_its_interval_is_within_theirs(graded):
    margins = rows("report", "r.jsonl", "--show", "head-to-head")

    def by_hand(column):
        to_random, to_greedy = (row[column] for row in margins if row["player"] == "ada_1")
        return 12 * to_random + 10 * min(max(to_greedy + 3, 0), 4)

    _, _, grade, low, high, *_ = graded["ada_1"].values()
    assert grade == pytest.approx(by_hand("margin"), abs=0.01)
    assert by_hand("margin_low") + 1 < low < grade < high


def test_people_get_ten_names_of_those_who_play_alike_and_programs_get_all():
    names = [f"s{number:02}" for number in range(52)]
    hand_in(**dict.fromkeys(names, KEEN))
    file = course(games=1, against=["random"], marks=MARKS[:1])
    lines = cardcli("match", file, "--in-process", "--record", "r.jsonl").stdout.splitlines()
    assert lines[1].split()[6] == ",".join(names[1:11]) + ",and_41_more"
    assert lines[-1].split()[6] == ",".join(names[:10]) + ",and_41_more"
    assert "s09,and 41 more" in cardcli("report", "r.jsonl", "--format", "markdown").stdout
    whole = rows("report", "r.jsonl", "--show", "grades")
    assert [row["plays_like"].count(",") for row in whole] == [50] * 52


def test_bots_that_play_alike_are_named_unless_they_only_crash(graded):
    assert graded["twin"] == graded["ada_1"] | {"player": "twin", "id": None, "plays_like": "ada_1"}
    assert [graded[name]["plays_like"] for name in ("ada_1", "ben_2", "di_4")] == [
        "twin",
        None,
        None,
    ]


def test_faults_are_counted_and_a_retired_bot_gets_nothing(graded):
    assert 0 < graded["ben_2"]["faults"] < 24
    assert list(graded["di_4"].values())[2:] == [0, 0, 0, 48, None, "retired after 11 faults"]


def test_a_hand_in_that_was_left_out_has_the_reason_in_its_note(graded):
    assert (graded["cy_3"]["grade"], graded["cy_3"]["note"][:22]) == (
        None,
        "bot.py:1: syntax error",
    )
    assert "the built-in `expert`" in graded["fay_6"]["note"]
    assert "a file from elsewhere" in graded["gus_7"]["note"]


def test_classmates_change_nothing_and_reuse_gives_a_fresh_runs_output():
    hand_in(ben=SLIPS, dan=KEEN)
    before = rows("match", file := course(games=12), "--show", "grades", "--record", "old.jsonl")
    hand_in(abe=KEEN.replace("len", "-len"), cy=SLIPS + "\n")
    fresh = rows("match", file, "--record", "fresh.jsonl")
    done = cardcli("match", file, "--reuse", "old.jsonl", "--record", "new.jsonl")
    assert "Reused 48 games" in done.stderr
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


def test_a_run_is_not_finished_until_every_hand_in_is():
    hand_in(ada=KEEN, ben=KEEN)
    cardcli("match", course(games=2), "--record", "r.jsonl")
    *lines, last = record_lines("r.jsonl")
    assert "ada" not in last["players"]  # so she has played all her games
    save("r.jsonl", lines)
    book = "--gradebook", write("book.csv", "login,Grade\nada,\nben,\n"), "--column", "Grade"
    done = cardcli("report", "r.jsonl", *book, code=2)
    assert "only 3 of its 4 games" in done.stderr
    assert done.stdout == ""


def test_a_second_bot_is_named_in_the_note_and_on_the_page():
    hand_in_files("ada/bot.py", "ada/smart.py", "ben/bot.py", "cy/smart.py")
    write("class/ada/bot.yaml", "strategy: bot.py")
    hand_in(cy="import missing\n" + KEEN)
    cardcli("match", course(games=1), "--skip-broken", "--record", "r.jsonl", "--jobs", 1)
    ada, ben, cy = (row["note"] for row in rows("report", "r.jsonl", "--show", "grades"))
    told = "did not run smart.py, which defines `choose` too"
    assert (ada, ben) == (told, None)
    assert cy.endswith(f"; {told}")

    header, *_ = Path("r.jsonl").read_text().splitlines(keepends=True)
    write("r.jsonl", header)  # With no games to review, the pages are quick.
    cardcli("report", "r.jsonl", "--feedback", "pages")
    pages = [text_of(f"pages/{name}.html") for name in ("ada", "ben", "cy")]
    assert [told in page for page in pages] == [True, False, True]


def test_a_record_that_does_not_name_the_second_bot_goes_on():
    hand_in_files("ada/bot.py", "ada/smart.py")
    match = "match", course(games=2, seed="a long enough seed"), "--jobs", 1
    cardcli(*match, "--record", "r.jsonl")
    first, *games = Path("r.jsonl").read_text().splitlines(keepends=True)
    header = json.loads(first)
    assert header.pop("passed_over") == {"ada": "smart.py"}
    older = json.dumps(header, separators=(",", ":")) + "\n"
    write("r.jsonl", older + "".join(games[:-1]))
    cardcli(*match, "--record", "r.jsonl", "--resume")
    assert Path("r.jsonl").read_text() == older + "".join(games)
    assert "eused 4" in cardcli(*match, "--record", "new.jsonl", "--reuse", "r.jsonl").stderr
    assert Path("new.jsonl").read_text() == first + "".join(games)


def test_one_game_alone_is_not_taken_for_a_stopped_run():
    hand_in(ada=KEEN)
    said = cardcli("match", course(), "--only", 1, "--debug").stderr
    assert "--only plays one game, which is too few for a grade" in said
    assert "--resume" not in said
