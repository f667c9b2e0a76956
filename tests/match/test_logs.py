import os
import re
import shlex
from pathlib import Path

from cardcli import run_match
from tests.support import cardcli, made_once, match_file, rows, with_room_for, write
from tests.support.bots import CRASHES_RARELY, FAILS, TALKS
from tests.support.faults import against_innocent, bad_strategy

PRINTS = """
def choose(view, rng, word):
    if len(view.history) < 2:
        print(word)
    return view.moves[0]
"""


def test_a_refused_resume_leaves_the_logs_whole():
    write("bad.py", FAILS)
    words = "match", match_file(["bad.py", "greedy"]), "--record", "r.jsonl", "--logs", "logs"
    cardcli(*words)
    log = Path("logs/bad.log").read_text()
    lines = Path("r.jsonl").read_text().splitlines(keepends=True)
    write("r.jsonl", "".join(lines[:2] + lines[4:]))
    assert "game 2 should be here" in cardcli(*words, "--resume", code=2).stderr
    assert Path("logs/bad.log").read_text() == log


def logged(word, games, **options):
    write("ada.py", PRINTS)
    players = [{"strategy": "ada.py", "params": {"word": word}}, "greedy"]
    match = {"game": "koltsina", "seed": 1, "games": games, "players": players}
    return run_match(match, logs="logs", jobs=1, **options)


def test_resuming_never_cuts_another_runs_lines_from_a_log():
    next(league := logged("LEAGUE", 200))
    next(grades := logged("GRADES", 20, record="g.jsonl"))
    grades.close()
    list(league)
    list(logged("GRADES", 20, record="g.jsonl", resume=True))
    by_run = {}
    for line in Path("logs/ada.log").read_text().splitlines():
        if " run " in line:
            lines = by_run.setdefault(line.split()[-1], [])
        else:
            lines.append(line)
    assert list(by_run.values()) == [
        [line for number in range(1, games + 1) for line in (f"Game {number}", f"  {word}")]
        for word, games in (("LEAGUE", 200), ("GRADES", 20))
    ]


def test_a_torn_line_of_a_log_does_not_swallow_the_next_heading():
    write("logs/ada.log", "New run 00000000\nGame 1\n  cut sh")
    list(logged("WHOLE", 2))
    assert Path("logs/ada.log").read_text().splitlines()[2] == "  cut sh"


def test_a_full_disk_leaves_whole_lines_in_a_log():
    write("ada.py", PRINTS)
    match_file([{"strategy": "ada.py", "params": {"word": "x" * 300}}, "greedy"], games=10)
    done = cardcli("match", "match.yaml", "--logs", "logs", code=1, **with_room_for(1000))
    assert "ada.log cannot be written" in done.stderr
    assert Path("logs/ada.log").read_text().endswith(f"Game 3\n  {'x' * 300}\n")


def test_a_resumed_log_is_that_of_an_unbroken_run():
    write("talks.py", TALKS)
    words = "match", match_file(["talks.py", "random"]), "--record", "r.jsonl", "--logs", "logs"
    cardcli(*words)
    record, log = Path("r.jsonl"), Path("logs/talks.log")
    whole = log.read_text()
    assert whole.splitlines()[1::2] == ["Game 1", "Game 2", "Game 3", "Game 4"]
    record.write_bytes(b"".join(record.read_bytes().splitlines(keepends=True)[:3]))
    cardcli(*words, "--resume")
    assert log.read_text() == whole


def test_logs_take_the_place_of_stderr_and_say_why_an_entry_was_left_out():
    write("talks.py", TALKS)
    write("broken.py", "raise KeyError('not today')")
    match_file(["talks.py", "broken.py", "random"], games=1)
    done = cardcli("match", "match.yaml", "--logs", "logs", "--skip-broken")
    assert "holding" in Path("logs/talks.log").read_text()
    assert "holding" not in done.stderr
    assert "Left out: broken cannot start" in Path("logs/broken.log").read_text()


def test_a_traceback_is_shown_once_and_the_command_plays_that_game_again():
    done = against_innocent(
        bad_strategy("raise KeyError(rng.random())"), "--rule", "must_capture=true", games=10
    )
    assert done.stderr.count("[bad] Traceback") == 1
    assert "bad.py:4: KeyError" in done.stderr
    assert "bad had 5 forfeits" in done.stderr
    command = next(line for line in done.stderr.splitlines() if "game 3" in line).split("again: ")[
        1
    ]
    assert command.endswith("--only 3 --debug")
    again = cardcli(*shlex.split(command)[1:])
    assert again.stdout.splitlines()[1].split() == done.stdout.splitlines()[3].split()


def test_what_a_bot_prints_carries_its_name_and_never_reaches_stdout():
    bad = bad_strategy("print('one\\x1b[2J'); os.write(1, b'two\\n'); os.system('echo three')")
    assert (
        "[bad] one?[2J\n[in-process] two\n" in against_innocent(bad, "--in-process", games=1).stderr
    )
    os.remove("r.jsonl")
    done = against_innocent(bad)
    assert "[bad] one?[2J\n[bad] two\n[bad] three\n" in done.stderr
    assert len(done.stdout.splitlines()) == 3


@made_once
def faults():
    """Two bots with names that no file may have make faults. Return the table of those."""
    write("slips.py", CRASHES_RARELY)
    write("wrong.py", "def choose(view, rng):\n    return '<b>=1'\n")
    players = [{"name": "../<i>x", "strategy": "slips.py"}, {"name": "CON", "strategy": "wrong.py"}]
    file = match_file(players, games=20)
    return rows("match", file, "--show", "faults", "--record", "r.jsonl", "--logs", "logs")


def test_a_cause_is_kept_without_the_exceptions_text(faults):
    assert list(faults[0].values())[:6] == [1, 1, 1, "CON", "illegal", 2]
    causes = {row["cause"].split(": ")[0] for row in faults}
    assert causes == {"KeyError at slips.py:3", "it played `<b>=1`"}


def test_a_logs_file_has_a_safe_name_and_says_whose_it_is(faults):
    assert sorted(os.listdir("logs")) == ["_.__i_x.log", "_CON.log"]
    log = Path("logs/_.__i_x.log").read_text()
    assert re.match(r"Log of ../<i>x\nNew run \w+\nGame 1\n  hm\n", log)


def test_names_and_causes_stay_text_on_the_page(faults):
    cardcli("report", "r.jsonl", "--html", "page.html")
    page = Path("page.html").read_text(encoding="utf-8")
    assert ("&lt;i&gt;x" in page, "<i>" in page, "<b>=1" in page) == (True, False, False)


def test_resuming_cuts_no_other_runs_log():
    write("slips.py", CRASHES_RARELY)
    words = ["match", match_file(["slips.py", "random"], games=2), "--logs", "logs"]
    cardcli(*words, "--record", "r.jsonl")
    cardcli(*words, "--games", 6)
    before = Path("logs/slips.log").read_text()
    cardcli(*words, "--record", "r.jsonl", "--resume", "--games", 4)
    assert Path("logs/slips.log").read_text().startswith(before + "Back to run")
