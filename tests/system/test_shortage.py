"""The machine's trouble stops the run, and a bot's own trouble, real or faked, does not."""

import os
import resource
import signal
import subprocess
import tempfile
from contextlib import closing
from functools import partial
from itertools import count
from pathlib import Path

import pytest

from cardcli.entries.spec import parse_player
from cardcli.errors import RunFailed
from cardcli.players.bots import BotCache
from cardcli.players.player import BotSetup
from cardcli.system import shortage
from tests.support import (
    ENV,
    NO_BYTECODE,
    cardcli,
    match_file,
    on_linux,
    record_lines,
    slow,
    started,
    until,
    write,
)
from tests.support.bots import SOUND
from tests.support.games import KOLTSINA
from tests.support.machines import as_ordinary_user, on_small_disk

pytestmark = on_linux
STOPS = "the run stops, as this machine may have made ada"
MATCH = "match", "match.yaml", "--jobs", 1, "--record", "r.jsonl"
HEAD = """
import errno, os, resource, signal, sys, tempfile, threading, time
def fill(size, name="a"):
    with open(os.path.join(os.environ["TMPDIR"], name), "wb") as file:
        file.write(bytes(size))
def fake(number):
    raise OSError(number, os.strerror(number))
"""
THREADS = "[threading.Thread(target=time.sleep, args=[9], daemon=True).start() for _ in range(60)]"


def bot(code, name="ada"):
    """It runs the code at its first move of a game."""
    choose = f"def choose(view, rng):\n  if len(view.history) < 2:\n    {code}\n"
    write(f"{name}/bot.py", f"{HEAD}\n{choose}  return view.moves[0]")
    return f"{name}/"


def faults():
    return [fault for game in record_lines("r.jsonl")[1:] for fault in game["faults"] if fault]


def limited(kind, most):
    return {"preexec_fn": partial(resource.setrlimit, kind, (most, most)), "env": NO_BYTECODE}


@pytest.mark.parametrize("sandbox", [True, slow(False)])
def test_a_full_disk_stops_the_run_which_resumes_to_the_same_record(sandbox):
    match_file(
        [bot("fill(2 << 20 if rng.random() < 0.3 else 1)"), "greedy"], games=8, sandbox=sandbox
    )
    assert STOPS in on_small_disk("size=1m", *MATCH, code=1).stderr
    assert faults() == []
    on_small_disk("size=9m", *MATCH, "--resume")
    resumed = Path("r.jsonl").read_text()
    os.remove("r.jsonl")
    on_small_disk("size=9m", *MATCH)
    assert (resumed, faults()) == (Path("r.jsonl").read_text(), [])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("disk", "code"),
    [
        ("size=1m", "with tempfile.TemporaryFile() as file: file.write(bytes(2 << 20))"),
        ("size=1m", "try: fill(2 << 20)\n    except OSError: 1 / 0"),
        ("size=1m", "try: fill(2 << 20)\n    except OSError: pass"),
        ("size=1m", "try: fill(2 << 20)\n    except OSError: fill(0); os.abort()"),
        ("size=8k", "os.abort()"),
        ("size=99m,nr_inodes=20", "[fill(1, str(n)) for n in range(30)]"),
    ],
)
def test_it_stops_whatever_the_bot_makes_of_the_error(disk, code):
    match_file([bot(code), "greedy"], games=1, sandbox=True)
    assert STOPS in on_small_disk(disk, *MATCH, code=1).stderr
    assert faults() == []


@pytest.mark.slow
def test_a_bot_that_cannot_load_on_a_full_disk_is_not_left_out():
    write("ada/bot.py", f"{HEAD}\nfill(2 << 20)\n{SOUND}")
    match_file(["ada/", "greedy", "random"], sandbox=True)
    assert STOPS in on_small_disk("size=1m", *MATCH, "--skip-broken", code=1).stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("disk", "code"),
    [
        ("size=1m", "fill(9); 1 / 0"),
        ("size=1m", "fill(9); float(10**400)"),
        ("size=1m", "fill(9); raise NotImplementedError('not written yet')"),
        ("size=1m", "os.abort()"),
        ("size=70m", "[fill(9 << 20, str(n)) for n in range(9)]"),
        ("size=70m", "fill(60 << 20); fake(errno.ENOSPC)"),
    ],
)
def test_a_bots_own_fault_on_a_small_disk_is_its_own(disk, code):
    match_file([bot(code), "greedy"], games=1, sandbox=True)
    on_small_disk(disk, *MATCH)
    assert faults() == ["crash"]


