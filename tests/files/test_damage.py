"""A full disk, a kill or an editor loses nothing, and a damaged record does not pass for whole."""

import json
import os
import stat
from pathlib import Path

import pytest

from cardcli.api import read_record, run_match
from tests.support import cardcli, match_file, record_lines, with_room_for, write

FAILS = "def choose(view, rng):\n    raise KeyError\n"
PRINTS = """
def choose(view, rng, word):
    if len(view.history) < 2:
        print(word)
    return view.moves[0]
"""


def recorded(players=("greedy", "random", "easy"), **keys):
    """The lines of a new record, whose match file is match.yaml."""
    list(run_match(match_file(players, **keys), record="r.jsonl", jobs=1))
    return Path("r.jsonl").read_text().splitlines(keepends=True)


def saved(lines):
    return write("changed.jsonl", "".join(lines))


@pytest.mark.parametrize(("option", "name"), [("--html", "out.html"), ("--plot", "out.svg")])
def test_a_full_disk_leaves_the_old_page_or_plot(option, name):
    recorded()
    Path("site").mkdir()
    (path := write(f"site/{name}", "old")).chmod(0o640)
    done = cardcli("report", "r.jsonl", option, path, code=1, **with_room_for(4000))
    assert f"{path} cannot be written" in done.stderr
    assert (path.read_text(), os.listdir("site")) == ("old", [name])
    os.symlink(path, name)
    cardcli("report", "r.jsonl", option, name)
    assert "greedy" in path.read_text()
    assert (stat.S_IMODE(path.stat().st_mode), os.listdir("site")) == (0o640, [name])


def test_new_leaves_no_half_starter():
    cardcli("new", "koltsina", "bots", code=2, **with_room_for(100))
    assert os.listdir("bots") == []


@pytest.mark.parametrize(
    ("ending", "encoding"), [("\r", "utf-8"), ("\r\n", "utf-8-sig"), ("\n", "utf-16")]
)
def test_resume_goes_on_with_a_record_however_it_was_saved(ending, encoding):
    lines = recorded()
    Path("r.jsonl").write_bytes(before := "".join(lines[:6]).replace("\n", ending).encode(encoding))
    words = "match", "match.yaml", "--record", "r.jsonl", "--resume"
    assert "another match" in cardcli(*words, "--seed", 2, code=2).stderr
    assert Path("r.jsonl").read_bytes() == before
    cardcli(*words)
    assert Path("r.jsonl").read_bytes() == "".join(lines).encode()


def test_resume_keeps_a_whole_last_game_that_lacks_its_newline():
    lines = recorded()
    kept = "".join(lines[:3]).replace('"deal":1,', '"deal": 1,')  # to tell it from a new one
    write("r.jsonl", kept[:-1])
    list(run_match("match.yaml", record="r.jsonl", resume=True, jobs=1))
    assert Path("r.jsonl").read_text() == kept + "".join(lines[3:])


def test_a_doubled_line_counts_once_and_a_missing_one_is_named():
    lines = recorded()
    words = "--show", "standings", "--format", "csv"
    clean = cardcli("report", "r.jsonl", *words)
    doubled = cardcli("report", saved([*lines[:6], lines[3], *lines[6:]]), *words)
    assert doubled.stdout == clean.stdout
    assert "changed.jsonl:7: game 3 is there twice" in doubled.stderr
    assert [game.number for game in read_record("changed.jsonl")] == list(range(1, 13))
    cardcli("replay", "changed.jsonl", "--verify", code=3)
    missing = cardcli("report", saved(lines[:3] + lines[4:7] + lines[8:]), *words)
    assert "lacks 2 games, the first being game 3" in missing.stderr
    assert "lacks" not in clean.stderr + doubled.stderr


def test_a_game_out_of_order_is_named():
    lines = recorded()
    lines[2], lines[10] = lines[10], lines[2]
    assert "changed.jsonl:4: game 3 is out of order" in cardcli("report", saved(lines)).stderr
    assert "order" not in cardcli("report", "r.jsonl").stderr


@pytest.mark.parametrize("change", [{"moves": None}, {"moves": [5]}, {"moves": [[]]}, {"game": 0}])
def test_verify_names_a_misshapen_game(change):
    lines = recorded()
    lines[2] = json.dumps(json.loads(lines[2]) | change) + "\n"
    assert "changed.jsonl:3: " in cardcli("replay", saved(lines), "--verify", code=3).stderr


def test_resume_keeps_the_games_of_a_record_with_mixed_line_ends():
    header, *games = recorded()
    Path("r.jsonl").write_bytes((header + "".join(games).replace("\n", "\r")).encode())
    cardcli("match", "match.yaml", "--record", "r.jsonl", "--resume", "--games", 2)
    assert len(record_lines("r.jsonl")) == 13


def test_a_refused_resume_leaves_the_logs_whole():
    write("bad.py", FAILS)
    words = "match", match_file(["bad.py", "greedy"]), "--record", "r.jsonl", "--logs", "logs"
    cardcli(*words)
    log = Path("logs/bad.log").read_text()
    lines = Path("r.jsonl").read_text().splitlines(keepends=True)
    write("r.jsonl", "".join(lines[:2] + lines[4:]))
    assert "game 2 should be here" in cardcli(*words, "--resume", code=2).stderr
    assert Path("logs/bad.log").read_text() == log


def test_verify_says_when_a_record_is_cut_short():
    lines = recorded()
    assert cardcli("replay", saved(lines[:7]), "--verify").stderr == ""
    cut = cardcli("replay", saved(lines[:11]), "--verify")
    assert "the middle of deal 2, after 4 of its 6 games" in cut.stderr
    assert "holds no game" in cardcli("replay", saved(lines[:1]), "--verify", code=3).stderr


@pytest.mark.parametrize("fails_again", [True, False])
def test_verify_finds_a_bot_that_plays_on_past_max_faults(fails_again):
    write("bad.py", FAILS if fails_again else "choose = lambda view, rng: view.moves[0]")
    unlimited = recorded(["bad.py", "greedy"])
    os.remove("r.jsonl")
    write("bad.py", FAILS)
    honest = recorded(["bad.py", "greedy"], max_faults=2)
    cardcli("replay", "r.jsonl", "--verify")
    done = cardcli("replay", saved(honest[:3] + unlimited[3:]), "--verify", code=3)
    assert "game 3 does not hold: bad plays on after 2 faults" in done.stderr


def test_verify_knows_that_a_reference_is_never_retired():
    write("bad.py", FAILS)
    recorded(["greedy"], against=["bad.py"], max_faults=1)
    assert "4 games verified" in cardcli("replay", "r.jsonl", "--verify").stdout


def test_reuse_plays_a_damaged_game_again():
    lines = recorded()
    wrong = json.dumps(json.loads(lines[9]) | {"scores": [5, 5]}) + "\n"
    old = saved([*lines[:9], wrong, *lines[10:]])
    done = cardcli("match", "match.yaml", "--reuse", old, "--record", "new.jsonl")
    assert "game 9 does not hold" in done.stderr
    assert "Reused 11 games" in done.stderr
    assert record_lines("new.jsonl") == record_lines("r.jsonl")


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
