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

from cardcli.wording import counted
from tests.support import CARDCLI, ENV, SAMPLES, Terminal, cardcli, record_lines, rows, slow
from tests.support.terminal import play_on, typed, worst_first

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
    "29a770f/grades.csv": ("match marks.yaml --skip-broken --show grades --format csv", 0),
    "29a770f/grades.json": ("report marks.jsonl --show grades --format json", 0),
    "29a770f/games.csv": ("report marks.jsonl --format csv", 0),
    "29a770f/faults.tsv": ("report marks.jsonl --show faults --format tsv", 0),
    "29a770f/standings.csv": ("report marks.jsonl --show standings --format csv", 0),
    "29a770f/upload.csv": ("report marks.jsonl --gradebook worksheet.csv --column Grade", 0),
    "29a770f/gaps.csv": ("match grid.yaml --games 60 --show gaps --format csv", 0),
    "29a770f/margins.md": ("match grid.yaml --games 60 --show head-to-head --format markdown", 0),
    "29a770f/scores.txt": ("report four.jsonl", 0),
    "29a770f/check.csv": ("check marks.yaml --games 1 --format csv", 3),
    "29a770f/compare.json": ("compare koltsina keen.py random --seed 1 --format json", 0),
    "29a770f/odds.json": ("odds schtoss --format json", 0),
    "29a770f/ask.csv": ("ask koltsina --record duel.jsonl --game 2 --move 12 --seed 1 --format csv", 0),
    "29a770f/review-moves.csv": ("review duel.jsonl --game 1 --format csv", 0),
    "29a770f/review-players.csv": ("review duel.jsonl --effort 1 --show players --format csv", 0),
    "29a770f/review-kinds.csv": ("review duel.jsonl --effort 1 --show kinds --format csv", 0),
    "29a770f/stats.csv": ("stats --format csv", 0),
    "29a770f/stats-games.csv": ("stats --show games --format csv", 0),
    "29a770f/stats-kinds.csv": ("stats --show kinds --format csv", 0),
    "29a770f/unpack.csv": ("unpack export.zip fresh --format csv", 0),
    "29a770f/unpack-later.csv": ("unpack later.zip unpacked --format csv", 0),
}  # fmt: skip
# Records pin a seed's cards, its seating and, through their moves, each bot's rng.
RECORDS = {
    "koltsina.jsonl": "league.yaml",
    "schtoss.jsonl": "bank.yaml",
    "feb38c9/class.jsonl": "class.yaml",
    "feb38c9/levels.jsonl": "levels.yaml",
    "29a770f/marks.jsonl": "marks.yaml --skip-broken",
    "29a770f/grid.jsonl": "grid.yaml",
    "29a770f/duel.jsonl": "duel.yaml",
    "29a770f/four.jsonl": "four.yaml",
}
SCRIPTS = {
    "script.jsonl": "script.py",
    "feb38c9/script.jsonl": "script.py",
    "feb38c9/environment.jsonl": "environment.py",
    "29a770f/script.jsonl": "script.py",
}
# One player's file from `--logs`, and the record of the same run.
LOGS = {"feb38c9/ada.log": "feb38c9/class.jsonl"}
# A CARDCLI_HOME with one game won and one left, and the record of that one once it was continued.
HOMES = {"feb38c9/home": "feb38c9/continued.jsonl", "29a770f/home": "29a770f/continued.jsonl"}
# These homes also hold summaries, answers in practice, a choice from the menu and a token.
FULL_HOMES = ["29a770f/home"]
# A folder that `unpack` made, with its index, and the export that it came from.
UNPACKED = {"29a770f/unpacked": "export.zip"}

