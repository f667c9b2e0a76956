"""In the sandbox a bot remembers nothing, runs only in its turn, and has its own clock."""

import os
import subprocess
import time
from contextlib import ExitStack, closing
from pathlib import Path
from random import Random

import pytest

import cardcli as api
from cardcli.entries.spec import parse_player
from cardcli.games import find, koltsina
from cardcli.players.bots import BotCache
from cardcli.players.player import BotSetup
from cardcli.settings.restrictions import Restrictions
from tests.support import (
    PATIENCE,
    cardcli,
    made_once,
    match_file,
    on_linux,
    program,
    record_lines,
    rows,
    slow,
    write,
)
from tests.support.bots import SOUND

pytestmark = on_linux
SPIN = """
import hashlib, threading, time
def spin(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        hashlib.sha256(bytes(100_000))  # which lets other threads run
"""


def at_first_move(name, code, head=SPIN):
    return write(
        f"{name}.py",
        f"{head}\ndef choose(view, rng):\n  if len(view.history) < 2:\n    {code}\n  return view.moves[0]",
    )


def faults(players, *options, env=(), **keys):
    """Leave out those of `greedy`, which a busy machine can make late under a small limit."""
    file = match_file(players, **{"games": 1} | keys)
    played = rows("match", file, "--jobs", 1, *options, env=env)
    return [row["fault"] for row in played if row["fault"] and row["player"] != "greedy"]


@pytest.mark.parametrize(
    "remembers",
    [
        slow("assert not hasattr(os, 'seen'); os.seen = 1"),
        "open(os.environ['TMPDIR'] + '/seen', 'x')",
        slow("os.makedirs(os.path.expanduser('~/a/b'))"),
    ],
)
def test_nothing_is_kept_from_one_game_to_the_next(remembers):
    players = [at_first_move("bot", remembers, "import os"), "greedy"]
    env = {"TMPDIR": os.getcwd(), "HOME": os.getcwd()}
    assert faults(players, "--sandbox", games=4, env=env) == []
    assert "crash" in faults(players, games=4, env=env)


def test_a_programs_process_is_fresh_too():
    entry = program("bot", "answer() if message['id'] <= 24 else sys.exit()")
    assert faults([entry, "greedy"], "--sandbox", games=3) == []
    write("bot.py", Path("bot.py").read_text().replace("<= 24", "<= 25"))
    assert "crash" in faults([entry, "greedy"], games=3)


@pytest.mark.slow
@pytest.mark.parametrize("modified", [0, 4e9])
def test_a_first_read_of_its_own_file_leaves_no_trace(modified):
    note = write("ada/.note", "x")
    code = "a = os.stat(p).st_atime; open(p).read(); assert a == os.stat(p).st_atime"
    at_first_move("ada/bot", code, f"import os\np = {str(note.resolve())!r}")
    os.utime(note, (0, modified))
    if not faults(["ada/", "greedy"]):
        pytest.skip("this disk keeps no access times")
    os.utime(note, (0, modified))
    assert faults(["ada/", "greedy"], "--sandbox") == []


@pytest.mark.slow
def test_a_bot_does_not_run_while_its_opponent_thinks():
    write(
        "busy.py",
        SPIN
        + """
threading.Thread(target=spin, args=[99], daemon=True).start()
used = []
def choose(view, rng):
    used.append(time.process_time())
    assert len(used) != 2 or used[1] - used[0] < 0.1
    return view.moves[0]
""",
    )
    players = ["busy.py", at_first_move("slow", "spin(0.5)")]
    assert faults(players, "--sandbox", move_time=PATIENCE) == []
    assert faults(players, move_time=PATIENCE) == ["crash"]


def test_the_clock_allows_three_times_the_limit_and_a_second():
    players = [at_first_move("bot", "time.sleep(3.05)"), "greedy"]
    assert faults(players, "--sandbox", move_time="1s") == []
    assert faults(players, move_time="1s") == ["timeout"]
    assert faults(players, "--sandbox", move_time="100ms") == ["timeout"]


@pytest.mark.parametrize(
    "code",
    [
        slow(
            "[threading.Thread(target=spin, args=[0.1]).start() for _ in range(4)]; time.sleep(1.2)"
        ),
        "spin(999)",
    ],
)
def test_processor_time_counts_over_all_threads(code):
    file = match_file([at_first_move("bot", code), "greedy"], games=1, move_time="300ms")
    cardcli("match", file, "--sandbox", "--record", "r.jsonl")
    game = record_lines("r.jsonl")[1]
    assert game["faults"][0] == "timeout"
    assert game["causes"][0] == "it took more than 0.3 s of processor time over a move"


@pytest.mark.slow
def test_each_move_has_the_whole_limit_and_loading_is_free():
    write("bot.py", SPIN + "spin(0.3)\nchoose = lambda view, rng: spin(0.03) or view.moves[0]")
    assert faults(["bot.py", "greedy"], "--sandbox", move_time="200ms") == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("loading", "move", "words"),
    [
        ("spin(0.2)", "None", "0.15 s of processor time over the game"),
        ("None", "spin(0.03)", "0.15 s of processor time over the game"),
        ("import time", "time.sleep(0.3)", "1.45 s by the clock over the game"),
    ],
)
def test_game_time_counts_loading_and_all_moves(loading, move, words):
    write("bot.py", SPIN + f"{loading}\nchoose = lambda view, rng: {move} or view.moves[0]")
    file = match_file(["bot.py", "greedy"], games=1, sandbox=True, game_time="150ms")
    (fault,) = rows("match", file, "--show", "faults")
    assert fault["fault"] == "timeout"
    assert words in fault["cause"]


