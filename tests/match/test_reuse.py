import json
import os
import re
from pathlib import Path

import pytest

from cardcli import run_match
from tests.support import (
    SHORT_LIMIT,
    cardcli,
    made_once,
    match_file,
    on_linux,
    record_lines,
    rows,
    write,
)
from tests.support.bots import CRASHES_RARELY, LAST, MUTE, TAKES_PARAMS, TALKS
from tests.support.course import KEEN, MARKS, course, hand_in, hand_in_files
from tests.support.matches import faults_of
from tests.support.records import changed_record, recorded_text

RETIRING = "match", "match.yaml", "--max-faults", 6, "--reuse", "old.jsonl", "--format", "csv"


def unlucky(answer):
    """Return a bot that gives this answer in the second seat, while a certain file is there."""
    return (
        "import os\ndef choose(view, rng):\n"
        f"    if view.seat and os.path.exists({os.path.abspath('unlucky')!r}): return {answer}\n"
        "    return max(view.moves, key=lambda move: len(move.take))\n"
    )


def test_reuse_plays_a_damaged_game_again():
    lines = recorded_text()
    wrong = json.dumps(json.loads(lines[9]) | {"scores": [5, 5]}) + "\n"
    old = changed_record([*lines[:9], wrong, *lines[10:]])
    done = cardcli("match", "match.yaml", "--reuse", old, "--record", "new.jsonl")
    assert "game 9 does not hold" in done.stderr
    assert "Reused 11 games" in done.stderr
    assert record_lines("new.jsonl") == record_lines("r.jsonl")


def test_the_games_of_a_retired_entry_are_played_again():
    write("mute.py", MUTE)
    match_file(["mute.py", "random"])
    old = rows("match", "match.yaml", "--max-faults", 1, "--record", "old.jsonl")
    assert faults_of("mute", old) == ["illegal", "retired", "retired", "retired"]
    assert faults_of("mute", rows("match", "match.yaml", "--reuse", "old.jsonl")) == ["illegal"] * 4


def test_the_games_of_a_bot_with_other_params_are_played_again():
    write("talks.py", TALKS)

    def enter(place):
        entry = {"strategy": "talks.py", "params": {"place": place}}
        return match_file([entry, "greedy", "random"], games=2)

    cardcli("match", enter(-1), "--record", "old.jsonl")
    done = cardcli("match", enter(0), "--reuse", "old.jsonl")
    assert "Reused 2 games" in done.stderr
    assert done.stderr.count("[talks] holding") == 4


def test_the_games_of_a_function_are_played_again():
    turns = []

    def counted(view, rng):
        turns.append(view.seat)
        return view.moves[-1]

    match = {"game": "koltsina", "players": [counted, "random"], "seed": 1, "games": 2}
    old = list(run_match(match, record="old.jsonl"))
    turns.clear()
    assert list(run_match(match, reuse="old.jsonl")) == old
    assert turns == [0] * 24 + [1] * 24


def faults_in(log):
    return re.findall(r"(?m)^Game \d+$|^  Forfeit \(\w+\)", Path(log).read_text())


@made_once
def on_one_job():
    """Ben retires in a run that reuses some games. Return what that run printed."""
    hand_in_files("ada/bot.py", "cyd/bot.py")
    hand_in_files("ben/bot.py", code=CRASHES_RARELY.replace("print('hm')", "pass"))
    cardcli("match", match_file(["class/*/"], games=30), "--record", "old.jsonl")
    hand_in_files("bea/bot.py")
    return cardcli(*RETIRING, "--jobs", 1, "--record", "1.jsonl", "--logs", 1).stdout


@pytest.mark.slow
def test_reused_faults_count_towards_retiring(on_one_job):
    kinds = faults_of("ben", rows("report", "1.jsonl"))
    last = max(place for place, kind in enumerate(kinds) if kind == "crash")
    assert (kinds.count("crash"), set(kinds[last + 1 :])) == (6, {"retired"})
    assert "180 games verified" in cardcli("replay", "1.jsonl", "--verify").stdout


@pytest.mark.slow
def test_retiring_and_reusing_give_the_same_on_two_jobs_and_after_a_kill(on_one_job):
    whole = Path("1.jsonl").read_bytes()
    words = *RETIRING, "--jobs", 2, "--record", "2.jsonl", "--logs", 2
    assert (cardcli(*words).stdout, Path("2.jsonl").read_bytes()) == (on_one_job, whole)
    for size in len(whole) // 8, len(whole) * 3 // 4:
        os.truncate("2.jsonl", size)
        assert cardcli(*words, "--resume").stdout == on_one_job
        assert Path("2.jsonl").read_bytes() == whole
        assert faults_in("2/ben.log") == faults_in("1/ben.log")


@made_once
def second_week():
    """Abe comes late and Cyd changes his bot. Return the run that reuses the first week."""
    counting = "def choose(view, rng):\n    if len(view.history) < 2: print('playing')\n    return view.moves[-1]\n"
    hand_in_files("ada/bot.py", "ben/bot.py", "cyd/bot.py", code=counting)
    write("match.yaml", "game: koltsina\ngames: 4\nplayers: [class/*/]\n")
    cardcli("match", "match.yaml", "--record", "old.jsonl")
    hand_in_files("abe/bot.py", "cyd/bot.py")
    return cardcli("match", "match.yaml", "--reuse", "old.jsonl", "--record", "new.jsonl")


def test_only_the_games_of_a_new_or_changed_entry_are_played(second_week):
    said = second_week.stderr
    assert ("Reused 4 games" in said, said.count("[ada] playing")) == (True, 8)


