import json
import os
import signal
import subprocess
import time
from pathlib import Path
from random import Random

import pytest

from tests.support import (
    SAMPLES,
    cardcli,
    match_file,
    record_lines,
    rows,
    started,
    until,
    with_room_for,
    write,
)

RESUME = ["match", "match.yaml", "--format", "csv", "--record", "r.jsonl", "--resume"]
BOT = "import utils\ndef choose(view, rng):\n    return None if rng.random() < utils.SLIP else rng.choice(view.moves)\n"


def league(games):
    write("bot.py", BOT)
    write("utils.py", "SLIP = 0.001\n")
    return match_file(["bot.py", "greedy", "random"], games=games)


def unbroken():
    done = cardcli("match", "match.yaml", "--format", "csv", "--record", "whole.jsonl")
    return done.stdout, Path("whole.jsonl").read_bytes()


def size():
    return os.path.getsize("r.jsonl") if os.path.exists("r.jsonl") else 0


def test_the_format():
    cardcli("match", league(2), "--record", "r.jsonl")
    header, game, *_ = record_lines("r.jsonl")
    assert list(header)[:7] == ["format", "version", "game", "seed", "seats", "rules", "players"]
    assert header["rules"] == {"scoring_suit": "spades", "teams": False, "must_capture": False}
    assert "games" not in header
    assert os.getcwd() not in json.dumps(header)
    assert list(game) == [
        "game",
        "deal",
        "players",
        "packs",
        "moves",
        "scores",
        "faults",
        "fault_moves",
    ]
    assert (len(game["packs"][0]), len(game["moves"])) == (52, 48)
    assert "--resume" in cardcli("match", "match.yaml", "--record", "r.jsonl", code=2).stderr


