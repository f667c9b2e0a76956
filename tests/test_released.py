"""What worked with an earlier release still gives the same answers.

`samples/released` holds what the release of commit 7f39a8a printed and wrote, from the files in its
folder `given`. Each later release has a folder of the same shape in there, named after its commit.
Columns and keys may be added at the end, and a record may have a later version and more keys.

To store a new case, install that release with the `rl` extra and run
`python -m tests.test_released ITS_BIN_FOLDER [ITS_FOLDER_OF_SAMPLES]`, as in `... bin feb38c9`.
Output that is already stored is never replaced.
"""

import csv
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from contextlib import chdir
from hashlib import sha256
from pathlib import Path

import pexpect
import pytest

from tests.support import CARDCLI, ENV, SAMPLES, cardcli, record_lines

RELEASED = SAMPLES / "released"

# By the file that holds the output: the command, with `<` for its input, and its exit code.
COMMANDS = {
    "scores.txt": ("match league.yaml", 0),
    "league.md": ("match league.yaml --format markdown", 0),
    "shuffle.csv": ("match shuffle.yaml --format csv", 0),
    "standings.json": ("match long.yaml --show standings --format json", 0),
    "margins.tsv": ("match long.yaml --show head-to-head --format tsv", 0),
    "gauntlet.csv": ("match gauntlet.yaml --show standings --format csv", 0),
    "bank.csv": ("match bank.yaml --games 30 --show standings --format csv", 0),
    "report-koltsina.csv": ("report koltsina.jsonl --format csv", 0),
    "report-schtoss.jsonl": ("report schtoss.jsonl --format jsonl", 0),
    "compare.txt": ("compare koltsina greedy greedy --seed 1 --tolerance 0.8", 0),
    "not-stronger.csv": ("compare koltsina greedy greedy --seed 2 --max-games 60 --require-stronger --format csv", 3),
    "check.csv": ("check koltsina lucky.py --games 1 --seed 1 --format csv", 0),
    "check-failed.csv": ("check koltsina mute.py --games 1 --seed 1 --format csv", 3),
    "ask.csv": ("ask koltsina --hand '7H 2S' --table '3C 4D 2H' --seed 1 --format csv", 0),
    "odds.txt": ("odds schtoss --rule pack=36 --rule plie=half --left 20 --copies 2", 0),
    "play-koltsina.csv": ("play koltsina --robot greedy --seed 11 --format csv < koltsina-moves.txt", 0),
    "play-schtoss.csv": ("play schtoss --seed 11 --format csv < schtoss-moves.txt", 0),
    "bad-rule.txt": ("match league.yaml --rule trumps=hearts", 2),
    "feb38c9/games.csv": ("report class.jsonl --format csv", 0),
    "feb38c9/faults.csv": ("report class.jsonl --show faults --format csv", 0),
    "feb38c9/faults.json": ("match class.yaml --max-faults 1 --show faults --format json", 0),
    "feb38c9/standings.csv": ("report class.jsonl --show standings --format csv", 0),
    "feb38c9/grades.csv": ("report class.jsonl --show head-to-head --format csv", 0),
    "feb38c9/late-entry.csv": ("match late.yaml --reuse class.jsonl --show scores --format csv", 0),
    "feb38c9/check.csv": ("check late.yaml --games 1 --format csv", 3),
    "feb38c9/review-moves.csv": ("review levels.jsonl --game 1 --effort 2 --format csv", 0),
    "feb38c9/review-players.csv": ("review levels.jsonl --effort 1 --show players --format csv", 0),
}  # fmt: skip
# Records pin a seed's cards, its seating and, through their moves, each bot's rng.
RECORDS = {
    "koltsina.jsonl": "league.yaml",
    "schtoss.jsonl": "bank.yaml",
    "feb38c9/class.jsonl": "class.yaml",
    "feb38c9/levels.jsonl": "levels.yaml",
}
SCRIPTS = {
    "script.jsonl": "script.py",
    "feb38c9/script.jsonl": "script.py",
    "feb38c9/environment.jsonl": "environment.py",
}
# One player's file from `--logs`, and the record of the same run.
LOGS = {"feb38c9/ada.log": "feb38c9/class.jsonl"}
# A CARDCLI_HOME with one game won and one left, and the record of that one once it was continued.
HOMES = {"feb38c9/home": "feb38c9/continued.jsonl"}

