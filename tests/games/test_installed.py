import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import (
    cardcli,
    in_terminal,
    match_file,
    on_linux,
    record_lines,
    rows,
    started,
    write,
)
from tests.support.plug_ins import CODE, changed, declare, install, install_as

HIGHEST = "def choose(view, rng):\n    return max(view.moves)\n"
MARKS = {"against": ["lowest"], "marks": [{"against": "lowest", "from": -1, "to": 1, "points": 9}]}


def listed_games(done):
    return [line.partition(":")[0] for line in done.stdout.splitlines() if line[:1].strip()]


def test_a_plug_in_is_listed_explained_and_played():
    install()
    done = cardcli("list")
    assert (listed_games(done), done.stderr) == (["koltsina", "schtoss", "highcard"], "")
    assert "low_wins=false" in done.stdout
    assert "The lower card" in cardcli("rules", "HighCard", "--rule", "low_wins=yes").stdout
    assert "did you mean `highcard`" in cardcli("rules", "hicard", code=2).stderr
    shown = cardcli("play", "highcard", "--seed", 1, stdin="quit\n").stderr
    hand = shown.partition("Your hand: ")[2].split()[:3]
    typed = "\n".join(["nonsense", "moves", *hand, ""])
    played = cardcli("play", "highcard", "--seed", 1, stdin=typed).stderr
    assert f"#1 {hand[0]}" in played
    assert "Tricks: " in played


def test_its_starter_runs_and_its_record_opens_until_it_is_uninstalled():
    about = install()
    cardcli("new", "highcard", "bots")
    words = "bots/match.yaml", "--games", 6, "--jobs", 2, "--strict", "--record", "r.jsonl"
    standings = rows("match", *words, "--show", "standings")
    assert sorted(row["player"] for row in standings) == ["bot", "random"]
    assert rows("report", "r.jsonl", "--show", "standings") == standings
    assert "6 games verified" in cardcli("replay", "r.jsonl", "--verify").stdout
    assert "bot played" in cardcli("replay", "r.jsonl", "--game", 1).stdout
    shutil.rmtree(about)
    for command in "report", "replay":
        assert cardcli(command, "r.jsonl", code=2).stderr == (
            "Error: r.jsonl:1: unknown game `highcard`; it is not installed here, so install the "
            "package that adds it\n"
        )


def test_resume_and_reuse_notice_a_change_in_the_games_code():
    install()
    write("highcard/inner/words.py", "ONE = 1\n")
    match = "match", match_file(["lowest", "random"], game="highcard")
    cardcli(*match, "--games", 2, "--record", "r.jsonl")
    Path("highcard/inner/words.py").write_bytes(b"ONE = 1\r\n")
    cardcli(*match, "--games", 4, "--record", "r.jsonl", "--resume")
    assert "Reused 4 games" in cardcli(*match, "--reuse", "r.jsonl").stderr
    write("highcard/inner/words.py", "ONE = 2\n")
    refused = cardcli(*match, "--games", 6, "--record", "r.jsonl", "--resume", code=2)
    assert "the game's code has changed" in refused.stderr
    assert "so no game can be reused" in cardcli(*match, "--reuse", "r.jsonl").stderr
    assert "4 games verified" in cardcli("replay", "r.jsonl", "--verify").stdout


def test_a_grades_note_names_the_games_robot_and_nothing_else_of_the_game():
    install(CODE + "def least(view, rng): pass\nGAME.robots['timid'] = least\nhint = 1\n")
    write("a.py", "from highcard import least as choose\n")
    write("highcard_b.py", "import highcard as h\nchoose = h.GAME.robots['lowest']\n")
    write("c.py", "from highcard import View, hint\n" + HIGHEST)
    match = match_file(["a.py", "highcard_b.py", "c.py"], game="highcard", sandbox=False, **MARKS)
    assert {row["player"]: row["note"] for row in rows("match", match, "--show", "grades")} == {
        "a": "uses the built-in `timid` (a.py:1)",
        "highcard_b": "uses the built-in `lowest` (highcard_b.py:2)",
        "c": None,
    }


def test_a_starter_plays_whole_deals():
    install(changed("        return 2\n", "        return 3\n"))
    cardcli("new", "highcard", "bots")
    assert "games: 102 " in Path("bots/match.yaml").read_text()


