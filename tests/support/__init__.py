"""Running the real command, and small things that many tests need."""

import atexit
import json
import os
import resource
import shutil
import subprocess
import sys
import time
from functools import cache, partial
from pathlib import Path
from textwrap import dedent

import pexpect
import pytest

from cardcli.cards import PACK, parse_cards
from tests.support.warm import WarmPython

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "tests" / "samples"
CARDCLI = [sys.executable, "-m", "cardcli"]
UNSET = "NO_COLOR", "CARDCLI_PASSWORD", "PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED"
ENV = {key: value for key, value in os.environ.items() if key not in UNSET}
ENV |= {"TERM": "xterm", "LC_ALL": "C.UTF-8"}


# How many seconds any wait may take. Only a test that is failing waits so long, however busy the
# machine is. A process that must not end by itself sleeps for longer: 999 seconds.
PATIENCE = 180
# This is the limit on a move, in seconds, where a test means one player to run out of time. The
# others need a thousandth of it, so they are in time on a busy machine too.
SHORT_LIMIT = 2


@cache
def _warm_python():
    python = WarmPython("commands", ENV)
    atexit.register(python.close)
    return python


def cardcli(*words, stdin="", code=0, cwd=".", fresh=False, env=(), preexec_fn=None):
    """Run the command, check its exit code, and return what it printed.

    It runs in a fork of a warm interpreter, unless `fresh`, `env` or `preexec_fn` is given.
    """
    words = [str(word) for word in words]
    typed = stdin.encode() if isinstance(stdin, str) else stdin
    if fresh or env or preexec_fn:
        done = subprocess.run(
            [*CARDCLI, *words],
            input=typed,
            capture_output=True,
            cwd=cwd,
            env=ENV | dict(env),
            preexec_fn=preexec_fn,
            timeout=PATIENCE,
        )
    else:
        done = _warm_python().run(words, typed, cwd, ENV, PATIENCE)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert done.returncode == code, done.stderr
    assert "\nTraceback" not in "\n" + done.stderr  # a bot's own comes after its name
    return done


# On a full disk Python keeps a cut .pyc file, which would break every later test.
NO_BYTECODE = {"PYTHONDONTWRITEBYTECODE": "1"}


def with_room_for(size):
    """Keywords for `cardcli`: no file can grow past `size`."""
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (size, size))
    return {"preexec_fn": limit, "env": NO_BYTECODE}


class _Process(subprocess.Popen):
    def __exit__(self, failure, *rest):
        if failure:  # or a test that fails would wait for ever for a command that never ends
            self.kill()
        super().__exit__(failure, *rest)


def started(*words, command=CARDCLI, **more):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return _Process([*command, *map(str, words)], text=True, **pipes | {"env": ENV} | more)


class Terminal(pexpect.spawn):
    """A Terminal runs a command as a person would. Closing it is like closing its window."""

    def __init__(self, command, env=(), columns=80):
        first, *rest = map(str, command)
        size = 40, columns
        env = ENV | dict(env)
        super().__init__(first, rest, env=env, encoding="utf-8", timeout=PATIENCE, dimensions=size)
        self.ptyproc.delayafterclose = 0

    def close(self, force=True):
        # pexpect would give the command a tenth of a second to end, and then send other signals.
        self.ptyproc.fileobj.close()
        try:
            until(lambda: not self.isalive())
        finally:
            super().close(force)

    def wait_for_a_key(self):
        """Python's line editor misses a signal in the instant between its prompt and its wait."""
        until(lambda: state_of(os.tcgetpgrp(self.child_fd)) == "S")


def in_terminal(*words, env=(), columns=80):
    return Terminal([*CARDCLI, *words], env, columns)


def rows(*words, **more):
    return json.loads(cardcli(*words, "--format", "json", **more).stdout)


def write(path, text):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(dedent(text).lstrip("\n"), encoding="utf-8")
    return path


def match_file(players, **keys):
    """JSON is YAML too."""
    keys = {"game": "koltsina", "seed": 1, "games": 4, "players": players} | keys
    return write("match.yaml", json.dumps(keys, ensure_ascii=False, default=str))


def record_lines(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


def pack_starting(text, pack=PACK):
    top = parse_cards(text)
    return (*top, *(card for card in pack if card not in top))


def until(condition):
    """Wait until `condition()` is true, and return it."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def state_of(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1]


def alive(pid):
    return state_of(pid) not in ("", "Z")


def program(name, on_move, on_end="pass"):
    """A protocol bot that runs `on_move`, in which `answer()` plays the last legal move."""
    body = "\n".join(" " * 8 + line for line in dedent(on_move).strip().splitlines())
    write(
        f"{name}.py",
        f"""
import json, os, subprocess, sys, time
def answer(): print(message["id"], view["moves"][-1], flush=True)
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "hello": print("ready", flush=True)
    elif message["type"] == "start": seat = message["seat"]
    elif message["type"] == "end": {on_end}
    else:
        view = message["view"]
{body}
""",
    )
    return {"name": name, "command": [sys.executable, "-S", f"{name}.py"]}


on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux promises this")


def link(path, target):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).unlink(missing_ok=True)
    Path(path).symlink_to(target)


def needs(tool):
    return pytest.mark.skipif(not shutil.which(tool), reason=f"needs {tool}")


def slow(*values):
    """Return one case of a parametrized test, which only `make test-slow` runs."""
    return pytest.param(*values, marks=pytest.mark.slow)


def made_once(set_up):
    """Make a fixture of a costly set-up, which runs for the first test that asks for it.

    Those tests all work in its folder, so they must not change the files that it made.
    """
    result = cache(set_up)

    @pytest.fixture(name=set_up.__name__)
    def fixture(in_a_scratch_folder, tmp_path_factory, monkeypatch):
        folder = tmp_path_factory.getbasetemp() / f"{set_up.__module__}.{set_up.__name__}"
        folder.mkdir(exist_ok=True)
        work_in(folder, monkeypatch)
        return result()

    return fixture


def work_in(folder, monkeypatch):
    """Make it the working folder, and keep a person's own games in its `home`."""
    monkeypatch.chdir(folder)
    monkeypatch.setitem(ENV, "CARDCLI_HOME", str(folder / "home"))
    monkeypatch.setenv("CARDCLI_HOME", str(folder / "home"))