def test_the_record_is_that_of_a_fresh_run_with_the_old_seed(second_week):
    seed = record_lines("old.jsonl")[0]["seed"]
    cardcli("match", "match.yaml", "--seed", seed, "--record", "fresh.jsonl")
    assert Path("new.jsonl").read_bytes() == Path("fresh.jsonl").read_bytes()


def test_a_report_on_both_weeks_counts_a_reused_game_once(second_week):
    merged = cardcli("report", "old.jsonl", "new.jsonl", "--show", "scores", "--format", "json")
    games = json.loads(merged.stdout)
    assert (len(games), {game["deal"] for game in games}) == (12 + 24 - 4, {1, 2})
    assert "so it is called cyd-2" in merged.stderr


@pytest.mark.parametrize("change", [["--seed", 2], ["--rule", "must_capture=true"]])
def test_nothing_is_reused_under_another_seed_or_rule(second_week, change):
    assert "Reused 0" in cardcli("match", "match.yaml", "--reuse", "old.jsonl", *change).stderr


@pytest.mark.parametrize("max_faults", [None, 2])
@pytest.mark.parametrize("fault", ["1 / 0", "'no move'"])
def test_a_late_entry_moves_no_grade_though_the_faults_would_not_come_again(fault, max_faults):
    hand_in(ada=unlucky(fault))
    file = course(games=4, against=["random"], marks=MARKS[:1])
    words = ["match", file, "--show", "grades"]
    if max_faults:
        words += ["--max-faults", max_faults]
    Path("unlucky").touch()
    (before,) = rows(*words, "--record", "old.jsonl")
    assert 0 < before["faults"] < 4
    os.remove("unlucky")
    hand_in(abe=KEEN)
    assert rows(*words, "--reuse", "old.jsonl")[1] == before


def test_a_retired_entry_plays_all_its_games_again_under_another_max_faults():
    hand_in(ada=unlucky("1 / 0"), ben=KEEN)
    words = "match", course(games=4, against=["random"], marks=MARKS[:1]), "--show", "grades"
    Path("unlucky").touch()
    cardcli(*words, "--max-faults", 1, "--record", "old.jsonl")
    os.remove("unlucky")
    said = cardcli(*words, "--reuse", "old.jsonl", "--record", "new.jsonl").stderr
    assert "ada forfeited under the old max_faults" in said
    assert "Reused 4 games" in said
    assert rows("report", "new.jsonl", "--show", "faults") == []


@pytest.mark.slow
def test_a_time_out_stays_until_a_longer_limit_plays_all_the_entrys_games_again():
    hand_in(ada=unlucky("__import__('time').sleep(999)"))
    file = course(games=2, against=["random"], marks=MARKS[:1], move_time=SHORT_LIMIT)
    words = "match", file, "--show", "grades"
    Path("unlucky").touch()
    before = rows(*words, "--record", "old.jsonl")
    assert before[0]["faults"] == 1
    os.remove("unlucky")
    assert rows(*words, "--reuse", "old.jsonl") == before
    said = cardcli(*words, "--reuse", "old.jsonl", "--move-time", 60).stderr
    assert "ada forfeited under the old move_time" in said
    assert "Reused 0 games" in said


def test_a_late_entry_that_changes_a_default_name_costs_no_game():
    hand_in_files("ada/bot.py", "ben/agent.py")
    cardcli("match", match_file(["class/*/*.py", "random"], games=2), "--record", "old.jsonl")
    hand_in_files("cyd/bot.py", code=LAST.replace("-1", "0"))
    assert "Reused 6 games" in cardcli("match", "match.yaml", "--reuse", "old.jsonl").stderr


@pytest.mark.parametrize(
    ("sandbox", "words"),
    [(False, "`ignore` are not compared"), pytest.param(True, "Reused 0", marks=on_linux)],
)
def test_ignore_hides_no_change_from_reuse(sandbox, words):
    write("ada/bot.yaml", "ignore: ['*.json']")
    write("ada/bot.py", TAKES_PARAMS)
    write("ada/w.json", "1")
    cardcli("match", file := match_file(["ada/", "greedy"], sandbox=sandbox), "--record", "r.jsonl")
    write("ada/w.json", "2")
    assert words in cardcli("match", file, "--reuse", "r.jsonl").stderr


def test_reuse_never_hides_a_change_of_conditions():
    write(
        "bot.py",
        "place = int(open('place.txt').read())\nchoose = lambda view, rng: view.moves[place]",
    )
    write("place.txt", "0")
    os.utime("place.txt", (1, 1))
    words = "match", match_file(["bot.py", "greedy"], move_time="20s")
    cardcli(*words, "--record", "r.jsonl")

    def said(*options):
        return cardcli(*words, "--reuse", "r.jsonl", *options).stderr

    assert all(each in said() for each in ("Reused 4", "data files that it reads are not compared"))
    assert all(each in said("--move-time", 10) for each in ("Reused 0", "a longer move_time"))
    assert all(each in said("--move-time", "off") for each in ("Reused 4", "a move_time of 20 s"))
    write("place.txt", "-1")
    assert all(each in said() for each in ("Reused 0", "place.txt has changed"))


def test_an_old_crash_is_named_and_counts_for_strict():
    write("bad.py", "choose = lambda view, rng: 1 / 0")
    words = "match", match_file(["bad.py", "greedy"])
    cardcli(*words, "--record", "r.jsonl")
    assert "were kept (4 of bad)" in cardcli(*words, "--reuse", "r.jsonl").stderr
    assert "the fault in game 1" in cardcli(*words, "--reuse", "r.jsonl", "--strict", code=1).stderr
    assert rows(*words, "--record", "r.jsonl", "--resume", "--strict")
