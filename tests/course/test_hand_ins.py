"""Hand-ins as they really come: wrapped, cluttered, to be built; and --reuse when things change."""

import json
import os
import shutil
import socket
import sys
from pathlib import Path

import pytest

from cardcli.entries.spec import parse_player
from cardcli.errors import Fault
from cardcli.games import find
from cardcli.players import build
from cardcli.players.bots import BotCache
from cardcli.players.player import BotSetup
from tests.support import cardcli, match_file, record_lines, rows, write

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")
BOT = "def choose(view, rng, **params):\n    return view.moves[-1]\n"
GAME = find("koltsina")()


@pytest.mark.parametrize(
    ("files", "bot", "start", "warning"),
    [
        (
            "hw/bot.py hw/old.py report.pdf",
            "hw/bot.py",
            "hw",
            "though hw/old.py defines `choose` too",
        ),
        ("a/b/mine.py a/b/bot.yml __MACOSX/a/x.py", "a/b/mine.py", "a/b", ""),
        ("mine.py env/pyvenv.cfg env/lib/bot.py node_modules/x/bot.yaml", "mine.py", "", ""),
        ("p/bot.py p/pyvenv.cfg p/lib/site-packages/x.py", "p/bot.py", "p", ""),
        (
            "bot/bot.py bot/bot.yml old/bot.py",
            "bot/bot.py",
            "bot",
            "old/bot.py defines `choose` too",
        ),
        ("src/bot.py data/weights.txt", "src/bot.py", "", ""),
        ("mine.py old/bot.yaml", "mine.py", "", "old/bot.yaml is passed over"),
    ],
)
def test_the_bot_is_found_however_it_was_packed(files, bot, start, warning, capsys, tmp_path):
    for name in files.split():
        write(f"ada/{name}", "params: {keen: 1}" if name.endswith("ml") else BOT)
    entry = parse_player("ada/", GAME, tmp_path)
    assert (Path(entry.path), Path(entry.folder)) == (
        tmp_path / "ada" / bot,
        tmp_path / "ada" / start,
    )
    assert entry.params == ({"keen": 1} if "bot.yml" in files else {})
    said = capsys.readouterr().err
    assert warning in said if warning else not said


def test_a_pattern_names_what_no_entry_takes():
    for name in "ann.py", "helper.py", "bo.zip", "cy.js", "di/bot.py", "ed/bot.py", "README.md":
        write(f"class/{name}", BOT)
    said = cardcli(
        "match", match_file(["class/*.py", "class/ed/"], sandbox=False), "--dry-run"
    ).stderr
    passed = [
        line.split("passes over ")[1].split(",")[0]
        for line in said.splitlines()
        if "passes" in line
    ]
    assert passed == ["class/di/", "class/bo.zip", "class/cy.js"]


def test_check_flags_a_borrowed_bot_and_credits_its_author():
    write("class/zoe/bot.py", BOT.replace("    return", "    print('hm')\n    return"))
    write("class/amy/bot.yaml", "strategy: ../zoe/bot.py")
    write("class/bad/bot.py", "(")
    write("class/bug/bot.py", "choose = lambda view, rng: 1 / 0")
    words = "check", match_file(["class/*/"]), "--games", 1, "--format", "json"
    done = cardcli(*words, "--jobs", 2, "--logs", "logs", code=3)
    table = [(row["player"], row["result"], row["same_as"]) for row in json.loads(done.stdout)]
    assert table == [
        ("amy", "ok", "zoe"),
        ("bad", "loads", None),
        ("bug", "legal", None),
        ("zoe", "ok", None),
    ]
    assert "amy: its bot is a file from elsewhere" in done.stderr
    assert not {"changed", "hm"} & set(done.stderr.split())
    alone = cardcli("check", "koltsina", "class/amy/", "--games", 1, "--players", 2)
    assert "a graded match refuses" in alone.stderr
    assert "hm" in Path("logs/zoe.log").read_text()
    assert "Traceback" in Path("logs/bug.log").read_text()
    assert "] hm" not in cardcli(*words, "--quiet", code=3).stderr


@on_linux
@pytest.mark.parametrize(("language", "tool"), [("python", "sh"), ("c", "cc"), ("js", "node")])
@pytest.mark.parametrize("game", ["koltsina", "schtoss"])
def test_each_starter_passes_check_in_the_sandbox(game, language, tool):
    if not shutil.which(tool):
        pytest.skip(f"needs {tool}")
    cardcli("new", game, "bot", "--language", language)
    before = os.listdir("bot")
    cardcli("check", game, "bot/", "--sandbox", "--games", 1, "--players", 2)
    assert os.listdir("bot") == before