@pytest.mark.slow
def test_own_games_of_an_uninstalled_game_are_not_called_damaged():
    about = install()
    with in_terminal("play", "highcard", "--games", 2, env={"NO_COLOR": "1"}) as screen:
        screen.expect_exact("Try `help`.")
        screen.sendline("hint")  # There is none, so the game still counts.
        for _ in range(4):
            screen.expect(r"Your hand: (\S+) ?.*?\n")
            screen.sendline(screen.match[1])
        screen.expect("Your hand")
        screen.sendline("quit")
        screen.expect("--continue")
    assert "Not counted" not in cardcli("stats").stderr
    about.rename("away")
    said = cardcli("stats").stderr + cardcli("play", "--continue", code=2).stderr
    assert "leave out 1 game from a package that is missing" in said
    assert "it is not installed here" in said
    assert "delete" not in said
    Path("away").rename(about)
    assert len(rows("stats", "--show", "games")) == 1


@on_linux
@pytest.mark.slow
def test_the_sandbox_reads_its_package_and_nothing_beside_it():
    """Like an editable install, this lies outside Python's folders, among private files."""
    late = "        from highcard import late\n        fields = json.loads(text)\n"
    install(changed("        fields = json.loads(text)\n", late), folder="project")
    write("project/highcard/late.py", "")
    secret = write("project/secret.txt", "").absolute()
    write("project/good.py", "import highcard\n" + HIGHEST)
    write("bots/nosy.py", f"def choose(view, rng):\n    open({str(secret)!r})\n")
    env = {"PYTHONPATH": str(Path("project").absolute())}
    match = match_file(["project/good.py", "bots/nosy.py"], game="highcard", **MARKS)
    done = cardcli("match", match, "--jobs", 2, "--record", "r.jsonl", env=env)
    assert "PermissionError" in done.stderr
    header, *games = record_lines("r.jsonl")
    assert header["sandbox"]
    assert {any(game["faults"]) for game in games if "good" in game["players"]} == {False}
    refused = cardcli("match", match, "--record", "project/highcard/r.jsonl", env=env, code=2)
    assert "every bot could read the record" in refused.stderr
    write("project/highcard/inside.py", HIGHEST)
    match = match_file(["project/highcard/inside.py"], game="highcard", **MARKS)
    assert "every bot could read inside" in cardcli("match", match, env=env, code=2).stderr


@on_linux
@pytest.mark.slow
def test_the_sandbox_reads_nothing_beside_a_game_of_one_file():
    install_as("small")
    secret = write("secret.txt", "").absolute()
    write("nosy.py", f"def choose(view, rng):\n    open({str(secret)!r})\n")
    match = match_file(["nosy.py"], game="small", **MARKS)
    assert "PermissionError" in cardcli("match", match).stderr


@on_linux
@pytest.mark.slow
def test_a_game_that_cannot_load_in_the_sandbox_is_no_bots_fault():
    install("import os\nos.environ['CARDCLI_HOME']\n" + CODE)
    write("bot.py", HIGHEST)
    match = match_file(["bot.py"], game="highcard", **MARKS)
    said = cardcli("match", match, "--skip-broken", code=2).stderr
    assert "the game `highcard` cannot be loaded in the sandbox (KeyError: 'CARDCLI_HOME')" in said


BROKEN = {
    "__init__.py:1: ModuleNotFoundError: No module named 'absent'": "import absent\n",
    "SyntaxError: invalid syntax (__init__.py, line 1)": "def (\n",
    "__init__.py:2: SystemExit: 3": "import sys\nsys.exit(3)\n",
    "EOFError": "input()\n",
    "it prints `hello` as it loads": CODE + "print('hello')\n",
    "has no attribute 'GAME'": "",
    "`highcard:GAME` is not a subclass": CODE + "GAME = HighCard()\n",
    "its class lacks `how_to_play`": changed("def how_to_play", "def other"),
    "its class needs `top_score`": changed("top_score = 3", ""),
    "`top_score` is less than 1": changed("top_score = 3", "top_score = 0"),
    "has the `name` `koltsina`": changed('name = "highcard"', 'name = "koltsina"'),
    "are no dataclass": changed("@dataclass(frozen=True)", ""),
    "`low_wins` is no house rule": changed("rule(False, ", "(False) # "),
    "a default is not allowed": changed("rule(False", "rule(3"),
    "its `robots` lack `random`": changed("Game.robots | ", ""),
    "`seats_for(1)` gives no table": changed("players > 2", "players != 2"),
    "pickle": CODE + "del HighCard\n",
}


