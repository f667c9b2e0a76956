"""Real processes, misbehaving. Each bad bot sins in seat 0 only, so its next game shows that it
started afresh; its opponent remembers the game in globals, and fails if they were disturbed."""

import os
import resource
import shlex
import signal
import subprocess
import time
from pathlib import Path
from textwrap import indent

import pytest

from tests.support import (
    alive,
    cardcli,
    match_file,
    program,
    record_lines,
    rows,
    started,
    until,
    with_room_for,
    write,
)

INNOCENT = """
made = 0
def choose(view, rng):
    global made
    made = 1 if len(view.history) < 2 else made + 1
    assert made == len(view.history) // 2 + 1, "my globals were lost"
    return rng.choice(view.moves)
"""
SINNING = "view.seat == 0 and len(view.history) == 6"


def strategy(sin):
    head = "import ctypes, itertools, os, sys, threading, time\ndef choose(view, rng):\n"
    write("bad.py", f"{head}    if {SINNING}:\n{indent(sin, ' ' * 8)}\n    return view.moves[-1]\n")
    return "bad.py"


def play(bad, *words, **keys):
    write("innocent.py", INNOCENT)
    match_file([bad, "innocent.py"], **{"move_time": "1s", "games": 2} | keys)
    done = cardcli("match", "match.yaml", "--record", "r.jsonl", "--jobs", 1, *words)
    done.games = record_lines("r.jsonl")[1:]
    return done


def assert_one_forfeit(done, kind):
    assert [game["faults"] for game in done.games] == [[kind, None], [None, None]]
    assert (done.games[0]["scores"][0], len(done.games[0]["moves"])) == (0, 48)
    assert f"bad forfeits game 1 ({kind})" in done.stderr
    assert len(done.stdout.splitlines()) == 3


@pytest.mark.parametrize(
    ("sin", "kind"),
    [
        ("1 / 0", "crash"),
        ("sys.exit(0)", "crash"),
        ("raise KeyboardInterrupt", "crash"),
        ("return choose(view, rng)", "crash"),
        ("return None", "illegal"),
        ("return [1, 2]", "illegal"),
        ("return ''", "illegal"),
        ("return view.history[0][1]", "illegal"),
        ("os._exit(0)", "crash"),
        ("ctypes.string_at(0)", "crash"),
        ("threading.Timer(0.01, os._exit, [1]).start(); time.sleep(0.3)", "crash"),
        ("input()", "crash"),
    ],
)
def test_a_strategy_that_fails(sin, kind):
    done = play(strategy(sin))
    assert_one_forfeit(done, kind)
    assert done.games[0]["fault_moves"] == [6, None]


@pytest.mark.parametrize(
    ("sin", "kind"), [("sys.exit(0)", "crash"), ("input()", "crash"), ("return 7", "illegal")]
)
def test_a_strategy_that_fails_in_process(sin, kind):
    assert_one_forfeit(play(strategy(sin), "--in-process"), kind)


def test_a_strategy_that_kills_the_shared_process_ends_the_run():
    done = cardcli("match", match_file([strategy("os._exit(4)")]), "--in-process", code=1)
    assert "exited with code 4. Run again without --in-process" in done.stderr


def test_a_built_in_that_is_late_forfeits():
    games = rows("match", match_file(["expert:effort=100", "random"], move_time="5ms", games=1))
    assert games[0]["fault"] == "timeout"


@pytest.mark.parametrize(
    ("sin", "words"),
    [
        ("while True: pass", []),
        ("while True: pass", ["--isolate"]),
        ("sum(itertools.repeat(1))", []),
        ("while True:\n    try: time.sleep(9)\n    except BaseException: pass", []),
        ("while True: print('x' * 999)", []),
        ("time.sleep(0.33)", []),
        ("time.sleep(0.33)", ["--in-process"]),
    ],
)
def test_a_strategy_that_is_late(sin, words):
    assert_one_forfeit(play(strategy(sin), *words, move_time="300ms"), "timeout")