@pytest.mark.parametrize("options", [[], pytest.param(["--sandbox"], marks=on_linux)])
def test_a_build_runs_once_on_a_copy_and_its_failure_reaches_the_student(options):
    write("class/ada/hw/bot.yaml", "build: echo built >&2 && echo -1 | cat > place")
    write(
        "class/ada/hw/bot.py",
        "import pathlib\nplace = int(pathlib.Path(__file__).with_name('place').read_text())\n"
        "choose = lambda view, rng: view.moves[place]",
    )
    write(
        "class/ben/bot.yaml", "build: seq 99; echo 'x.c error here'; seq 99; exit 4\ncommand: ./bot"
    )
    file = match_file(["class/*/"], against=["greedy"], games=8)
    done = cardcli(
        "match", file, *options, "--jobs", 2, "--skip-broken", "--strict", "--record", "r.jsonl"
    )
    assert (done.stderr.count("[ada] built"), sorted(os.listdir("class/ada/hw"))) == (
        1,
        ["bot.py", "bot.yaml"],
    )
    cardcli("report", "r.jsonl", "--feedback", "pages")
    assert "exit code 4" in record_lines("r.jsonl")[0]["left_out"][0]["reason"]
    assert "x.c error here" in Path("pages/ben.html").read_text()


@on_linux
def test_a_build_in_the_sandbox_reaches_no_network_and_no_other_file():
    grades = write("grades.csv", "ada,90").resolve()
    with socket.create_server(("127.0.0.1", 0)) as server:
        connect = f"import socket; socket.create_connection({server.getsockname()})"
        builds = {
            "connects": [sys.executable, "-c", connect],
            "reads": f"cat {grades}",
            "writes": f"echo >> {grades}",
            "crowds": "for n in $(seq 210); do sleep 2 & done; wait",
            "changes_mode": f"chmod 777 {grades}; test -x {grades}",
        }
        for name, command in builds.items():
            write(f"class/{name}/bot.yaml", json.dumps({"build": command}))
            write(f"class/{name}/bot.py", BOT)
        file = match_file(["class/*/", "greedy"])
        said = cardcli("match", file, "--dry-run", "--sandbox", code=2).stderr
        assert said.count("cannot start: its build") == len(builds)
        assert "more than 200 processes" in said
        assert grades.read_text() == "ada,90"
        cardcli("match", file, "--dry-run")


@on_linux
@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_make_works_in_the_sandbox():
    write("ada/bot.yaml", "build: make")
    write("ada/Makefile", "copy:\n\tcat bot.py > copy\n\tcat copy\n")
    write("ada/bot.py", BOT)
    cardcli("match", match_file(["ada/", "greedy"]), "--sandbox", "--dry-run")


@pytest.mark.parametrize(
    ("sandbox", "words"),
    [(False, "`ignore` are not compared"), pytest.param(True, "Reused 0", marks=on_linux)],
)
def test_ignore_hides_no_change_from_reuse(sandbox, words):
    write("ada/bot.yaml", "ignore: ['*.json']")
    write("ada/bot.py", BOT)
    write("ada/w.json", "1")
    cardcli("match", file := match_file(["ada/", "greedy"], sandbox=sandbox), "--record", "r.jsonl")
    write("ada/w.json", "2")
    assert words in cardcli("match", file, "--reuse", "r.jsonl").stderr


def test_a_build_has_a_time_limit(monkeypatch):
    monkeypatch.setattr(build, "TIME_LIMIT", 0.2)
    write("ada/bot.yaml", "build: sleep 99\ncommand: ./bot")
    bots = BotCache(BotSetup(GAME, 1, print))
    fault = bots.admit(parse_player("ada/", GAME))
    bots.close()
    assert isinstance(fault, Fault)
    assert fault.cause == "its build took more than 0.2 s"


def test_reuse_never_hides_a_change_of_conditions():
    write(
        "bot.py",
        "place = int(open('place.txt').read())\nchoose = lambda view, rng: view.moves[place]",
    )
    write("place.txt", "0")
    os.utime("place.txt", (1, 1))
    words = "match", match_file(["bot.py", "greedy"], move_time="2s")
    cardcli(*words, "--record", "r.jsonl")

    def said(*options):
        return cardcli(*words, "--reuse", "r.jsonl", *options).stderr

    assert all(each in said() for each in ("Reused 4", "data files that it reads are not compared"))
    assert all(each in said("--move-time", 1) for each in ("Reused 0", "a longer move_time"))
    assert all(each in said("--move-time", "off") for each in ("Reused 4", "a move_time of 2 s"))
    write("place.txt", "-1")
    assert all(each in said() for each in ("Reused 0", "place.txt has changed"))


def test_an_old_crash_is_named_and_counts_for_strict():
    write("bad.py", "choose = lambda view, rng: 1 / 0")
    words = "match", match_file(["bad.py", "greedy"])
    cardcli(*words, "--record", "r.jsonl")
    assert "were kept (4 of bad)" in cardcli(*words, "--reuse", "r.jsonl").stderr
    assert "the fault in game 1" in cardcli(*words, "--reuse", "r.jsonl", "--strict", code=1).stderr
    assert rows(*words, "--record", "r.jsonl", "--resume", "--strict")