PROSE = {"reason", "detail"}
TIMES = {"mean_ms", "longest_ms"}
INTERVALS = {f"{what}_{end}" for what in ("mean", "elo", "margin") for end in ("low", "high")}
# Not promised: intervals from fewer than 30 deals, and ranks in a gauntlet.
UNPROMISED = {"league.md": INTERVALS, "gauntlet.csv": INTERVALS | {"rank"}}
# A review's estimates keep their meaning, and move with its search.
UNPROMISED |= {
    "feb38c9/review-moves.csv": {"best", "loss"},
    "feb38c9/review-players.csv": {"loss", "mistakes"},
}


def tables(name, text):
    """Each table in the output, as rows that map column to cell."""
    kind = Path(name).suffix
    if kind == ".json":
        return [json.loads(text)]
    if kind == ".jsonl":
        return [[json.loads(line) for line in text.splitlines()]]
    found = []
    for block in filter(None, text.split("\n\n")):
        lines = block.splitlines()
        if kind == ".md":
            del lines[1]
            cells = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]
        elif kind == ".txt":
            cells = [line.split() for line in lines]
        else:
            cells = list(csv.reader(lines, delimiter="," if kind == ".csv" else "\t"))
        found.append([dict(zip(cells[0], row, strict=True)) for row in cells[1:]])
    return found


def assert_same_tables(name, text):
    skipped = PROSE | TIMES | UNPROMISED.get(name, set())
    released = tables(name, (RELEASED / name).read_text("utf-8"))
    for now, then in zip(tables(name, text), released, strict=True):
        if "rank" in skipped:  # the rows come in order of rank
            now, then = (sorted(table, key=lambda row: row["player"]) for table in (now, then))
        for new, old in zip(now, then, strict=True):
            assert list(new)[: len(old)] == list(old)
            kept = [column for column in old if column not in skipped]
            assert {key: new[key] for key in kept} == {key: old[key] for key in kept}


def without_additions(new, old):
    if isinstance(new, dict) and isinstance(old, dict):
        return {key: without_additions(new[key], old[key]) for key in old if key in new}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return list(map(without_additions, new, old))
    return new


def assert_same_record(path, name):
    now, then = record_lines(path), record_lines(RELEASED / name)
    del then[0]["version"]
    for new, old in zip(now, then, strict=True):
        assert without_additions(new, old) == old


def words_and_input(command):
    words, _, source = command.partition(" < ")
    return shlex.split(words), Path(source).read_bytes() if source else b""


def of_release(folder, names):
    return [name for name in names if (RELEASED / name).parent == folder]


def lay_out(name):
    """Copies here what the release that stored `name` was given, and its records."""
    folder = (RELEASED / name).parent
    shutil.copytree(folder / "given", ".", dirs_exist_ok=True)
    for record in of_release(folder, RECORDS):
        shutil.copy(RELEASED / record, ".")


def cut_copy(name):
    """As a run leaves its record if it is killed while it writes a game in the second half."""
    lines = (RELEASED / name).read_bytes().splitlines(keepends=True)
    whole = len(lines) // 2 + 1
    Path("cut.jsonl").write_bytes(b"".join(lines[:whole]) + lines[whole][:50])
    return "cut.jsonl"


def log_heading(record):
    """A log names its run by the record's path and header, so a stored one has `{heading}`."""
    run = f"{os.path.realpath(record)} {Path(record).read_text('utf-8').splitlines()[0]}"
    return "New run " + sha256(f"log\0{run}".encode()).hexdigest()[:8]


def without_prose(log):
    return re.sub(r"(?m)^(  Forfeit \(\w+\)).*", r"\1", log)


def at_a_terminal(program, words, moves=99):
    """Plays the first capture or else the first card, then leaves. Returns the last screen."""
    first, *rest = map(str, [*program, *words.split()])
    env = ENV | {"NO_COLOR": "1", "CARDCLI_HOME": os.path.abspath("home")}
    with pexpect.spawn(first, rest, env=env, encoding="utf-8") as screen:
        screen.delaybeforesend = None
        while screen.expect([r"Your move \[(\w+)[^\]]*\]: ", r"Another game\? "]) == 0 and moves:
            screen.sendline("#1" if "  #1 " in screen.before else screen.match[1])
            moves -= 1
        last = screen.before
        screen.sendline("quit")
        screen.expect(pexpect.EOF)
    return last


def last_game():
    return max(Path("home/games").glob("*.jsonl"))


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command(name):
    lay_out(name)
    command, code = COMMANDS[name]
    words, typed = words_and_input(command)
    assert_same_tables(name, cardcli(*words, stdin=typed, code=code, fresh=True).stdout)