def test_killed_at_random_moments_then_resumed():
    league(250)
    output, record = unbroken()
    rng = Random(1)
    for goal in [0, *sorted(rng.sample(range(len(record) * 3 // 4), 4))]:
        with started(*RESUME, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
            until(lambda goal=goal: size() > goal)
            time.sleep(rng.random() / 20)
            run.kill()
        os.truncate("r.jsonl", size() - rng.randrange(300))
    assert cardcli(*RESUME).stdout == output
    assert Path("r.jsonl").read_bytes() == record


def test_a_full_disk_then_resumed():
    league(40)
    output, record = unbroken()

    full = cardcli(*RESUME, code=1, **with_room_for(50_000))
    assert "cannot be written" in full.stderr
    assert "--resume" in full.stderr
    assert (cardcli(*RESUME).stdout, Path("r.jsonl").read_bytes()) == (output, record)


def test_raising_games_extends_a_run_and_the_seed_comes_from_the_record():
    league(5)
    cardcli(*RESUME)
    league(8)
    output, record = unbroken()
    write("match.yaml", Path("match.yaml").read_text().replace('"seed": 1, ', ""))
    assert (cardcli(*RESUME).stdout, Path("r.jsonl").read_bytes()) == (output, record)


def test_resume_names_what_differs_and_loses_nothing():
    league(2)
    cardcli(*RESUME)
    before = Path("r.jsonl").read_bytes()
    complaint = cardcli(*RESUME, "--seed", 2, "--rule", "must_capture=true", code=2).stderr
    assert 'seed was "1" and is now "2"' in complaint
    assert "must_capture was false" in complaint
    write("utils.py", "SLIP = 0\n")
    assert "bot's code has changed" in cardcli(*RESUME, code=2).stderr
    match_file(["greedy", "random"])
    assert "players were bot, greedy, random" in cardcli(*RESUME, code=2).stderr
    assert Path("r.jsonl").read_bytes() == before
    write("r.jsonl", "my notes")
    assert "not a cardcli record" in cardcli(*RESUME, code=2).stderr
    assert Path("r.jsonl").read_text() == "my notes"


def test_ctrl_c_closes_the_json_and_says_how_to_resume_and_a_record_is_locked():
    league(10**6)
    with open("out.json", "w") as out:
        run = started("match", "match.yaml", "--format", "json", "--record", "r.jsonl", stdout=out)
    until(lambda: size() > 20_000)
    assert "another run" in cardcli(*RESUME, code=2).stderr
    run.send_signal(signal.SIGINT)
    said = run.communicate()[1]
    assert run.returncode == 130
    assert json.loads(Path("out.json").read_text())[0]["game"] == 1
    assert "Standings so far" in said
    assert "cardcli match match.yaml --record r.jsonl --format json --resume" in said


@pytest.mark.parametrize("sample", ["koltsina-v1", "schtoss-v1", "class-v1", "koltsina-v2"])
def test_a_record_of_each_version_opens_whole(sample):
    record = SAMPLES / f"{sample}.jsonl"
    assert "verified" in cardcli("replay", record, "--verify").stdout
    recorded = [score for game in record_lines(record)[1:] for score in game["scores"]]
    assert [row["score"] for row in rows("report", record)] == recorded


@pytest.mark.parametrize("show", ["scores", "games", "standings", "head-to-head"])
def test_report_prints_what_the_match_did(show):
    table = cardcli("match", SAMPLES / "koltsina-v1.yaml", "--show", show, "--record", "r.jsonl")
    Path("saved.jsonl").write_text(Path("r.jsonl").read_text("utf-8"), "utf-16", newline="\r\n")
    assert cardcli("report", "saved.jsonl", "--show", show).stdout == table.stdout


def test_report_on_several_records():
    for seed in "ab":
        cardcli("match", league(2), "--seed", seed, "--record", f"{seed}.jsonl")
    table = rows("report", "a.jsonl", "b.jsonl", "--show", "scores")
    assert [(row["game"], row["deal"]) for row in table] == [(n + 1, n // 6 + 1) for n in range(12)]
    assert "Counted once: 6 games" in cardcli("report", "a.jsonl", "a.jsonl").stderr
    assert "by itself" in cardcli("report", "a.jsonl", SAMPLES / "schtoss-v1.jsonl", code=2).stderr


@pytest.mark.parametrize(
    ("tamper", "complaint"),
    [
        (lambda game: game["scores"].__setitem__(0, 9), "game 3 does not hold: its moves score"),
        (
            lambda game: game["moves"][5].__setitem__(1, game["moves"][0][1]),
            "game 3 does not hold: move 6",
        ),
        (lambda game: game["moves"].pop(), "game 3 does not hold: its moves stop"),
        (lambda game: game["packs"][0].__setitem__(51, game["packs"][0][0]), "twice"),
        (lambda game: game.update(game=4), "game 3 should be here"),
        (lambda game: game.update(players=None), "not a game of this record"),
    ],
)
def test_verify_names_the_first_game_that_does_not_hold(tamper, complaint):
    lines = record_lines(SAMPLES / "koltsina-v1.jsonl")
    tamper(lines[3])
    write("r.jsonl", "".join(json.dumps(line) + "\n" for line in lines))
    assert complaint in cardcli("replay", "r.jsonl", "--verify", code=3).stderr


def test_what_cannot_be_opened():
    write("new.jsonl", '{"format":"cardcli-record","version":4}\n')
    assert "newer cardcli" in cardcli("report", "new.jsonl", code=2).stderr
    assert "not a cardcli record" in cardcli("replay", league(1), code=2).stderr
    assert (
        "has no game 9"
        in cardcli("replay", SAMPLES / "koltsina-v1.jsonl", "--game", 9, code=2).stderr
    )


def test_verify_misses_no_first_game():
    header, _, *rest = (SAMPLES / "koltsina-v1.jsonl").read_text("utf-8").splitlines(keepends=True)
    write("r.jsonl", "".join([header, *rest]))
    assert "game 1 should be here" in cardcli("replay", "r.jsonl", "--verify", code=3).stderr


def test_resuming_plays_no_recorded_game_again():
    write(
        "bot.py",
        "import os\nsulk = os.path.exists('sulk')\nchoose = lambda view, rng: sulk or view.moves[-1]\n",
    )
    match_file(["bot.py", "greedy"], games=1100)
    cardcli(*RESUME)
    before = Path("r.jsonl").read_bytes()
    Path("sulk").touch()
    assert "bot had 2 forfeits" in cardcli(*RESUME, "--games", 1102).stderr
    assert "they stay" in cardcli(*RESUME, "--games", 600).stderr
    assert Path("r.jsonl").read_bytes().startswith(before)
