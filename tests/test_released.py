"""What worked with the release of commit 7f39a8a still gives the same answers.

`samples/released` holds what that release printed, from the files in its folder `given`. Columns
and keys may be added at the end, and a record may have a later version and more keys.

To store a new case, install that release and run `python -m tests.test_released ITS_BIN_FOLDER`.
Output that is already stored is never replaced.
"""

import csv
import json
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.support import ENV, SAMPLES, cardcli

RELEASED = SAMPLES / "released"
GIVEN = RELEASED / "given"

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
}  # fmt: skip
# Records pin a seed's cards, its seating and, through their moves, each bot's rng.
RECORDS = {"koltsina.jsonl": "league.yaml", "schtoss.jsonl": "bank.yaml"}

PROSE = {"reason", "detail"}
INTERVALS = {f"{what}_{end}" for what in ("mean", "elo", "margin") for end in ("low", "high")}
# Not promised: intervals from fewer than 30 deals, and ranks in a gauntlet.
UNPROMISED = {"league.md": INTERVALS, "gauntlet.csv": INTERVALS | {"rank"}}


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
    skipped = PROSE | UNPROMISED.get(name, set())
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


def words_and_input(command):
    words, _, source = command.partition(" < ")
    return shlex.split(words), (GIVEN / source).read_bytes() if source else b""


@pytest.fixture(autouse=True)
def given(tmp_path):
    shutil.copytree(GIVEN, tmp_path, dirs_exist_ok=True)
    for name in RECORDS:
        shutil.copy(RELEASED / name, tmp_path)


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command(name):
    command, code = COMMANDS[name]
    words, typed = words_and_input(command)
    assert_same_tables(name, cardcli(*words, stdin=typed, code=code).stdout)


@pytest.mark.parametrize("name", RECORDS)
def test_a_seed_gives_the_same_record(name):
    cardcli("match", RECORDS[name], "--record", "new.jsonl")
    (now,), (then,) = (tables(name, Path(path).read_text("utf-8")) for path in ("new.jsonl", name))
    del then[0]["version"]
    for new, old in zip(now, then, strict=True):
        assert without_additions(new, old) == old


def test_a_script():
    done = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True, env=ENV)
    assert done.returncode == 0, done.stderr
    assert_same_tables("script.jsonl", done.stdout)


def store(release):
    with tempfile.TemporaryDirectory() as folder:

        def run(program, *words, typed=b"", code=0):
            command = [release / program, *words]
            done = subprocess.run(command, input=typed, stdout=subprocess.PIPE, cwd=folder, env=ENV)
            assert done.returncode == code, command
            return done.stdout

        shutil.copytree(GIVEN, folder, dirs_exist_ok=True)
        outputs = {"script.jsonl": run("python", "script.py")}
        for name, match in RECORDS.items():
            run("cardcli", "match", match, "--record", name)
            outputs[name] = Path(folder, name).read_bytes()
        for name, (command, code) in COMMANDS.items():
            words, typed = words_and_input(command)
            outputs[name] = run("cardcli", *words, typed=typed, code=code)
    for name, output in outputs.items():
        if not (RELEASED / name).exists():
            (RELEASED / name).write_bytes(output)


if __name__ == "__main__":
    store(Path(sys.argv[1]).absolute())