PROSE = {"reason", "detail"}
TIMES = {"mean_ms", "longest_ms"}
INTERVALS = {f"{what}_{end}" for what in ("mean", "elo", "margin") for end in ("low", "high")}
# Not promised: intervals from fewer than 30 deals, and ranks in a gauntlet.
UNPROMISED = {"league.md": INTERVALS, "gauntlet.csv": INTERVALS | {"rank"}}
# A review's estimates keep their meaning, and move with its search.
UNPROMISED |= {
    "feb38c9/review-moves.csv": {"best", "loss"},
    "feb38c9/review-players.csv": {"loss", "mistakes"},
    "29a770f/review-moves.csv": {"best", "loss", "advice", "chance", "chance_lost", "kind"},
    "29a770f/review-players.csv": {"loss", "mistakes", "chance_lost"},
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
        if name.endswith("review-kinds.csv"):  # Even its rows are estimates.
            assert list(now[0])[: len(then[0])] == list(then[0])
            continue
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
    """Copies here what the release that stored `name` was given, and the files that it made."""
    folder = (RELEASED / name).parent
    shutil.copytree(folder / "given", ".", dirs_exist_ok=True)
    for record in of_release(folder, RECORDS):
        shutil.copy(RELEASED / record, ".")
    for made in of_release(folder, [*HOMES, *UNPACKED]):
        shutil.copytree(RELEASED / made, Path(made).name)


def cut_copy(name):
    """As a run leaves its record if it is killed while it writes a game in the second half."""
    lines = (RELEASED / name).read_bytes().splitlines(keepends=True)
    whole = min(len(lines) // 2 + 1, len(lines) - 1)
    Path("cut.jsonl").write_bytes(b"".join(lines[:whole]) + lines[whole][:50])
    return "cut.jsonl"


def count_reusable(name):
    """An entry keeps every game but those after it was retired."""
    _, *games = record_lines(RELEASED / name)
    return sum("retired" not in game["faults"] for game in games)


def log_heading(record):
    """A log names its run by the record's path and header, so a stored one has `{heading}`."""
    run = f"{os.path.realpath(record)} {Path(record).read_text('utf-8').splitlines()[0]}"
    return "New run " + sha256(f"log\0{run}".encode()).hexdigest()[:8]


def without_prose(log):
    return re.sub(r"(?m)^(  Forfeit \(\w+\)).*", r"\1", log)


def spawned(program, words=""):
    screen = Terminal([*program, *words.split()], {"NO_COLOR": "1"})
    screen.delaybeforesend = None
    return screen


def at_a_terminal(program, words, moves=99):
    """Play the first capture or else the first card, then leave. Return the last screen."""
    with spawned(program, words) as screen:
        last = play_on(screen, moves)
        screen.sendline("quit")
        screen.expect(pexpect.EOF)
    return last


def files_in(folder):
    return {path: path.read_bytes() for path in sorted(Path(folder).rglob("*")) if path.is_file()}


def last_game():
    return max(Path("home/games").glob("*.jsonl"))


@pytest.mark.parametrize("fresh", [False, slow(True)], ids=["warm", "fresh"])
@pytest.mark.parametrize("name", COMMANDS)
def test_a_command(name, fresh):
    lay_out(name)
    command, code = COMMANDS[name]
    words, given = words_and_input(command)
    assert_same_tables(name, cardcli(*words, stdin=given, code=code, fresh=fresh).stdout)


@pytest.mark.parametrize("name", RECORDS)
def test_a_seed_gives_the_same_record(name):
    lay_out(name)
    cardcli("match", *RECORDS[name].split(), "--record", "new.jsonl")
    assert_same_record("new.jsonl", name)


@pytest.mark.parametrize("name", RECORDS)
def test_a_record_is_verified_resumed_and_reused(name):
    lay_out(name)
    old, games = Path(name).name, record_lines(RELEASED / name)[1:]
    assert f"{counted(len(games), 'game')} verified" in cardcli("replay", old, "--verify").stdout
    cardcli("match", *RECORDS[name].split(), "--record", cut_copy(name), "--resume")
    assert_same_record("cut.jsonl", name)
    done = cardcli("match", *RECORDS[name].split(), "--reuse", old, "--record", "new.jsonl")
    assert f"Reused {counted(count_reusable(name), 'game')}" in done.stderr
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


def test_a_review_is_close_to_the_released_one():
    (then,) = tables("then.csv", (RELEASED / "29a770f/review-moves.csv").read_text("utf-8"))
    now = rows("review", RELEASED / "29a770f/duel.jsonl", "--game", 1)
    for column in "chance", "chance_lost":
        gaps = [abs(new[column] - float(old[column])) for new, old in zip(now, then, strict=True)]
        assert sum(gaps) / len(gaps) < 0.015


@pytest.mark.parametrize("name", HOMES)
def test_a_persons_games_are_continued_and_counted(name):
    shutil.copytree(RELEASED / name, "home")
    (won,) = Path("home/games").iterdir()
    assert "1 game verified" in cardcli("replay", won, "--verify").stdout
    won.rename(won.with_name("2000" + won.name[4:]))  # older than today's, whatever the clock says
    assert "You against easy: 2–0" in at_a_terminal(CARDCLI, "play --continue")
    assert_same_record(last_game(), HOMES[name])
    assert not list(Path("home/unfinished").glob("*.jsonl"))


@pytest.mark.parametrize("name", FULL_HOMES)
def test_summaries_are_read_and_not_made_again(name):
    lay_out(name)
    before = files_in("home")
    cardcli("stats", "--review-all")
    assert files_in("home") == before


@pytest.mark.parametrize("name", FULL_HOMES)
def test_practice_remembers_a_right_and_a_wrong_answer(name):
    lay_out(name)
    answers = Path("home/practice.jsonl")
    answers.write_text(re.sub(r"\d{4}-\d\d-\d\d", "2020-01-01", answers.read_text()))
    mistakes = json.loads(Path("home/summaries.jsonl").read_text().splitlines()[-1])["mistakes"]
    _, missed, *_ = worst_first(rows("review"))
    said = cardcli("practice", "--count", 99, stdin=typed(missed["played"])).stderr
    assert (
        f"Position 1 of {len(mistakes)}." in said
    )  # The worst was right once, so it is not first.
    assert "You got 0 of 1 right" in said
    *_, then, now = map(json.loads, answers.read_text().strip().splitlines())
    assert now["position"] == then["position"]


@pytest.mark.parametrize("name", FULL_HOMES)
def test_the_menu_remembers_its_choice(name):
    lay_out(name)
    with spawned(CARDCLI) as screen:
        screen.expect(r"like\? \[(\w+)\]")
        assert screen.match[1] == "stats"


@pytest.mark.parametrize("name", FULL_HOMES)
def test_a_token_takes_its_seat_again(name, lobby):
    lay_out(name)
    (path,) = Path("home/tokens").iterdir()
    ada = lobby.seat("Ada", 2, first=["token"])
    ada.close()
    saved = json.loads(path.read_text())
    text = path.read_text().replace(saved["token"], ada.token)
    path.write_text(text.replace(saved["address"], f"127.0.0.1:{lobby.port}"))
    with spawned(CARDCLI, f"join {lobby.port} --name Ada") as screen:
        assert screen.expect(["Welcome back, Ada", "Welcome, Ada", "taken", "is held"]) == 0


@pytest.mark.parametrize("name", UNPACKED)
def test_unpack_writes_the_same_folder_and_index(name):
    lay_out(name)
    then = files_in("unpacked")
    shutil.rmtree("unpacked")
    cardcli("unpack", UNPACKED[name], "unpacked")
    now = files_in("unpacked")
    index = Path("unpacked/.cardcli-unpacked.json")
    old, new = json.loads(then.pop(index)), json.loads(now.pop(index))
    assert without_additions(new["students"], old["students"]) == old["students"]
    assert now.keys() == then.keys()
    assert now[Path("unpacked/Bo_42/bot.py")] == then[Path("unpacked/Bo_42/bot.py")]


def fill_the_home(program, run):
    """Leave in it a summary, two answers in practice, a choice from the menu and a token."""
    worst, second, *_ = worst_first(json.loads(run("cardcli", "review", "--format", "json")))
    run("cardcli", "practice", typed=(typed(worst["advice"]) + typed(second["played"])).encode())
    with spawned(program) as menu:
        menu.expect("like")
        menu.sendline("stats")
        menu.expect(pexpect.EOF)
    with spawned(program, "serve --port 0") as server:
        server.expect(r"127.0.0.1:(\d+)\s")
        with spawned(program, f"join {server.match[1]} --name Ada") as guest:
            guest.expect("Schtoss")
            guest.send("join 2\nyes\n")
            guest.expect("Your move")


def written_by(release, folder):
    """Yields the name and the bytes of each sample in `folder`. It runs in the working folder."""

    def run(program, *words, typed=b"", code=0):
        command = [release / program, *words]
        done = subprocess.run(command, input=typed, stdout=subprocess.PIPE, env=ENV)
        assert done.returncode == code, command
        return done.stdout

    program = [release / "cardcli"]
    shutil.copytree(folder / "given", ".", dirs_exist_ok=True)
    for name in of_release(folder, RECORDS):
        logs = [log for log, record in LOGS.items() if record == name]
        record = Path(name).name
        run(
            "cardcli",
            "match",
            *RECORDS[name].split(),
            "--record",
            record,
            *["--logs", "logs"] * bool(logs),
        )
        yield name, Path(record).read_bytes()
        for log in logs:
            heading, rest = Path("logs", Path(log).name).read_bytes().split(b"\n", 1)
            assert heading.decode() == log_heading(record)
            yield log, b"{heading}\n" + rest
    for name in of_release(folder, SCRIPTS):
        yield name, run("python", SCRIPTS[name])
    for name in of_release(folder, UNPACKED):
        run("cardcli", "unpack", UNPACKED[name], "unpacked")
        yield from samples_in(name)
    for name in of_release(folder, HOMES):
        if (RELEASED / name).exists():  # its files are named by the time, so keep the first ones
            shutil.copytree(RELEASED / name, "home")
            continue
        at_a_terminal(program, "play koltsina --level easy --seed 1")
        at_a_terminal(program, "play koltsina --level easy --seed 2", moves=5)
        if name in FULL_HOMES:
            fill_the_home(program, run)
        yield from samples_in(name)
    for name in of_release(folder, COMMANDS):
        command, code = COMMANDS[name]
        words, given = words_and_input(command)
        yield name, run("cardcli", *words, typed=given, code=code)
    for name in of_release(folder, HOMES):
        at_a_terminal(program, "play --continue")
        yield HOMES[name], last_game().read_bytes()


def samples_in(name):
    for path, data in files_in(Path(name).name).items():
        yield Path(name).parent / path, data


def store(release, folder=""):
    release = Path(release).absolute()
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        ENV["CARDCLI_HOME"] = os.path.abspath("home")
        outputs = dict(written_by(release, RELEASED / folder))
    for name, output in outputs.items():
        if not (path := RELEASED / name).exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(output)


if __name__ == "__main__":
    store(*sys.argv[1:])