@pytest.mark.parametrize("sandbox", [True, slow(False)])
def test_no_bot_can_fake_it(sandbox):
    fakes = [f"fake(errno.{name})" for name in ("ENOSPC", "ENOMEM", "EAGAIN", "ENFILE", "EMFILE")]
    fakes += ["raise MemoryError", "os.kill(os.getpid(), 9)", "signal.raise_signal(9)"]
    fakes += ["os._exit(137)", "os.abort()"]
    if sandbox:
        fakes.append("resource.setrlimit(resource.RLIMIT_CPU, (0, 0)); sum(range(10**6)); 1 / 0")
        fakes.append("[open(f'/proc/self/fd/{n}', 'w').write('x') for n in range(3, 6)]; 1 / 0")
    bots = [bot(code, f"bot{number}") for number, code in enumerate(fakes)]
    match_file(bots, against=["greedy"], games=1, sandbox=sandbox)
    cardcli(*MATCH)
    assert len(faults()) == len(fakes)


@pytest.mark.parametrize("sandbox", [True, slow(False)])
@pytest.mark.parametrize(
    ("kind", "most", "code", "advice"),
    [
        (resource.RLIMIT_NOFILE, 64, "[open(__file__) for _ in range(99)]", "ulimit -n"),
        slow(resource.RLIMIT_FSIZE, 1 << 20, "fill(2 << 20)", "ulimit -f"),
        slow(resource.RLIMIT_DATA, 400 << 20, "bytes(500 << 20)", "ulimit -v or -d"),
    ],
)
def test_a_limit_that_cardcli_was_started_with(sandbox, kind, most, code, advice):
    match_file([bot(code), "greedy"], games=1, sandbox=sandbox)
    keys = limited(kind, most)
    env = keys.pop("env") | {"TMPDIR": os.getcwd()}
    said = cardcli(*MATCH, code=1, env=env, **keys).stderr
    assert (STOPS in said, advice in said) == (True, True)
    cardcli(*MATCH, "--resume", "--strict", env=env)


@pytest.mark.slow
@pytest.mark.parametrize(("sandbox", "hard"), [(True, -1), (False, 2)])
def test_a_limit_on_processor_time_that_cardcli_was_started_with(sandbox, hard):
    ada = bot("while time.process_time() < 3: pass")
    match_file([ada, "greedy"], games=1, sandbox=sandbox, move_time="9m")
    limit = partial(resource.setrlimit, resource.RLIMIT_CPU, (2, hard))
    said = cardcli(*MATCH, code=1, env=ENV, preexec_fn=limit).stderr
    assert (STOPS in said, "ulimit -t" in said, faults()) == (True, True, [])


def test_the_words_of_an_ordinary_bug_in_java_are_no_sign_of_a_lack(monkeypatch):
    monkeypatch.setattr(shortage, "_lack_of_threads", lambda wanted: "no threads")
    said = 'Exception in thread "main" java.lang.'
    shortage.check_allowance("ada", f"{said}NullPointerException", shortage.BOT, [])
    with pytest.raises(RunFailed, match="no threads"):
        shortage.check_allowance("ada", f"{said}Error: cannot create thread", shortage.BOT, [])


@pytest.mark.slow
def test_a_strategy_in_the_referees_process_is_not_blamed_either():
    match_file([bot("bytes(500 << 20)"), "greedy"], games=1)
    said = cardcli(*MATCH, "--in-process", code=1, **limited(resource.RLIMIT_DATA, 400 << 20))
    assert STOPS in said.stderr