@pytest.mark.parametrize("cause", BROKEN)
def test_a_broken_plug_in_gets_one_message_and_stops_no_other_game(cause):
    install(BROKEN[cause])
    install_as("other")
    done = cardcli("list", stdin="a line that is not for the plug-in\n")
    assert listed_games(done) == ["koltsina", "schtoss", "other"]
    (warning,) = done.stderr.splitlines()
    assert warning.startswith("Warning: the game `highcard` from the package `cardcli-highcard`")
    assert cause in warning
    refused = cardcli("play", "highcard", code=2)
    assert (refused.stdout, refused.stderr[:70]) == ("", f"Error{warning[7:]}"[:70])


def test_a_name_must_be_plain_and_have_one_owner():
    install()
    declare("highcard = highcard:GAME\nBig Two = highcard:GAME", package="rival")
    twice = cardcli("rules", "highcard", code=2).stderr
    assert "packages `cardcli-highcard` and `rival`" in twice
    assert "uninstall all but one" in twice
    assert "a name has only a-z" in cardcli("rules", "big two", code=2).stderr


@pytest.mark.parametrize(("name", "ours"), [("koltsina", "koltsina"), ("stoss", "schtoss")])
def test_a_plug_in_cannot_replace_one_of_ours(name, ours):
    before = cardcli("rules", name).stdout
    install_as(name)
    assert cardcli("rules", name).stdout == before
    done = cardcli("list")
    assert listed_games(done) == ["koltsina", "schtoss"]
    assert f"`cardcli-{name}` cannot be used: that name means cardcli's {ours}" in done.stderr


@pytest.mark.parametrize(
    ("target", "cause"),
    [("highcard", "write it as `mypackage:GAME`"), ("gone.game:GAME", "No module named 'gone'")],
)
def test_an_entry_point_must_name_a_class_that_is_there(target, cause):
    declare(f"highcard = {target}")
    assert cause in cardcli("rules", "highcard", code=2).stderr


def test_damaged_metadata_stops_none_of_our_games():
    declare("no equals sign")
    done = cardcli("list")
    assert listed_games(done) == ["koltsina", "schtoss"]
    assert "damaged entry_points.txt" in done.stderr


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("review r.jsonl", "has no review; try `cardcli replay`"),
        ("ask highcard", "try `cardcli play highcard`"),
        ("odds highcard", "no exact odds"),
        ("new highcard course --course", "drop --course"),
        ("serve --tables tables.yaml --port 0", "tables.yaml:1: a lobby has only cardcli's own"),
        ("play highcard --tutor", "drop --tutor"),
        ("play highcard --level easy", "drop --level"),
    ],
)
def test_what_is_only_for_our_games_is_refused(command, advice):
    install()
    cardcli("play", "highcard", "--humans", 0, "--record", "r.jsonl")
    write("tables.yaml", "tables: [{game: highcard}]")
    (line,) = cardcli(*command.split(), code=2).stderr.splitlines()
    assert advice in line


def test_the_usual_lobby_leaves_it_out():
    install()
    with started("serve", "--port", 0) as server:
        assert server.stderr.readline().startswith("listening on")
        server.terminate()


@pytest.mark.slow
def test_a_clusters_worker_must_have_the_same_game():
    install()
    script = """
import pathlib, pickle
from cardcli import games
from cardcli.match import cluster_task as task
digest = task.game_digest(games.find("highcard")())
code = pathlib.Path("highcard/__init__.py")
code.write_text(code.read_text() + "# changed")
for name in "highcard", "absent":
    request = task.Request("run", task.code_digest(), name, digest, ".", b"")
    print(task.serve(pickle.dumps(("check", request, ()))))
"""
    changed_there, absent = subprocess.check_output([sys.executable, "-c", script]).splitlines()
    assert b"`highcard` has different code" in changed_there
    assert b"it is not installed" in absent


def test_completion_offers_it_without_running_it():
    install("raise RuntimeError")
    env = {"_CARDCLI_COMPLETE": "bash_complete", "COMP_WORDS": "cardcli play h", "COMP_CWORD": "2"}
    done = cardcli(env=env)
    assert (done.stdout, done.stderr) == ("plain,highcard\n", "")


@pytest.mark.slow
def test_the_menu_offers_it_even_under_the_name_of_another_choice():
    install("raise RuntimeError")
    install_as("four")
    with in_terminal() as screen:
        screen.expect("the game `highcard`")
        screen.expect("3 play four")
        screen.expect("4 four")
        screen.expect("What would you like")
        screen.sendline("3")
        screen.expect("Your hand")