@pytest.mark.slow
def test_a_busy_machine_does_not_make_a_bot_late():
    entry = parse_player(str(at_first_move("bot", "spin(0.1)")), game := find("koltsina")())
    state = koltsina.position("7H 2S", "3C 4D").sample(Random(1))
    core = {min(os.sched_getaffinity(0))}
    with ExitStack() as stack:
        cache = BotCache(BotSetup(game, 0.15, print, restrictions=Restrictions.of(True, None)))
        (bot,) = stack.enter_context(closing(cache)).seat([entry])
        bot.start(0, 2, "1")
        os.sched_setaffinity(bot.child.process.pid, core)
        for _ in range(25):
            other = subprocess.Popen(["sh", "-c", "while :; do :; done"], start_new_session=True)
            stack.enter_context(other)
            stack.callback(other.kill)
            os.sched_setaffinity(other.pid, core)
        started = time.monotonic()
        assert bot.choose(state, 0) == str(state.moves()[0])
        assert time.monotonic() - started > 3 * 0.15 + 1  # or the machine was not busy


@pytest.mark.slow
def test_a_bot_cannot_hide_from_measuring_by_ending_its_first_thread():
    write(
        "bot.py",
        """
        import ctypes, sys, threading, time
        def play():
            time.sleep(0.05)
            sum(range(10**6))
            for line in sys.stdin:
                print("ready", flush=True)
        threading.Thread(target=play).start()
        ctypes.CDLL(None).pthread_exit(0)
        """,
    )
    words = "check", "koltsina", "cmd:python3 bot.py", "--players", 2
    assert rows(*words, code=3)[0]["result"] == "ok"
    assert "killed by signal 9" in rows(*words, "--sandbox", code=3)[0]["detail"]


def league(**keys):
    """Ada reads her data from where she starts. Ben sometimes opens the instructor's file."""
    write(
        "class/ada/bot.py",
        "place = int(open('place').read())\nchoose = lambda v, r: v.moves[place]",
    )
    write("class/ada/place", "-1")
    grades = write("grades.csv", "ada,90\n").resolve()
    write(
        "class/ben/bot.py",
        f"def choose(view, rng):\n  if rng.random() < 0.03: open({str(grades)!r}, 'w')\n  return view.moves[0]",
    )
    return match_file(["class/*/"], **{"sandbox": True, "games": 8} | keys)


@made_once
def whole():
    """Play the league on one job, and return its rows."""
    return rows("match", league(), "--jobs", 1, "--record", "r.jsonl", "--logs", "logs")


def test_only_the_bot_that_opens_the_instructors_file_crashes_and_it_is_told_why(whole):
    faults = {(row["player"], row["fault"]) for row in whole}
    assert faults == {("ada", None), ("ben", None), ("ben", "crash")}
    assert "in the sandbox a bot reads only its own files" in Path("logs/ben.log").read_text()


def test_the_record_names_the_sandbox_and_verifies(whole):
    header = record_lines("r.jsonl")[0]
    assert (header["sandbox"], header["memory"]) == (True, 1 << 30)
    cardcli("replay", "r.jsonl", "--verify")


@pytest.mark.parametrize("options", [["--jobs", 2], slow(["--cluster", "local"])])
def test_more_jobs_or_a_cluster_give_the_same_games(whole, options):
    assert rows("match", "match.yaml", *options) == whole
    assert Path("grades.csv").read_text() == "ada,90\n"


def test_run_match_gives_the_same_games(whole):
    assert list(api.run_match("match.yaml", jobs=1)) == whole
    assert Path("grades.csv").read_text() == "ada,90\n"


@pytest.mark.parametrize("options", [[], ["--debug"]])
def test_a_game_alone_crashes_as_it_did_in_the_match(whole, options):
    crashed = next(row["game"] for row in whole if row["fault"])
    alone = [row for row in whole if row["game"] == crashed]
    assert rows("match", "match.yaml", "--only", crashed, *options) == alone
    assert Path("grades.csv").read_text() == "ada,90\n"


def test_reusing_and_resuming_give_the_same_games(whole):
    words = "match", "match.yaml", "--jobs", 1
    assert rows(*words, "--games", 10, "--reuse", "r.jsonl")[:16] == whole
    write("cut.jsonl", "".join(Path("r.jsonl").read_text().splitlines(keepends=True)[:4]))
    assert rows(*words, "--record", "cut.jsonl", "--resume") == whole
    assert Path("cut.jsonl").read_text() == Path("r.jsonl").read_text()
    assert Path("grades.csv").read_text() == "ada,90\n"


@pytest.mark.parametrize(
    ("words", "code"),
    [
        ("match match.yaml --dry-run", 2),
        slow("check match.yaml", 3),
        slow("check koltsina bot.py", 3),
        slow("compare koltsina bot.py greedy --max-games 2", 2),
    ],
)
def test_loading_is_in_the_sandbox_too(words, code):
    grades = write("grades.csv", "ada,90\n").resolve()
    write("bot.py", f"open({str(grades)!r}, 'w')\n{SOUND}")
    match_file(["bot.py", "greedy"])
    done = cardcli(*words.split(), "--sandbox", code=code)
    assert "TMPDIR" in done.stdout + done.stderr
    assert grades.read_text() == "ada,90\n"
    cardcli(*words.split())
    assert grades.read_text() == ""
