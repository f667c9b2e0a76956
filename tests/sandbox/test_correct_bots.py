"""Bots that keep to the rules play in the sandbox as they do outside it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy
import pytest

import cardcli as api
from tests.support import ROOT, cardcli, match_file, needs, program, rows, slow, write
from tests.support.bots import SOUND, USES_THE_SYSTEM, compiled_c

JAVA_BOT = r"""
public class Bot {
    public static void main(String[] words) throws Exception {
        java.io.File.createTempFile("memo", ".bin").delete();
        var move = java.util.regex.Pattern.compile("\"id\":(\\d+).*?\"moves\":\\[\"(.*?)\"");
        for (var lines = new java.util.Scanner(System.in); lines.hasNextLine(); ) {
            var line = lines.nextLine();
            var found = move.matcher(line);
            if (line.contains("hello")) System.out.println("ready");
            else if (found.find()) System.out.println(found.group(1) + " " + found.group(2));
        }
    }
}
"""


def plays_alike(*players, **keys):
    file = match_file([*players, "greedy"], **keys)
    played = rows("match", file, "--sandbox", "--strict")
    assert played == rows("match", file)


@pytest.mark.parametrize("keys", [{}, slow({"seats": 4, "rules": {"teams": True}})])
def test_the_example_strategies(keys):
    plays_alike(ROOT / "strategies/counter.py", ROOT / "strategies/spades.py", games=2, **keys)


def test_a_punter_and_a_croupier():
    croupier = ROOT / "strategies/careful_croupier.py"
    file = match_file([ROOT / "strategies/martingale.py"], game="schtoss", croupier=croupier)
    assert rows("match", file, "--sandbox", "--strict") == rows("match", file)


@pytest.mark.slow
def test_numpy_with_a_data_file():
    write(
        "ada/bot.py",
        """
        from pathlib import Path
        import numpy
        weights = numpy.load(Path(__file__).with_name("w.npy"), mmap_mode="r")
        def choose(view, rng):
            return max(view.moves, key=lambda move: (weights @ weights)[move.card.rank, len(move.take)])
        """,
    )
    numpy.save("ada/w.npy", numpy.random.default_rng(1).random((20, 20)))
    plays_alike("ada/")


def test_numpy_draws_other_numbers_in_each_game():
    write("bot.py", "import numpy\nprint(numpy.random.rand())\nchoose = lambda v, r: v.moves[0]")
    said = cardcli("match", match_file(["bot.py", "greedy"]), "--sandbox", "--jobs", 1).stderr
    assert len({line for line in said.splitlines() if line.startswith("[bot] 0.")}) == 5


@pytest.mark.slow
def test_threads_asyncio_sqlite_and_temporary_files():
    write(
        "bot.py",
        """
        import asyncio, os, shutil, signal, sqlite3, tempfile
        from concurrent.futures import ThreadPoolExecutor
        signal.signal(signal.SIGUSR1, lambda *_: None)
        def choose(view, rng):
            os.kill(os.getpid(), signal.SIGUSR1)
            asyncio.run(asyncio.sleep(0))
            with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile():
                os.rename(shutil.copyfile(__file__, f"{folder}/a"), f"{folder}/b")
                base = sqlite3.connect(f"{folder}/base")
                base.executescript("pragma synchronous = off; create table a (b)")
                base.close()
            with ThreadPoolExecutor(8) as pool, open(os.devnull, "w"):
                return max(pool.map(str, view.moves))
        """,
    )
    plays_alike("bot.py", games=2)


def test_a_loose_strategy_imports_its_neighbours_and_packages():
    write("bots/bot.py", "import click, pack.inner, bare.deep.end\nchoose = pack.inner.choose")
    write("bots/click.py", "")  # its own comes before the installed one
    write("bots/pack/__init__.py", "import click\nassert not hasattr(click, 'echo')")
    write("bots/pack/inner.py", "from .last import choose")
    write("bots/pack/last.py", "choose = lambda view, rng: view.moves[-1]")
    write("bots/bare/deep/end.py", "")
    plays_alike("bots/bot.py")


@pytest.mark.slow
@needs("cc")
def test_a_loose_strategy_loads_its_compiled_library():
    source = write("half.c", "int half(int n) { return n / 2; }")
    subprocess.run(["cc", "-shared", "-fPIC", "-o", "half.so", source], check=True)
    write(
        "bot.py",
        """
        import ctypes, pathlib
        half = ctypes.CDLL(pathlib.Path(__file__).with_name("half.so")).half
        choose = lambda view, rng: view.moves[half(len(view.moves))]
        """,
    )
    plays_alike("bot.py")


@pytest.mark.slow
@needs("cc")
def test_c_also_behind_a_script_that_uses_exec():
    compiled_c()
    shutil.copytree("c", "sh")
    write("sh/bot.yaml", "command: ./run.sh")
    write("sh/run.sh", "#!/bin/sh\nexec ./bot\n").chmod(0o755)
    plays_alike("c/", "sh/")


@pytest.mark.slow
@needs("node")
def test_javascript():
    plays_alike({"command": ["node", ROOT / "strategies/longest.js"]}, games=2)


@pytest.mark.slow
@needs("javac")
def test_java():
    subprocess.run(["javac", write("j/Bot.java", JAVA_BOT)], check=True)
    write("j/bot.yaml", "command: java Bot")
    plays_alike("j/", games=1)
    assert "JAVA_TOOL_OPTIONS" not in cardcli("match", "match.yaml", "--sandbox").stderr


@pytest.mark.slow
def test_an_interpreter_on_the_users_path_brings_its_libraries():
    write("tools/lib/start.sh", 'exec "$@"\n')
    write("tools/bin/run", f"#!/bin/sh\n. {Path.cwd()}/tools/lib/start.sh\n").chmod(0o755)
    Path("ada").mkdir()
    program("ada/bot", "answer()")
    write("ada/bot.yaml", f"command: [run, {sys.executable}, -S, bot.py]")
    file = match_file(["ada/", "greedy"], games=1)
    cardcli("match", file, "--sandbox", "--strict", env={"PATH": f"{Path.cwd()}/tools/bin"})


@pytest.mark.slow
def test_pythons_shim_is_passed_over_and_another_is_explained():
    for name in "python3", "ruby":
        write(f"shims/{name}", "#!/bin/sh\nexit 1\n").chmod(0o755)
    program("bot", "answer()")
    players = "cmd:python3 bot.py", "cmd:ruby bot.py"
    words = "check", "koltsina", *players, "--sandbox", "--games", 1, "--players", 2
    steps = rows(*words, code=3, env={"PATH": f"{Path.cwd()}/shims"})
    assert [step["result"] for step in steps[:6]] == ["ok"] * 5 + ["failed"]
    assert "put the folder of the real program first in PATH" in steps[5]["detail"]


def test_a_program_reads_the_end_of_each_game():
    entry = program("bot", "answer()", on_end="print('bye', file=sys.stderr)")
    assert cardcli("match", match_file([entry, "greedy"]), "--sandbox").stderr.count("bye") == 4


def test_the_standard_library_and_the_compiled_core_are_as_outside():
    write("bot.py", f"{USES_THE_SYSTEM}\nassert cardcli.compiled() == {api.compiled()}")
    cardcli("match", match_file(["bot.py", "greedy"], games=1), "--sandbox", "--strict")


def test_a_python_without_memfd_create():
    write("site/sitecustomize.py", "import os\ndel os.memfd_create")
    file = match_file(["random", "greedy"], games=1)
    cardcli("match", file, "--sandbox", env={"PYTHONPATH": str(Path("site").resolve())})


def test_a_bot_that_asks_for_a_core_moves_no_process():
    cores = os.sched_getaffinity(0)
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other:
        write("bot.py", f"import os\nos.sched_setaffinity({other.pid}, [{min(cores)}])\n{SOUND}")
        cardcli("match", match_file(["bot.py", "greedy"], games=1), "--sandbox", "--strict")
        assert os.sched_getaffinity(other.pid) == cores
