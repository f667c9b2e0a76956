"""The sandbox in a run: what is refused before it, the other options, and what is left after it."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import cardcli as api
from tests.support import (
    ENV,
    ROOT,
    alive,
    cardcli,
    match_file,
    record_lines,
    rows,
    started,
    until,
    write,
)

SOUND = "choose = lambda view, rng: rng.choice(view.moves)\n"
WARNING = "add --sandbox, or set `sandbox: false`"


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


def test_every_way_to_run_gives_the_same_games():
    whole = rows("match", file := league(), "--jobs", 1, "--record", "r.jsonl", "--logs", "logs")
    assert {(row["player"], row["fault"]) for row in whole} == {
        ("ada", None),
        ("ben", None),
        ("ben", "crash"),
    }
    assert "in the sandbox a bot reads only its own files" in Path("logs/ben.log").read_text()
    header = record_lines("r.jsonl")[0]
    assert (header["sandbox"], header["memory"]) == (True, 1 << 30)
    cardcli("replay", "r.jsonl", "--verify")
    assert rows("match", file, "--jobs", 2) == whole
    assert rows("match", file, "--cluster", "local") == whole
    assert list(api.run_match(file)) == whole
    crashed = next(row["game"] for row in whole if row["fault"])
    alone = [row for row in whole if row["game"] == crashed]
    assert rows("match", file, "--only", crashed) == alone
    assert rows("match", file, "--only", crashed, "--debug") == alone
    assert rows("match", file, "--games", 10, "--reuse", "r.jsonl")[:16] == whole
    write("cut.jsonl", "".join(Path("r.jsonl").read_text().splitlines(keepends=True)[:4]))
    assert rows("match", file, "--record", "cut.jsonl", "--resume") == whole
    assert Path("cut.jsonl").read_text() == Path("r.jsonl").read_text()
    assert Path("grades.csv").read_text() == "ada,90\n"


@pytest.mark.parametrize(
    ("words", "code"),
    [
        ("match match.yaml --dry-run", 2),
        ("check match.yaml", 3),
        ("check koltsina bot.py", 3),
        ("compare koltsina bot.py greedy --max-games 2", 2),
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


def test_a_loose_entry_reads_only_what_its_fingerprint_covers():
    write("bots/weights.json", "1")
    write(
        "bots/bot.py",
        f"import os\nassert os.getcwd().endswith('bots')\nopen('weights.json')\n{SOUND}",
    )
    detail = rows("check", "koltsina", "bots/bot.py", "--sandbox", code=3)[0]["detail"]
    assert "PermissionError" in detail
    assert "must be entered as a folder" in detail
    cardcli("check", "koltsina", "bots/", "--sandbox", "--games", 1, "--players", 2)


def test_games_are_neither_reused_nor_resumed_under_other_restrictions():
    write("bot.py", SOUND)
    file = match_file(["bot.py", "greedy"])
    cardcli("match", file, "--record", "outside.jsonl", "--memory", "1GB")
    cardcli("match", file, "--record", "inside.jsonl", "--sandbox")
    said = cardcli("match", file, "--sandbox", "--reuse", "outside.jsonl").stderr
    assert "played outside the sandbox, with 1 GB of memory" in said
    assert "Reused 0 games" in said
    assert "Reused 4 games" in cardcli("match", file, "--sandbox", "--reuse", "inside.jsonl").stderr
    for options in [], ["--sandbox", "--memory", "2GB"]:
        done = cardcli("match", file, "--record", "inside.jsonl", "--resume", *options, code=2)
        assert "its bots played in the sandbox, with 1 GB of memory, and would now" in done.stderr


def link(path, target):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).unlink(missing_ok=True)
    Path(path).symlink_to(target)


@pytest.mark.parametrize(
    ("pattern", "change", "complaint"),
    [
        ("class/*/", lambda: link("class/ada/helper.py", "../ben/helper.py"), "another entry, ben"),
        ("class/*/", lambda: link("class/ada/.hidden/all", "../../ben"), "another entry, ben"),
        ("class/*/", lambda: shutil.rmtree("class/ada") or link("class/ada", "ben"), "entry, ben"),
        ("class/*/", lambda: write("class/ada/bot.yaml", "strategy: ../ben/bot.py"), "entry, ben"),
        ("class/*/", lambda: link("class/ada/helper.py", "../../answer.py"), "leads out of"),
        ("class/*/", lambda: link("class/ada/bot.yaml", "../../answer.yaml"), "leads out of"),
        ("class/*/", lambda: write("class/ada/bot.yaml", "command: ../../answer.sh"), "leads out"),
        ("class/*/", lambda: link("class/ada/data", "../.."), "leads out of"),
        ("class/*/bot.py", lambda: link("class/ada/bot.py", "../ben/bot.py"), "another entry"),
        ("class/*/bot.py", lambda: link("class/ada/bot.py", "../ben/helper.py"), "another entry"),
        ("class/*/bot.py", lambda: link("class/ada/helper.py", "../../answer.py"), "leads out of"),
    ],
)
def test_an_entry_that_reaches_outside_itself_is_refused(pattern, change, complaint):
    for name in "ada", "ben":
        write(f"class/{name}/bot.py", "from helper import choose")
        write(f"class/{name}/helper.py", SOUND)
    write("answer.py", SOUND)
    write("answer.yaml", "strategy: bot.py")
    write("answer.sh", "#!/bin/sh\necho ready; cat").chmod(0o755)
    change()
    file = match_file([pattern, "greedy"], games=2)
    cardcli("match", file, "--dry-run")
    done = cardcli("match", file, "--sandbox", "--skip-broken", "--show", "standings")
    assert "left out ada" in done.stderr
    assert complaint in done.stderr
    assert ("ben" in done.stdout, "ada" in done.stdout) == (True, False)


def test_a_complaint_does_not_quote_a_file_that_a_link_leads_to():
    write("grades.csv", "ben,47")
    link("class/eve/bot.yaml", "../../grades.csv")
    file = match_file(["class/*/", "greedy"])
    assert "ben,47" in cardcli("match", file, code=2).stderr
    assert "ben,47" not in cardcli("match", file, "--sandbox", code=2).stderr


def test_resuming_without_the_records_sandbox_starts_no_bot():
    write("bot.py", f"print('it ran')\n{SOUND}")
    words = "match", match_file(["bot.py", "greedy"]), "--record", "r.jsonl"
    assert "it ran" in cardcli(*words, "--sandbox").stderr
    assert "it ran" not in cardcli(*words, "--resume", code=2).stderr


def test_loose_entries_may_share_a_helper_but_not_import_each_other():
    write("shared.py", SOUND)
    write("ben.py", "from shared import choose")
    write("cy.py", "from shared import choose")
    write("ada.py", "from ben import choose")
    twice = {"strategy": "ben.py", "name": "again"}
    checked = rows(
        "check", match_file(["ada.py", "ben.py", "cy.py", twice]), "--sandbox", "--games", 1, code=3
    )
    assert [row["result"] for row in checked] == ["loads", "ok", "ok", "ok"]
    assert "ben.py leads to another entry" in checked[0]["detail"]


def test_a_folder_may_hold_its_own_bot_but_no_other():
    write("ada/bot.py", SOUND)
    write("ada/ben/bot.py", SOUND)
    cardcli("match", match_file(["ada/", "ada/bot.py"]), "--sandbox", "--dry-run")
    done = cardcli("match", match_file(["ada/", "ada/ben/"]), "--sandbox", code=2)
    assert "ada cannot start: its folder holds another entry, ben" in done.stderr


@pytest.mark.parametrize(
    ("words", "what"),
    [
        ("match.yaml --record ada/r.jsonl", "the record, ada/r.jsonl"),
        ("match.yaml --record linked/r.jsonl", "the record, linked/r.jsonl"),
        ("match.yaml --reuse ada/old.jsonl", "the record to reuse"),
        ("match.yaml --logs ada/logs", "the logs"),
        ("match.yaml --deck ada/koltsina.deck --games 1", "the deck"),
        ("ada/inside.yaml", "the match file"),
    ],
)
def test_a_run_whose_files_a_bot_could_read_is_refused(words, what):
    write("ada/bot.py", f"print('it ran')\n{SOUND}")
    link("linked", "ada")
    shutil.copy(ROOT / "seeds/koltsina.deck", "ada")
    write("ada/inside.yaml", "{game: koltsina, players: [./, greedy]}")
    match_file(["ada/", "greedy"])
    before = os.listdir("ada")
    said = cardcli("match", *words.split(), "--sandbox", code=2).stderr
    assert f"ada could read {what}" in said
    assert ("it ran" in said, os.listdir("ada")) == (False, before)


def test_a_record_among_the_systems_files_is_refused():
    words = "--sandbox", "--dry-run", "--record", Path(sys.prefix, "lib/r.jsonl")
    said = cardcli("match", match_file(["random", "greedy"]), *words, code=2).stderr
    assert "every bot could read the record" in said


def test_what_has_no_process_of_its_own_is_refused():
    file = match_file(["random", "greedy"])
    for option in "--sandbox", "--memory=1GB":
        assert "drop --in-process" in cardcli("match", file, option, "--in-process", code=2).stderr
    with pytest.raises(ValueError, match="a function as a player cannot be in the sandbox"):
        api.compare("koltsina", lambda view, rng: view.moves[0], "greedy", sandbox=True)


@pytest.mark.parametrize("size", ["512", "0MB", "-1GB", "2TB", "lots", "9999999GB"])
def test_a_bad_size(size):
    said = cardcli("match", match_file(["random", "greedy"], memory=size), code=2).stderr
    assert "write 512MB or 2GB" in said


def test_folders_without_a_sandbox_get_one_warning():
    write("ada/bot.py", SOUND)
    write("ben/bot.py", SOUND)

    def warnings(players, **keys):
        return cardcli("match", match_file(players, **keys), "--dry-run").stderr.count(WARNING)

    assert warnings(["ada/", "ben/"]) == 1
    assert warnings(["ada/", "ben/"], sandbox=False) == warnings(["ada/bot.py", "greedy"]) == 0


@pytest.mark.parametrize(
    ("file", "change", "advice"),
    [
        ("sandbox/landlock.py", "_CREATE_RULESET = 9999", "use Linux 5.13 or later"),
        ("sandbox/seccomp.py", "_LIBRARY = 'libnone.so'", "apt install libseccomp2"),
        ("sandbox/landlock.py", "_RESTRICT_SELF = 9999", "a trial failed"),
        ("match/restrictions.py", "class sys: platform = 'darwin'", "a Linux container or virtual"),
    ],
)
def test_a_system_that_lacks_something_stops_before_any_bot_starts(file, change, advice):
    shutil.copytree(ROOT / "cardcli", "cardcli")
    with open(f"cardcli/{file}", "a") as source:
        source.write(f"\n{change}\n")
    write("bot.py", f"print('it ran')\n{SOUND}")
    said = cardcli("match", match_file(["bot.py", "greedy"]), "--sandbox", code=2).stderr
    assert said.startswith("Error: the sandbox cannot be used here")
    assert (advice in said, "it ran" in said) == (True, False)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_run_that_is_stopped_leaves_no_process_and_no_scratch_folder(ending):
    write(
        "bot.py",
        """
        import os, pathlib
        def choose(view, rng):
            pathlib.Path.home().joinpath(f"{os.getpid()}.pid").touch()
            while True: pass
        """,
    )
    (temporary := Path("tmp").resolve()).mkdir()
    file = match_file(["bot.py", "bot.py"], move_time="1m", games=1)
    with started("match", file, "--sandbox", env=ENV | {"TMPDIR": str(temporary)}) as run:
        pid = until(lambda: subprocess.getoutput("ls tmp/*/*/*.pid 2>/dev/null")).split("/")[-1][
            :-4
        ]
        run.send_signal(ending)
        run.communicate()
    until(lambda: not alive(pid) and not os.listdir(temporary))
