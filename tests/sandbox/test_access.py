import os
import shutil
from pathlib import Path

import pytest

from tests.support import ROOT, cardcli, link, match_file, on_linux, rows, slow, write
from tests.support.bots import SOUND

pytestmark = on_linux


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


@pytest.mark.parametrize(
    ("pattern", "change", "complaint"),
    [
        ("class/*/", lambda: link("class/ada/helper.py", "../ben/helper.py"), "another entry, ben"),
        slow("class/*/", lambda: link("class/ada/.hidden/all", "../../ben"), "another entry, ben"),
        slow(
            "class/*/", lambda: shutil.rmtree("class/ada") or link("class/ada", "ben"), "entry, ben"
        ),
        slow(
            "class/*/", lambda: write("class/ada/bot.yaml", "strategy: ../ben/bot.py"), "entry, ben"
        ),
        ("class/*/", lambda: link("class/ada/helper.py", "../../answer.py"), "leads out of"),
        slow("class/*/", lambda: link("class/ada/bot.yaml", "../../answer.yaml"), "leads out of"),
        slow(
            "class/*/", lambda: write("class/ada/bot.yaml", "command: ../../answer.sh"), "leads out"
        ),
        slow("class/*/", lambda: link("class/ada/data", "../.."), "leads out of"),
        ("class/*/bot.py", lambda: link("class/ada/bot.py", "../ben/bot.py"), "another entry"),
        slow(
            "class/*/bot.py", lambda: link("class/ada/bot.py", "../ben/helper.py"), "another entry"
        ),
        slow(
            "class/*/bot.py", lambda: link("class/ada/helper.py", "../../answer.py"), "leads out of"
        ),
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


@pytest.mark.slow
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


def with_tools():
    """Install an interpreter, as in a user's home, and return the environment that finds it."""
    write("home/bin/runner", '#!/bin/sh\nexec "$@"\n').chmod(0o755)
    return {"PATH": f"{os.path.abspath('home/bin')}:{os.environ['PATH']}"}


@pytest.mark.parametrize(
    "config",
    [
        "command: runner x\nbuild: echo",
        slow("build: [runner, echo]"),
        slow("command: runner x"),
    ],
)
@pytest.mark.parametrize(
    ("file", "reference", "what"),
    [
        ("home/lib/m.yaml", "greedy", "the match file"),
        slow("m.yaml", "home/lib/answer.py", "answer's code"),
        slow("m.yaml", "home/include/ben/", "ben's folder"),
    ],
)
def test_nothing_private_may_lie_among_the_libraries_of_a_bot_or_its_build(
    config, file, reference, what
):
    for path in "ada/bot.py", "home/lib/answer.py", "home/include/ben/bot.py":
        write(path, SOUND)
    write("ada/bot.yaml", config)
    write(file, f"game: koltsina\nplayers: [{Path.cwd()}/ada/]\nagainst: [{reference}]")
    assert (
        f"ada could read {what}"
        in cardcli("match", file, "--sandbox", code=2, env=with_tools()).stderr
    )


@pytest.mark.slow
def test_a_bot_in_path_may_read_itself_but_no_other_may_run_it():
    write("home/bin/answer", "#!/bin/sh\necho ready; while read line; do :; done").chmod(0o755)
    write("ada/bot.yaml", "command: answer")
    words = "match", "match.yaml", "--sandbox", "--dry-run"
    match_file(["cmd:home/bin/answer", "greedy"])
    assert "could read" not in cardcli(*words, env=with_tools()).stderr
    match_file(["cmd:home/bin/answer", "ada/"])
    assert "ada could read answer's code" in cardcli(*words, code=2, env=with_tools()).stderr


def test_a_reference_among_the_systems_files_is_refused():
    shutil.copytree(ROOT / "cardcli", "cardcli")
    write("cardcli/answer.py", SOUND)
    file = match_file(["greedy"], against=["cardcli/answer.py"])
    said = cardcli("match", file, "--sandbox", code=2, fresh=True).stderr  # it imports the copy
    assert "every bot could read answer's code" in said


def test_an_interpreter_brings_its_settings_and_headers_but_not_the_users_data():
    given = ["ssl/openssl.cnf", "include/a.h", "share/zoneinfo/UTC"]
    private = ["ssl/key.pem", "share/cardcli/token", "etc/secret"]
    for path in given + private:
        write(f"home/{path}", f"read {path}\n")
    paths = " ".join(f"{Path.cwd()}/home/{path}" for path in given + private)
    write("ada/bot.sh", f"exec cat {paths} >&2")
    write("ada/bot.yaml", "command: runner sh bot.sh")
    said = cardcli("match", match_file(["ada/", "greedy"]), "--sandbox", code=2, env=with_tools())
    assert [path for path in given + private if f"read {path}" in said.stderr] == given


def test_a_build_cannot_add_to_what_its_bot_may_read():
    write("home/lib/secret", "the secret\n")
    write("ada/runner", "#!/bin/sh\n").chmod(0o755)
    secret = os.path.abspath("home/lib/secret")
    write("ada/bot.sh", f"exec cat {secret} >&2")
    write("ada/bot.yaml", "command: runner sh bot.sh\nbuild: rm runner")
    env = {"PATH": f".:{with_tools()['PATH']}"}
    said = cardcli("match", match_file(["ada/", "greedy"]), "--sandbox", code=2, env=env).stderr
    assert ("Permission denied" in said, "the secret" in said) == (True, False)
