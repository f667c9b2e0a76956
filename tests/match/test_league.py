"""A class's league, from hand-in to grade."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from tests.support import (
    ROOT,
    SAMPLES,
    cardcli,
    match_file,
    program,
    record_lines,
    rows,
    write,
)

LAST = "def choose(view, rng):\n    return view.moves[-1]\n"
SLIPS = "def choose(view, rng):\n    print('hm')\n    return {}[id(view)] if rng.random() < 0.01 else view.moves[-1]\n"


def hand_in(*paths, code=LAST):
    for path in paths:
        write(f"class/{path}", code)


def names(*words):
    return sorted({row["player"] for row in rows("match", "match.yaml", *words)})


def test_the_example_class(monkeypatch):
    for folder in "matches", "strategies":
        shutil.copytree(ROOT / folder, folder)
    monkeypatch.chdir("matches/course")
    commands = map(
        str.split,
        [
            "check league.yaml",
            "match league.yaml --record week1.jsonl --logs logs/",
            "match league.yaml --record week2.jsonl --reuse week1.jsonl",
            "report week2.jsonl --html standings.html",
            "match grades.yaml --show head-to-head --format csv",
            "report week2.jsonl --show faults",
            "replay week2.jsonl --game 2",
            "replay week2.jsonl --verify",
        ],
    )
    check, _, reuse, _, grades, faults, replay, verify = (
        cardcli(*words, code=3 if words[0] == "check" else 0) for words in commands
    )
    assert [line.split()[:2] for line in check.stdout.splitlines()[1:]] == [
        ["ada", "ok"], ["ben", "ok"], ["cyd", "legal"]
    ]  # fmt: skip
    assert "Reused 45 games" in reuse.stderr
    assert Path("week2.jsonl").read_bytes() == Path("week1.jsonl").read_bytes()
    assert Path("logs/cyd.log").read_text().count("IndexError: list index") == 10
    assert "IndexError at my_bot.py:6" in Path("standings.html").read_text()
    assert len(grades.stdout.splitlines()) == 1 + 3 * 3
    assert len(faults.stdout.splitlines()) == 1 + 80
    assert "cyd forfeited (crash). Cause: IndexError at my_bot.py:6." in replay.stdout
    assert re.search(r"(?m)^ 48\. cyd .* \(stand-in\)$", replay.stdout)
    assert "120 games verified" in verify.stdout


def test_each_folder_is_an_entry_broken_or_not():
    hand_in("ada/bot.py", "ada/old.py", "ben/src/mine.py", "cyd/a.py", "cyd/b.py", "twin/bot.py")
    hand_in("twin/README.md", "fay.py")
    write("class/ben/model.py", f'"""\ndef choose(): pass\n"""\nx = {"1 + " * 900}1')
    write("class/dan/notes.txt", "sorry")
    write("class/eve/bot.yaml", "command: ./missing")
    done = cardcli("check", match_file(["class/*/"]), "--games", 1, "--format", "json", code=3)
    table = json.loads(done.stdout)
    assert [(row["player"], row["result"], row["same_as"]) for row in table] == [
        ("ada", "ok", None),
        ("ben", "ok", "ada"),
        ("cyd", "loads", None),
        ("dan", "loads", None),
        ("eve", "loads", None),
        ("twin", "ok", "ada"),
    ]
    assert "several bots (a.py, b.py)" in table[2]["detail"]
    assert 0 < table[0]["mean_ms"] <= table[0]["longest_ms"]
    assert "passes over class/fay.py" in done.stderr
    assert "--skip-broken" in cardcli("match", "match.yaml", code=2).stderr
    assert names("--skip-broken") == ["ada", "ben", "twin"]


def test_nobody_is_lost_or_mixed_up():
    hand_in("ada/src/bot.py", "cyd/src/bot.py", "dan/bot.py")
    hand_in("bob/src/bot.py", code="(")
    match_file(["class/*/src/bot.py", {"name": "Again", "strategy": "class/cyd/src/bot.py"}])
    said = cardcli("match", "match.yaml", "--dry-run", "--skip-broken").stderr
    assert re.search(r"cyd +class/cyd/src/bot.py", said)
    assert all(text in said for text in ("left out bob", "passes over class/dan/", "enters twice"))


def test_a_version_1_record_keeps_its_names_and_fingerprints():
    """The first release wrote the sample, for these very files."""
    hand_in("ada/src/bot.py")
    hand_in("bob/src/bot.py", code=LAST.replace("-1", "0"))
    write("engine", "#!/bin/sh\nexec python3 prog.py\n").chmod(0o755)
    write("net.bin", "1")
    program("prog", "answer()")
    match_file(["class/*/src/bot.py", {"command": "./engine net.bin"}], games=2)
    shutil.copy(SAMPLES / "class-v1.jsonl", "r.jsonl")
    assert names("--record", "r.jsonl", "--resume", "--games", 4) == ["bot", "bot-2", "net"]
    assert record_lines("r.jsonl")[0]["version"] == 1
    done = cardcli("match", "match.yaml", "--reuse", "r.jsonl", "--record", "new.jsonl")
    assert "Reused 6 games" in done.stderr
    assert record_lines("new.jsonl")[1]["players"] == ["ada", "bob"]


@pytest.mark.parametrize(
    ("path", "counts"),
    [
        ("class/ada/data/book.txt", True),
        ("class/ada/run.log", False),
        ("class/ada/.git/HEAD", False),
        ("class/ada/__pycache__/bot.pyc", False),
        ("class/ada/cache/a.pkl", False),
        ("fast.cpython-311.so", True),
        ("other.so", False),
        ("engine", True),
        ("out.log", False),
    ],
)
def test_what_a_fingerprint_covers(path, counts):
    hand_in("ada/bot.py")
    write("class/ada/bot.yaml", "ignore: [cache/]")
    write("plain.py", f"if 0: import fast\n{LAST}")
    write("engine", f"#!/bin/sh\nexec {sys.executable} prog.py\n").chmod(0o755)
    program("prog", "answer()")
    match_file(["class/ada/", "plain.py", {"command": "./engine out.log prog.py"}], games=1)
    cardcli("match", "match.yaml", "--record", "r.jsonl")
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with open(path, "a") as file:
        file.write("# more\n")
    done = cardcli("match", "match.yaml", "--record", "r.jsonl", "--resume", code=2 * counts)
    assert ("code has changed" in done.stderr) == counts


def faults_in(log):
    return re.findall(r"(?m)^Game \d+$|^  Forfeit \(\w+\)", Path(log).read_text())


def test_retiring_and_reusing_give_the_same_for_any_jobs_and_after_a_kill():
    hand_in("ada/bot.py", "cyd/bot.py")
    hand_in("ben/bot.py", code=SLIPS.replace("print('hm')", "pass"))
    cardcli("match", match_file(["class/*/"], games=30), "--record", "old.jsonl")
    hand_in("bea/bot.py")
    words = ["match", "match.yaml", "--max-faults", 6, "--reuse", "old.jsonl", "--format", "csv"]
    runs = [cardcli(*words, "--jobs", n, "--record", f"{n}.jsonl", "--logs", n) for n in (1, 2)]
    whole = Path("1.jsonl").read_bytes()
    assert (runs[0].stdout, whole) == (runs[1].stdout, Path("2.jsonl").read_bytes())
    kinds = [row["fault"] for row in rows("report", "1.jsonl") if row["player"] == "ben"]
    last = max(place for place, kind in enumerate(kinds) if kind == "crash")
    assert (kinds.count("crash"), set(kinds[last + 1 :])) == (6, {"retired"})
    for size in len(whole) // 8, len(whole) * 3 // 4:
        os.truncate("2.jsonl", size)
        assert (
            cardcli(*words, "--record", "2.jsonl", "--resume", "--logs", 2).stdout == runs[0].stdout
        )
        assert Path("2.jsonl").read_bytes() == whole
        assert faults_in("2/ben.log") == faults_in("1/ben.log")
    assert "180 games verified" in cardcli("replay", "1.jsonl", "--verify").stdout


def test_only_the_games_of_a_new_or_changed_entry_are_played():
    counting = "def choose(view, rng):\n    if len(view.history) < 2: print('playing')\n    return view.moves[-1]\n"
    hand_in("ada/bot.py", "ben/bot.py", "cyd/bot.py", code=counting)
    write("match.yaml", "game: koltsina\ngames: 4\nplayers: [class/*/]\n")
    cardcli("match", "match.yaml", "--record", "old.jsonl")
    hand_in("abe/bot.py", "cyd/bot.py")
    done = cardcli("match", "match.yaml", "--reuse", "old.jsonl", "--record", "new.jsonl")
    assert ("Reused 4 games" in done.stderr, done.stderr.count("[ada] playing")) == (True, 8)
    seed = record_lines("old.jsonl")[0]["seed"]
    cardcli("match", "match.yaml", "--seed", seed, "--record", "fresh.jsonl")
    assert Path("new.jsonl").read_bytes() == Path("fresh.jsonl").read_bytes()
    merged = cardcli("report", "old.jsonl", "new.jsonl", "--show", "scores", "--format", "json")
    games = json.loads(merged.stdout)
    assert (len(games), {game["deal"] for game in games}) == (12 + 24 - 4, {1, 2})
    assert "so it is called cyd-2" in merged.stderr
    for change in ["--seed", 2], ["--rule", "must_capture=true"]:
        assert "Reused 0" in cardcli("match", "match.yaml", "--reuse", "old.jsonl", *change).stderr


def test_a_time_out_is_played_again():
    write(
        "slow.py",
        "import os, time\ndef choose(view, rng):\n    time.sleep(9 * os.path.exists('busy'))\n    return view.moves[0]\n",
    )
    Path("busy").touch()
    cardcli(
        "match",
        match_file(["slow.py", "random"], games=1, move_time="200ms"),
        "--record",
        "old.jsonl",
    )
    os.remove("busy")
    assert [row["fault"] for row in rows("match", "match.yaml", "--reuse", "old.jsonl")] == [
        None
    ] * 2


@pytest.mark.parametrize(
    "keys", [{}, {"seats": 4}, {"rules": {"teams": True}}, {"game": "schtoss", "seats": 4}]
)
def test_each_entry_meets_each_reference_and_nobody_else(keys):
    entries = [{"name": name, "strategy": "random"} for name in "AB"]
    match_file(entries, against=[{"name": name, "strategy": "random"} for name in "XY"], **keys)
    margins = rows("match", "match.yaml", "--show", "head-to-head", "--record", "r.jsonl")
    assert sorted((row["player"], row["opponent"], row["games"]) for row in margins if "house" not in row.values()) == [
        ("A", "X", 4), ("A", "Y", 4), ("B", "X", 4), ("B", "Y", 4)
    ]  # fmt: skip
    assert {row["player"] for row in rows("report", "r.jsonl", "--show", "standings")} - {
        "house"
    } == {"A", "B"}
    assert "16 games verified" in cardcli("replay", "r.jsonl", "--verify").stdout


def test_a_cause_is_kept_without_the_exceptions_text_and_names_stay_text():
    write("slips.py", SLIPS)
    write("wrong.py", "def choose(view, rng):\n    return '<b>=1'\n")
    players = [{"name": "../<i>x", "strategy": "slips.py"}, {"name": "CON", "strategy": "wrong.py"}]
    match_file(players, games=20)
    faults = rows(
        "match", "match.yaml", "--show", "faults", "--record", "r.jsonl", "--logs", "logs"
    )
    assert list(faults[0].values())[:6] == [1, 1, 1, "CON", "illegal", 2]
    assert {row["cause"].split(": ")[0] for row in faults} == {
        "KeyError at slips.py:3",
        "it played `<b>=1`",
    }
    assert sorted(os.listdir("logs")) == ["_.__i_x.log", "_CON.log"]
    assert re.match(
        r"Log of ../<i>x\nNew run \w+\nGame 1\n  hm\n", Path("logs/_.__i_x.log").read_text()
    )
    cardcli("report", "r.jsonl", "--html", "page.html")
    page = Path("page.html").read_text(encoding="utf-8")
    assert ("&lt;i&gt;x" in page, "<i>" in page, "<b>=1" in page) == (True, False, False)


@pytest.mark.parametrize(
    ("tamper", "complaint"),
    [
        (lambda lines: lines.__setitem__(1, lines[3] | {"game": 1, "deal": 1}), "seed deals"),
        (lambda lines: lines[1]["players"].reverse(), "with the seats greedy, random"),
        (lambda lines: lines[2].update(deal=77), "it is deal 1"),
        (lambda lines: lines[1].update(faults=["retired", None]), "retired too soon"),
        (lambda lines: lines.pop(2), "game 2 should be here"),
        (lambda lines: lines[0].update(entrants=0), "no schedule"),
    ],
)
def test_verify_checks_the_seed_and_the_schedule(tamper, complaint):
    cardcli("match", match_file(["greedy", "random"]), "--record", "r.jsonl")
    tamper(lines := record_lines("r.jsonl"))
    write("r.jsonl", "".join(json.dumps(line) + "\n" for line in lines))
    assert complaint in cardcli("replay", "r.jsonl", "--verify", code=3).stderr


@pytest.mark.parametrize(
    "words",
    [
        ["match", ROOT / "matches/germann.yaml"],
        ["match", ROOT / "matches/teams.yaml", "--games", 4],
        ["match", "match.yaml"],
        [
            "play",
            "koltsina",
            "--humans",
            0,
            "--robot",
            "random",
            "--rule",
            "teams=true",
            "--games",
            3,
        ],
        ["compare", "koltsina", "greedy", "random", "--players", 4, "--max-games", 8],
    ],
)
def test_every_honest_record_verifies(words):
    match_file(["random"] * 5, seats=3, schedule="shuffle")
    cardcli(*words, "--record", "r.jsonl")
    assert "verified" in cardcli("replay", "r.jsonl", "--verify").stdout


def test_a_gauntlet_is_ranked_by_elo():
    write(
        "mid.py",
        "def choose(view, rng):\n    return rng.choice(view.moves) if rng.random() < 0.25 else max(view.moves, key=lambda m: len(m.take))\n",
    )
    match_file(["mid.py", "greedy", *["random"] * 6], schedule="gauntlet", games=60, seed=7)
    done = cardcli("match", "match.yaml", "--show", "standings", "--format", "json", "--in-process")
    first, second, *_ = json.loads(done.stdout)
    assert (first["player"], second["player"], first["mean"] < second["mean"]) == (
        "greedy",
        "mid",
        True,
    )
    assert "ranked by Elo" in done.stderr


def test_groups_that_never_met_and_few_deals_are_told():
    for group in "ABCDE", "XY":
        match_file([{"name": name, "strategy": "random"} for name in group], seed=group)
        done = cardcli("match", "match.yaml", "--record", f"{group}.jsonl")
        assert done.stderr.count("Only 2 deals") == 2
    assert "never met" in cardcli("report", "ABCDE.jsonl", "XY.jsonl").stderr
    for row in rows("report", "ABCDE.jsonl", "--show", "standings"):
        assert row["elo_low"] is None or row["elo_high"] - row["elo_low"] > 200


def test_a_bank_that_shuts_out_the_later_seats_is_told():
    write(
        "big.py",
        "choose = lambda view, rng: 'cut 5' if view.phase == 'cut' else f'7 {view.max_stake}'",
    )
    keys = {"game": "schtoss", "seats": 3, "rules": {"bank": 1000, "rounds": 1}}
    assert "schedule: shuffle" in cardcli("match", match_file(["big.py"] * 2, **keys)).stderr
    match_file(["big.py"] * 2, schedule="shuffle", **keys)
    assert "Warning" not in cardcli("match", "match.yaml").stderr


def test_resuming_cuts_no_other_runs_log():
    write("slips.py", SLIPS)
    words = ["match", match_file(["slips.py", "random"], games=2), "--logs", "logs"]
    cardcli(*words, "--record", "r.jsonl")
    cardcli(*words, "--games", 6)
    before = Path("logs/slips.log").read_text()
    cardcli(*words, "--record", "r.jsonl", "--resume", "--games", 4)
    assert Path("logs/slips.log").read_text().startswith(before + "Back to run")


def test_a_late_entry_that_changes_a_default_name_costs_no_game():
    hand_in("ada/bot.py", "ben/agent.py")
    cardcli("match", match_file(["class/*/*.py", "random"], games=2), "--record", "old.jsonl")
    hand_in("cyd/bot.py", code=LAST.replace("-1", "0"))
    assert "Reused 6 games" in cardcli("match", "match.yaml", "--reuse", "old.jsonl").stderr


def test_nicknames_leave_the_other_names_alone():
    hand_in("ada/src/bot.py", "ben/src/bot.py", "cyd/code/bot.py")
    match_file(["class/*/*/bot.py"], games=1)
    assert names() == ["ada", "ben", "code"]


def test_two_gauntlets_together_are_ranked_by_elo():
    for order in "ABCD", "BACD":
        players = [{"name": name, "strategy": "random"} for name in order]
        cardcli("match", match_file(players, schedule="gauntlet", seed=order), "--record", order)
    assert "ranked by Elo" in cardcli("report", "ABCD", "BACD").stderr


def test_a_bot_that_writes_in_its_folder_is_told_of_ignore():
    hand_in("ada/bot.py", code=f"open(__file__ + '.cache', 'a').write('x')\n{LAST}")
    match_file(["class/*/"], games=1)
    for words in (
        ["check", "match.yaml", "--games", 1],
        ["match", "match.yaml", "--record", "r.jsonl"],
    ):
        assert re.search("bot.py.cache.*`ignore`", cardcli(*words).stderr)
    assert "`ignore`" in cardcli(*words, "--resume", code=2).stderr
    before = Path("r.jsonl").read_bytes()
    cardcli("report", "--html", "r.jsonl", SAMPLES / "koltsina-v1.jsonl", code=2)
    assert Path("r.jsonl").read_bytes() == before
