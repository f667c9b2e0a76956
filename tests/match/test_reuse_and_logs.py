"""Which games `--reuse` takes, who is retired, and what goes into `--logs`."""

from pathlib import Path

from cardcli import run_match
from tests.support import cardcli, match_file, rows, write

MUTE = "def choose(view, rng):\n    return None\n"
TALKS = """
def choose(view, rng, place=-1):
    if len(view.history) < 2:
        print("holding", *view.hand)
    return view.moves[place]
"""


def faults_of(name, games):
    return [row["fault"] for row in games if row["player"] == name]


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


def test_a_reference_is_never_retired():
    write("mute.py", MUTE)
    games = rows("match", match_file(["random"], against=["mute.py"], max_faults=1))
    assert faults_of("mute", games) == ["illegal"] * 4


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