@pytest.mark.parametrize(
    ("sin", "kind"),
    [
        ("sys.exit(3)", "crash"),
        ("os.close(1); time.sleep(99)", "crash"),
        ("os.close(0); answer(); time.sleep(99)", "crash"),
        ("subprocess.Popen(['sleep', '99']); os._exit(1)", "crash"),
        ("time.sleep(0.7)", "timeout"),
        ("answer(); time.sleep(99)", "timeout"),
        ("answer()", "illegal"),
        ("print(1, view['moves'][0])", "illegal"),
        ("os.write(1, b'\\xff\\xfe\\n')", "illegal"),
        ("while True: os.write(1, b'x' * 9999)", "illegal"),
        ("while True: print('# chatter')", "timeout"),
        ("while True: os.write(2, b'x' * 9999)", "timeout"),
    ],
)
def test_a_program_that_fails(sin, kind):
    bad = program("bad", f"if seat == 0 and len(view['history']) == 6:\n    {sin}\nanswer()")
    done = play(bad, move_time="500ms")
    assert_one_forfeit(done, kind)
    assert len(done.stderr) < 20_000


def test_a_second_answer_to_the_last_move_does_not_cost_the_next_game():
    twice = program(
        "twice", "answer()\nif len(view['history']) > 45:\n    time.sleep(0.05); answer()"
    )
    assert not any(any(game["faults"]) for game in play(twice, games=4).games)


@pytest.mark.parametrize("delay", [0.002, 0.006, 0.02])
def test_a_timer_that_kills_its_bot_never_costs_the_opponent(delay):
    done = play(strategy(f"threading.Timer({delay}, os._exit, [1]).start()"), games=12)
    assert len(done.games) == 12
    assert not any(game["faults"][game["players"].index("innocent")] for game in done.games)


@pytest.mark.parametrize("victim", ["os.getppid()", "parent(os.getppid())"])
def test_a_worker_or_its_fork_server_killed_from_outside_costs_nobody_a_game(victim):
    once = f"""
parent = lambda pid: int(os.popen(f"ps -o ppid= -p {{pid}}").read())
if not os.path.exists('once'):
    open('once', 'w').close(); os.kill({victim}, 9); time.sleep(0.1)"""
    killed = play(strategy(once))
    os.remove("r.jsonl")
    assert killed.games == play("bad.py").games
    assert "forfeit" not in killed.stderr


def test_a_traceback_is_shown_once_and_the_command_plays_that_game_again():
    done = play(strategy("raise KeyError(rng.random())"), "--rule", "must_capture=true", games=10)
    assert done.stderr.count("[bad] Traceback") == 1
    assert "bad.py:4: KeyError" in done.stderr
    assert "bad had 5 forfeits" in done.stderr
    command = next(line for line in done.stderr.splitlines() if "game 3" in line).split("again: ")[
        1
    ]
    assert command.endswith("--only 3 --debug")
    again = cardcli(*shlex.split(command)[1:])
    assert again.stdout.splitlines()[1].split() == done.stdout.splitlines()[3].split()


def test_breakpoint_works_under_debug():
    match_file([strategy("breakpoint()"), "greedy"])
    done = cardcli("match", "match.yaml", "--only", 1, "--debug", stdin="p view.stock + 1000\nc\n")
    assert "1040" in done.stderr
    assert len(done.stdout.splitlines()) == 2


def test_strict_stops_at_the_first_fault():
    done = cardcli("match", match_file(["greedy", strategy("1 / 0")], games=50), "--strict", code=1)
    assert [line.split()[0] for line in done.stdout.splitlines()] == ["game", "1", "2"]


def test_forfeits_in_teams_and_in_schtoss():
    match_file(["bad.py", "random"], rules={"teams": True})
    write("bad.py", "def choose(view, rng):\n    return view.moves[0] if view.seat else None\n")
    game = rows("match", "match.yaml")[:4]
    assert [(row["result"], row["fault"]) for row in game] == [
        ("forfeit", "illegal"), ("win", None), ("forfeit", None), ("win", None)
    ]  # fmt: skip
    assert game[2]["score"] == 0
    write("mute.py", "def choose(view, rng):\n    return None\n")
    match_file(["mute.py", "random"], game="schtoss", seats=3, croupier="bad.py")
    bank, mute, other = rows("match", "match.yaml")[:3]
    assert (bank["result"], mute["result"], mute["score"], mute["purse"]) == (
        "forfeit",
        "forfeit",
        -1000,
        0,
    )
    assert bank["score"] == 1000 - other["score"]