@pytest.mark.parametrize("name", RECORDS)
def test_a_seed_gives_the_same_record(name):
    lay_out(name)
    cardcli("match", RECORDS[name], "--record", "new.jsonl")
    assert_same_record("new.jsonl", name)


@pytest.mark.parametrize("name", RECORDS)
def test_a_record_is_verified_resumed_and_reused(name):
    lay_out(name)
    old, games = Path(name).name, record_lines(RELEASED / name)[1:]
    assert f"{len(games)} games verified" in cardcli("replay", old, "--verify").stdout
    cardcli("match", RECORDS[name], "--record", cut_copy(name), "--resume")
    assert_same_record("cut.jsonl", name)
    done = cardcli("match", RECORDS[name], "--reuse", old, "--record", "new.jsonl")
    assert f"Reused {sum('retired' not in game['faults'] for game in games)} games" in done.stderr
    assert_same_record("new.jsonl", name)


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_script(name):
    lay_out(name)
    done = subprocess.run([sys.executable, SCRIPTS[name]], capture_output=True, text=True, env=ENV)
    assert done.returncode == 0, done.stderr
    assert_same_tables(name, done.stdout)


@pytest.mark.parametrize("name", LOGS)
def test_a_log_is_resumed(name):
    lay_out(name)
    record, log = cut_copy(LOGS[name]), Path("logs", Path(name).name)
    whole = (RELEASED / name).read_text("utf-8").replace("{heading}", log_heading(record))
    log.parent.mkdir()
    log.write_text(whole[:-10], "utf-8")
    cardcli("match", RECORDS[LOGS[name]], "--record", record, "--resume", "--logs", "logs")
    assert without_prose(log.read_text("utf-8")) == without_prose(whole)


@pytest.mark.parametrize("name", HOMES)
def test_a_persons_games_are_continued_and_counted(name):
    shutil.copytree(RELEASED / name, "home")
    (won,) = Path("home/games").iterdir()
    assert "1 game verified" in cardcli("replay", won, "--verify").stdout
    won.rename(won.with_name("2000" + won.name[4:]))  # older than today's, whatever the clock says
    assert "You against easy: 2–0" in at_a_terminal(CARDCLI, "play --continue")
    assert_same_record(last_game(), HOMES[name])
    assert not list(Path("home/unfinished").glob("*.jsonl"))


def written_by(release, folder):
    """Yields the name and the bytes of each sample in `folder`. It runs in the working folder."""

    def run(program, *words, typed=b"", code=0):
        command = [release / program, *words]
        done = subprocess.run(command, input=typed, stdout=subprocess.PIPE, env=ENV)
        assert done.returncode == code, command
        return done.stdout

    shutil.copytree(folder / "given", ".", dirs_exist_ok=True)
    for name in of_release(folder, RECORDS):
        logs = [log for log, record in LOGS.items() if record == name]
        record = Path(name).name
        run("cardcli", "match", RECORDS[name], "--record", record, *["--logs", "logs"] * bool(logs))
        yield name, Path(record).read_bytes()
        for log in logs:
            heading, rest = Path("logs", Path(log).name).read_bytes().split(b"\n", 1)
            assert heading.decode() == log_heading(record)
            yield log, b"{heading}\n" + rest
    for name in of_release(folder, SCRIPTS):
        yield name, run("python", SCRIPTS[name])
    for name in of_release(folder, COMMANDS):
        command, code = COMMANDS[name]
        words, typed = words_and_input(command)
        yield name, run("cardcli", *words, typed=typed, code=code)
    for name in of_release(folder, HOMES):
        program = [release / "cardcli"]
        at_a_terminal(program, "play koltsina --level easy --seed 1")
        at_a_terminal(program, "play koltsina --level easy --seed 2", moves=5)
        if not (RELEASED / name).exists():  # its files are named by the time
            for path in sorted(Path("home").glob("*/*")):
                yield Path(name, path.relative_to("home")), path.read_bytes()
        at_a_terminal(program, "play --continue")
        yield HOMES[name], last_game().read_bytes()


def store(release, folder=""):
    release = Path(release).absolute()
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        outputs = dict(written_by(release, RELEASED / folder))
    for name, output in outputs.items():
        if not (path := RELEASED / name).exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(output)


if __name__ == "__main__":
    store(*sys.argv[1:])
