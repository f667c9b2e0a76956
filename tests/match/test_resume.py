"""`--resume` joins match/run.py to records/file.py. It loses no game, and refuses another match."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path
from random import Random

import pytest

from cardcli.api import run_match
from cardcli.cards import PACK
from tests.support import cardcli, match_file, started, until, with_room_for, write
from tests.support.course import course, hand_in_files
from tests.support.matches import MATCH, small_league

RESUME = ["match", "match.yaml", "--format", "csv", "--record", "r.jsonl", "--resume"]


def resume(**keys):
    return list(run_match(MATCH | keys, record="r.jsonl", resume=True, jobs=1))


def test_resume_refuses_another_deck_but_not_the_same_one_renamed():
    first, other = (" ".join(map(str, pack)) for pack in (PACK, PACK[::-1]))
    write("a.deck", f"{first}\n{first}\n")
    write("b.deck", f"{first}\n{other}\n")  # they part only after the recorded games
    resume(deck="a.deck")
    before = Path("r.jsonl").read_bytes()
    words = "match", match_file(MATCH["players"]), "--record", "r.jsonl", "--resume"
    assert "deck" in cardcli(*words, "--deck", "b.deck", code=2).stderr
    assert Path("r.jsonl").read_bytes() == before
    Path("a.deck").rename("c.deck")
    assert len(resume(deck="c.deck", games=4)) == 8


@pytest.mark.parametrize("change", [{"schedule": "shuffle"}, {"duplicate": False}, {"seats": 4}])
def test_resume_refuses_another_schedule(change):
    resume()
    with pytest.raises(ValueError, match=next(iter(change))):
        resume(**change)


def test_resume_refuses_other_params():
    write("bot.py", "def choose(view, rng, place):\n    return view.moves[place]\n")
    resume(players=[{"strategy": "bot.py", "params": {"place": 0}}])
    with pytest.raises(ValueError, match="params"):
        resume(players=[{"strategy": "bot.py", "params": {"place": -1}}])


def test_resume_refuses_a_record_with_a_game_missing():
    resume()
    header, _, second = Path("r.jsonl").read_text().splitlines(keepends=True)
    write("r.jsonl", header + second)
    with pytest.raises(ValueError, match=r"r\.jsonl:2"):
        resume()


def unbroken():
    done = cardcli("match", "match.yaml", "--format", "csv", "--record", "whole.jsonl")
    return done.stdout, Path("whole.jsonl").read_bytes()


def size():
    return os.path.getsize("r.jsonl") if os.path.exists("r.jsonl") else 0


@pytest.mark.slow
def test_killed_at_random_moments_then_resumed():
    small_league(250)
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
    small_league(40)
    output, record = unbroken()

    full = cardcli(*RESUME, code=1, **with_room_for(50_000))
    assert "cannot be written" in full.stderr
    assert "--resume" in full.stderr
    assert (cardcli(*RESUME).stdout, Path("r.jsonl").read_bytes()) == (output, record)


def test_raising_games_extends_a_run_and_the_seed_comes_from_the_record():
    small_league(5)
    cardcli(*RESUME)
    small_league(8)
    output, record = unbroken()
    write("match.yaml", Path("match.yaml").read_text().replace('"seed": 1, ', ""))
    assert (cardcli(*RESUME).stdout, Path("r.jsonl").read_bytes()) == (output, record)


@pytest.fixture
def refusal():
    """Record two games, and return a function that gives the complaint of a refused resume."""
    small_league(2)
    cardcli(*RESUME)

    def complaint(*options):
        before = Path("r.jsonl").read_bytes()
        said = cardcli(*RESUME, *options, code=2).stderr
        assert Path("r.jsonl").read_bytes() == before
        return said

    return complaint


def test_resume_names_each_setting_that_differs(refusal):
    said = refusal("--seed", 2, "--rule", "must_capture=true")
    assert 'seed was "1" and is now "2"' in said
    assert "must_capture was false" in said


def test_resume_refuses_a_changed_helper(refusal):
    write("utils.py", "SLIP = 0\n")
    assert "bot's code has changed" in refusal()


def test_resume_refuses_other_players(refusal):
    match_file(["greedy", "random"])
    assert "players were bot, greedy, random" in refusal()


def test_resume_leaves_a_file_that_is_no_record(refusal):
    write("r.jsonl", "my notes")
    assert "not a cardcli record" in refusal()
    assert Path("r.jsonl").read_text() == "my notes"


def test_ctrl_c_closes_the_json_and_says_how_to_resume_and_a_record_is_locked():
    small_league(10**6)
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


@pytest.mark.slow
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


def test_resume_keeps_the_games_that_follow_a_retirement():
    write("mute.py", "def choose(view, rng):\n    return None\n")
    keys = {"players": ["mute.py", "greedy"], "games": 4, "max_faults": 1}
    first = resume(**keys)
    before = Path("r.jsonl").read_bytes()
    assert resume(**keys) == first
    assert Path("r.jsonl").read_bytes() == before


def test_resume_says_when_a_graded_run_gets_another_number_of_games():
    hand_in_files("ada/bot.py")
    course(games=4)
    assert "began with" not in cardcli(*RESUME, "--games", 2).stderr
    assert "began with" not in cardcli(*RESUME, "--games", 2).stderr
    assert "r.jsonl began with --games 2, but this run has 4;" in cardcli(*RESUME).stderr
    assert len(Path("r.jsonl").read_text().splitlines()) == 1 + 8
