import json
import os
import signal
import subprocess
import sys

import pexpect
import pytest

from cardcli.api import run_match
from tests.support import (
    SAMPLES,
    alive,
    cardcli,
    in_terminal,
    record_lines,
    rows,
    started,
    until,
    write,
)

QUICK = "--effort", 1
FORFEITS = SAMPLES / "koltsina-v1.jsonl"


def recorded(games=4, **keys):
    match = {"game": "koltsina", "players": ["random", "greedy"], "seed": 1, "games": games}
    list(run_match(match | keys, jobs=1, record="games.jsonl"))
    return "games.jsonl"


def save(path, lines):
    return write(path, "".join(json.dumps(line) + "\n" for line in lines))


def test_the_tables_agree_with_the_record_and_with_each_other():
    moves = rows("review", path := recorded(2), *QUICK, "--jobs", 1)
    games = record_lines(path)
    assert list(moves[0]) == [
        "game",
        "move",
        "seat",
        "player",
        "played",
        "best",
        "loss",
        "reason",
        "advice",
        "chance",
        "chance_lost",
        "kind",
    ]
    assert moves == sorted(moves, key=lambda row: (row["game"], row["move"]))
    for row in moves:
        game = games[row["game"]]
        assert game["moves"][row["move"] - 1] == [row["seat"], row["played"]]
        assert game["players"][row["seat"]] == row["player"]
        assert row["loss"] >= 0 and row["reason"]
        assert 0 <= row["chance_lost"] <= row["chance"] <= 1
        assert bool(row["kind"]) == (row["chance_lost"] >= 0.03)
    for row in rows("review", path, *QUICK, "--show", "kinds"):
        own = [
            m["chance_lost"]
            for m in moves
            if (m["player"], m["kind"]) == (row["player"], row["kind"])
        ]
        assert (row["moves"], row["chance_lost"]) == (len(own), pytest.approx(sum(own) / 2))
    players = rows("review", path, *QUICK, "--show", "players", "--jobs", 2)
    assert [row["player"] for row in players] == ["greedy", "random"]
    for row in players:
        own = [each["loss"] for each in moves if each["player"] == row["player"]]
        mistakes = sum(loss >= 0.3 for loss in own)
        expected = [2, len(own), pytest.approx(sum(own) / 2, abs=1e-4), mistakes]
        assert [row[key] for key in ("games", "decisions", "loss", "mistakes")] == expected
        lost = sum(each["chance_lost"] for each in moves if each["player"] == row["player"])
        assert row["chance_lost"] == pytest.approx(lost / 2)
    one = rows("review", path, *QUICK, "--game", 2, "--player", "random")
    assert one == [row for row in moves if (row["game"], row["player"]) == (2, "random")]


@pytest.mark.parametrize("damage", ["not a game", {"moves": []}])
def test_any_number_of_jobs_gives_the_same_bytes_up_to_a_damaged_game(damage):
    lines = record_lines(recorded(seats=4, rules={"teams": True}))
    lines[4] = lines[4] | damage if isinstance(damage, dict) else damage
    path = save("damaged.jsonl", lines)
    one, two = (cardcli("review", path, *QUICK, "--jobs", jobs, code=2) for jobs in (1, 2))
    assert (one.stdout, one.stderr) == (two.stdout, two.stderr)
    assert "damaged.jsonl:5" in one.stderr and "after 3 games" in one.stderr


def test_the_moves_of_a_stand_in_are_left_out():
    game = record_lines(FORFEITS)[1]
    seat = next(seat for seat, fault in enumerate(game["faults"]) if fault)
    own = [row for row in rows("review", FORFEITS, *QUICK, "--game", 1) if row["seat"] == seat]
    assert own and all(row["move"] <= game["fault_moves"][seat] for row in own)


def test_the_text_shows_three_moves_and_a_verdict_in_48_columns():
    words = "review", recorded(2, players=["random", "medium"], seed=5), "--effort", 3, "--game", 1
    with in_terminal(*words, "--player", "random", env={"NO_COLOR": "1"}, columns=48) as screen:
        text = screen.read().replace("\r", "")
    assert text.startswith("random: ") and max(map(len, text.splitlines())) <= 48
    assert text.count("Table:") == " ".join(text.split()).count("Better is") == 3


def test_a_terminal_gets_the_text_for_one_game_and_the_players_for_many():
    path = recorded(2)
    for more, expected in (["--game", 1], "of a win"), ([], r"2/2.*decisions +loss"):
        with in_terminal("review", path, *QUICK, *more) as screen:
            assert screen.expect([expected, pexpect.EOF]) == 0


def test_without_a_record_it_reviews_your_moves_in_your_last_game():
    assert "cardcli play koltsina" in cardcli("review", code=2).stderr
    header, game, *_ = record_lines(recorded(2))
    header["players"][0]["fingerprint"] = "human"
    save("home/games/1.jsonl", [header, game])
    assert {row["player"] for row in rows("review", *QUICK)} == {header["players"][0]["name"]}


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ([SAMPLES / "schtoss-v1.jsonl"], "cardcli odds schtoss"),
        ([FORFEITS, "--player", "gredy"], "did you mean `greedy`?"),
        ([FORFEITS, "--game", 999], "has no game 999"),
    ],
)
def test_bad_input_gets_the_fix(words, advice):
    done = cardcli("review", *words, code=2)
    assert advice in done.stderr and not done.stdout


def children(pid):
    listed = subprocess.run(["pgrep", "-P", str(pid)], capture_output=True, text=True).stdout
    return list(map(int, listed.split()))


@pytest.mark.skipif(sys.platform == "win32", reason="it sends signals")
@pytest.mark.parametrize(("how", "code"), [("SIGINT", 130), ("SIGKILL", -9), ("pipe", 141)])
def test_a_stopped_review_leaves_no_traceback_and_no_process(how, code):
    with started("review", recorded(60), *QUICK, "--jobs", 2) as run:
        run.stdout.readline()
        (server,) = children(run.pid)
        workers = children(server)
        if how == "pipe":
            run.stdout.close()
        else:
            run.send_signal(getattr(signal, how))
        assert "Traceback" not in run.stderr.read()
        assert (run.wait(), len(workers)) == (code, 2)
    until(lambda: not any(map(alive, [server, *workers])))


@pytest.mark.skipif(sys.platform == "win32", reason="it sends signals")
def test_a_killed_worker_loses_no_game():
    with started("review", recorded(8), *QUICK, "--jobs", 2, "--format", "jsonl") as run:
        first = run.stdout.readline()
        os.kill(children(children(run.pid)[0])[0], signal.SIGKILL)
        games = {json.loads(line)["game"] for line in [first, *run.stdout]}
    assert (games, run.returncode) == (set(range(1, 9)), 0)