@pytest.mark.slow
@pytest.mark.skipif(os.geteuid() != 0, reason="it needs a user with no other process")
@pytest.mark.parametrize("sandbox", [True, False])
def test_an_ordinary_user_with_few_processes_left(sandbox, monkeypatch):
    with tempfile.TemporaryDirectory() as folder:  # pytest's own are closed to other users
        monkeypatch.chdir(folder)
        match_file([bot(THREADS), "greedy"], games=1, sandbox=sandbox)
        python, who = as_ordinary_user(Path(folder))
        command = [python, "-m", "cardcli", *map(str, MATCH), "--resume", "--strict"]
        for most in 2, 4, 6, 30, 200:
            limit = partial(resource.setrlimit, resource.RLIMIT_NPROC, (most, most))
            done = subprocess.run(
                command, env=ENV, preexec_fn=limit, capture_output=True, text=True, **who
            )
            assert done.returncode == (most < 200), done.stderr
            assert not any(word in done.stderr for word in ("Traceback", "forfeit", "ada cannot"))
        assert faults() == []


@pytest.mark.parametrize("victim", ["getpid", slow("getppid")])
def test_a_kill_from_outside_the_sandbox_is_no_forfeit(victim):
    ada = bot(f"fill(0, f'{{os.{victim}()}}.pid'); time.sleep(999)")
    match_file([ada, "greedy"], games=1, sandbox=True, move_time="9m")
    Path("tmp").mkdir()
    with started(*MATCH, env=ENV | {"TMPDIR": os.path.abspath("tmp")}) as run:
        file = until(lambda: subprocess.getoutput("ls tmp/*/*/*.pid 2>/dev/null"))
        os.kill(int(Path(file).stem), signal.SIGKILL)
        assert "it was killed from outside" in run.communicate()[1]
    assert (run.returncode, faults()) == (1, [])


@pytest.mark.parametrize("file", ["bot.py", "bot.yaml"])
def test_without_the_sandbox_a_kill_is_the_machines_if_linux_has_counted_one(file, monkeypatch):
    write("ada/bot.py", "import os\nos.kill(os.getpid(), 9)")
    if file == "bot.yaml":
        write("ada/bot.yaml", "build: kill -9 $$")
    entry = parse_player("ada/", KOLTSINA())
    with closing(BotCache(BotSetup(KOLTSINA(), 1, print))) as bots:
        assert "9" in bots.admit(entry).cause
        monkeypatch.setattr(shortage, "kills_for_memory", count().__next__)
        with pytest.raises(RunFailed, match="Linux ran out of memory"):
            bots.admit(entry)


def builds(sandbox, **commands):
    for name, command in commands.items():
        write(f"class/{name}/bot.yaml", f"build: {command}")
        write(f"class/{name}/bot.py", SOUND)
    match_file(["class/*/"], against=["greedy"], games=1, sandbox=sandbox)


@pytest.mark.parametrize("sandbox", [True, slow(False)])
def test_a_failed_build_leaves_its_room_to_the_next(sandbox):
    fill = "yes | head -c 700000 > data"
    builds(sandbox, ada=f"{fill}; exit 1", ben=fill)
    on_small_disk("size=1m", *MATCH, "--skip-broken")
    assert [entry["name"] for entry in record_lines("r.jsonl")[0]["left_out"]] == ["ada"]


@pytest.mark.slow
@pytest.mark.parametrize("sandbox", [True, False])
@pytest.mark.parametrize("then", ["2> /dev/null", "|| { rm data; exit 1; }"])
def test_a_build_on_a_full_disk_is_not_left_out(sandbox, then):
    builds(sandbox, ada=f"yes | head -c 2000000 > data {then}", ben="echo")
    assert STOPS in on_small_disk("size=1m", *MATCH, "--skip-broken", code=1).stderr


@pytest.mark.slow
def test_a_built_program_on_a_disk_where_none_may_run():
    builds(True, ada="cp /bin/true bot\ncommand: ./bot", ben="echo")
    said = on_small_disk("noexec", *MATCH, "--skip-broken", code=1).stderr
    assert "no program may run from the temporary folder" in said