def test_what_a_bot_prints_carries_its_name_and_never_reaches_stdout():
    bad = strategy("print('one\\x1b[2J'); os.write(1, b'two\\n'); os.system('echo three')")
    assert "[bad] one?[2J\n[in-process] two\n" in play(bad, "--in-process", games=1).stderr
    os.remove("r.jsonl")
    done = play(bad)
    assert "[bad] one?[2J\n[bad] two\n[bad] three\n" in done.stderr
    assert len(done.stdout.splitlines()) == 3


def test_slow_readers_and_a_slow_start_are_on_nobodys_clock():
    write(
        "talker.py",
        "import time\ntime.sleep(0.6)\ndef choose(view, rng):\n    print('x' * 9000)\n    return view.moves[0]\n",
    )
    match_file(["talker.py", {"strategy": "talker.py", "isolate": True}], move_time="400ms")
    with started("match", "match.yaml") as run:
        time.sleep(2.5)
        assert "timeout" not in run.communicate()[0]
    assert run.returncode == 0


def pids():
    return [int(path.name) for path in Path("pids").iterdir()]


SPAWN = """
os.makedirs('pids', exist_ok=True)
for pid in os.getpid(), os.getppid(), subprocess.Popen(['sleep', '99'], start_new_session={}).pid:
    open(f'pids/{{pid}}', 'w').close()
open('ready', 'w').close()
"""


@pytest.mark.parametrize(
    "ending", [None, signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL]
)
def test_no_process_outlives_the_run(ending):
    escapes = os.path.exists("/proc/self/environ")
    rest = "while True: pass" if ending else "answer()"
    bot = program(
        "parent", f"if not view['history']:\n{indent(SPAWN.format(escapes), '    ')}\n{rest}"
    )
    with started("match", match_file([bot, "greedy"], move_time="off", games=1)) as run:
        until(Path("ready").exists)
        if ending:
            run.send_signal(ending)
        run.communicate()
    assert len(pids()) == 3
    until(lambda: not any(map(alive, pids())), seconds=5)


@pytest.mark.parametrize("words", [[], ["--in-process"]])
def test_a_suspended_run_is_on_nobodys_clock(words):
    note = "open('pids.tmp', 'w').write(f'{os.getpid()} {os.getppid()}'); os.rename('pids.tmp', 'pids')"
    match_file(
        [strategy(f"{note}\nwhile not os.path.exists('go'): pass"), "greedy"], games=1, move_time=1
    )
    with started("match", "match.yaml", *words) as run:
        until(Path("pids").exists)
        family = [run.pid, *map(int, Path("pids").read_text().split())]
        for pid in family:
            os.kill(pid, signal.SIGSTOP)
        time.sleep(1.3)
        Path("go").touch()
        for pid in family:
            os.kill(pid, signal.SIGCONT)
        assert "forfeit" not in run.communicate()[1]
    assert run.returncode == 0


def test_idle_programs_are_capped_and_no_bot_pays_for_a_lack_of_files():
    ready = "read hello; echo ready; while read line; do :; done"
    players = [
        {"name": f"p{n}", "command": ["sh", "-c", f"touch pids/$$; {ready}; rm pids/$$"]}
        for n in range(40)
    ]
    Path("pids").mkdir()
    write("count.py", "import os\nprint('running', len(os.listdir('pids')))\nchoose = max\n")
    assert "running 32" in cardcli("match", match_file([*players, "count.py"]), "--dry-run").stderr
    assert not pids()

    def few_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (30, 30))

    bots = [program(f"b{n}", "answer()") for n in range(8)]
    match_file(bots, games=1, schedule="gauntlet")
    assert "forfeit" not in cardcli("match", "match.yaml", "--jobs", 1, preexec_fn=few_files).stderr


def test_the_same_bytes_for_any_number_of_jobs():
    write(
        "slips.py",
        "def choose(view, rng):\n    return rng.choice(view.moves) if rng.random() > 0.002 else 0\n",
    )
    match_file(["slips.py", "greedy", "random"], games=150)
    runs = [cardcli("match", "match.yaml", "--jobs", n, "--record", f"{n}.jsonl") for n in (1, 3)]
    assert runs[0].stdout == runs[1].stdout
    assert Path("1.jsonl").read_bytes() == Path("3.jsonl").read_bytes()
    assert "cores" in cardcli("match", "match.yaml", "--games", 2, "--jobs", 1000).stderr


def test_a_closed_pipe_ends_the_run_at_once_and_silently():
    with started("match", match_file(["greedy", "random"], games=10**8), "--quiet") as run:
        assert run.stdout.readline().split()[:2] == ["game", "deal"]
        run.stdout.close()
        assert (run.wait(10), run.stderr.read()) == (141, "")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_stdout_is_a_failed_run():
    with open("/dev/full", "w") as full:
        run = started(
            "match", match_file(["greedy", "random"]), stdout=full, stderr=subprocess.PIPE
        )
    assert "No space left" in run.communicate()[1]
    assert run.returncode == 1


@pytest.mark.parametrize(
    "rudeness",
    [
        "sys.stdout.close()",
        "os.close(1)",
        "os.chdir('/')",
        "import builtins; builtins.open = None",
        "import warnings; warnings.simplefilter('error')",
        "import signal; signal.signal(14, lambda *_: 1 / 0); signal.setitimer(0, 0.005)",
    ],
)
def test_a_bot_that_disturbs_its_process_never_costs_its_opponent(rudeness):
    write(
        "reader.py",
        """
        import time, warnings
        def choose(view, rng):
            time.sleep(0.01)
            warnings.warn("hm")
            with open("reader.py") as file:
                print(len(file.read()))
            return view.moves[0]
        """,
    )
    games = rows("match", match_file([strategy(rudeness), "reader.py"], games=1))
    assert [row["fault"] for row in games if row["player"] == "reader"] == [None]


def test_only_a_fresh_program_forfeits_before_its_first_answer():
    counting = program(
        "counting", "print(len(view['history']) // 2 + 1, view['moves'][0], flush=True)"
    )
    assert [game["faults"] for game in play(counting).games] == [[None, None]] * 2


@pytest.mark.parametrize(
    ("on_end", "most_starts"),
    [
        ("time.sleep(0.02); print('good game', flush=True)", 2),
        ("break", 6),
        ("time.sleep(0.02); break", 6),
        ("time.sleep(99)", 6),
    ],
)
def test_what_a_program_does_after_end_costs_it_nothing(on_end, most_starts):
    note = "if message['id'] == 1: open('starts', 'a').write('x')\nanswer()"
    done = play(program("bot", note, on_end), games=6, move_time="300ms")
    assert [game["faults"] for game in done.games] == [[None, None]] * 6
    assert len(Path("starts").read_text()) <= most_starts


def test_a_bad_first_answer_forfeits_whatever_games_came_before():
    bad = program("bad", "if not view['history']: print('oops')\nanswer()")
    assert [game["faults"] for game in play(bad, games=4).games] == [
        ["illegal", None],
        [None, None],
    ] * 2


def test_printing_needs_no_disk_and_is_bounded():
    write("loud.py", "def choose(view, rng):\n    print('x' * 99_999)\n    return view.moves[-1]\n")
    match_file(["loud.py"], game="schtoss", games=1, rules={"rounds": 99})
    said = cardcli("match", "match.yaml", **with_room_for(0)).stderr
    assert "forfeit" not in said
    assert 1 << 20 < len(said) < 1.1 * (1 << 20)


def test_sigterm_while_bots_load_leaves_nothing():
    write("slow.py", f"import os, subprocess, time\n{SPAWN.format(True)}\ntime.sleep(99)")
    with started("match", match_file(["slow.py"])) as run:
        until(Path("ready").exists)
        run.terminate()
    assert (run.returncode, [pid for pid in pids() if alive(pid)]) == (143, [])


def test_just_past_the_bound_few_programs_are_started_again():
    bots = [
        program(f"b{n}", "if message['id'] == 1: open('starts', 'a').write('x')\nanswer()")
        for n in range(33)
    ]
    cardcli("match", match_file(bots, games=3, schedule="gauntlet"), "--jobs", 1)
    assert len(Path("starts").read_text()) < 45


def test_ctrl_c_under_debug_shows_where_a_bot_is_stuck():
    match_file([strategy("open('stuck', 'w').close()\nwhile True: time.sleep(1)"), "greedy"])
    with started("match", "match.yaml", "--only", 1, "--debug") as run:
        until(Path("stuck").exists)
        time.sleep(0.1)
        run.send_signal(signal.SIGINT)
        assert 'bad.py", line 5' in run.communicate()[1]
