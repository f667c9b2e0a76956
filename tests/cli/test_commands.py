"""The command as a whole, and that the manual tells the truth about it."""

import doctest
import re
import shlex
import shutil
import subprocess
import sys
from functools import partial

import click
import pytest

import cardcli as package
from cardcli.cli import COMMANDS, cli
from tests.support import ENV, ROOT, cardcli

README = (ROOT / "README.md").read_text(encoding="utf-8")
MANUAL = "\n".join(
    page.read_text(encoding="utf-8") for page in sorted((ROOT / "docs").glob("*.md"))
)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_an_example_and_is_documented_with_its_options(name):
    command = cli.get_command(click.Context(cli), name)
    assert f"cardcli {name} " in command.help or f"cardcli {name}\n" in command.help
    assert f"cardcli {name}" in MANUAL
    assert not re.search("matches/|strategies/", command.help + cli.help)  # pip installs neither
    for option in command.params:
        if isinstance(option, click.Option) and not option.hidden:
            assert option.help
            assert re.search(f"{option.opts[0]}(?![-a-z])", MANUAL), option.opts


def test_version_and_a_help_that_loads_little():
    assert cardcli("--version").stdout == f"cardcli {package.__version__}\n"
    loaded = cardcli("--help", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "click" in loaded
    assert not re.search("yaml|tabulate|cardcli.games", loaded)


def test_list_and_rules():
    listing = cardcli("list").stdout
    assert all(word in listing for word in ("expert", "strict", "must_capture=false", "plie=full"))
    assert "most clubs" in cardcli("rules", "koltsina", "--rule", "scoring_suit=clubs").stdout
    assert "did you mean `play`" in cardcli("paly", code=2).stderr


@pytest.mark.parametrize(
    ("words", "offered"),
    [
        ("play k", ["koltsina"]),
        ("compare koltsina gr", ["greedy"]),
        ("play schtoss --croupier h", ["house", "human"]),
    ],
)
def test_completion_knows_games_and_players(words, offered):
    asking = {"COMP_WORDS": f"cardcli {words}", "COMP_CWORD": str(len(words.split()))}
    done = cardcli(env={"_CARDCLI_COMPLETE": "bash_complete", **asking})
    assert [line.split(",")[1] for line in done.stdout.splitlines()] == offered


def test_the_readmes_commands_print_what_it_shows():
    for folder in "matches", "strategies", "seeds":
        shutil.copytree(ROOT / folder, folder)
    examples = re.findall(r"^\$ (cardcli .*)\n((?:(?!\$ |```).*\n)*)", README, re.MULTILINE)
    assert len(examples) >= 4
    for command, shown in examples:
        typed = "".join(f"{move}\n" for move in re.findall(r"Your move.*\]: (.+)", shown))
        line = f"{shlex.quote(sys.executable)} -m {command}"
        done = subprocess.run(
            line, shell=True, input=typed + "quit\n", capture_output=True, text=True, env=ENV
        )
        assert done.returncode == 0, done.stderr
        printed = " ".join((done.stdout + done.stderr).split())
        for expected in shown.splitlines():
            assert expected == "..." or " ".join(expected.split()) in printed, command


def test_the_readmes_python_runs(monkeypatch):
    monkeypatch.chdir(ROOT)
    examples = doctest.DocTestParser().get_doctest(README.replace("```", ""), {}, "docs", None, 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert (failed, tried > 0) == (0, True)


def test_a_third_game_needs_only_its_folder(tmp_path):
    shutil.copytree(ROOT / "cardcli", "cardcli", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(ROOT / "tests/samples/highcard", "cardcli/games/highcard")
    (tmp_path / "bot.py").write_text("def choose(view, rng):\n    return max(view.moves)\n")
    (tmp_path / "m.yaml").write_text("game: highcard\nplayers: [bot.py, random]\n")
    run = partial(cardcli, fresh=True)  # so that it imports the copy
    assert "Your move" in run("play", "highcard", "--robot", "bot.py", stdin="moves\nquit\n").stderr
    assert "forfeit" not in run("match", "m.yaml", "--isolate", "--record", "r.jsonl").stderr
    assert "12 games verified" in run("replay", "r.jsonl", "--verify").stdout
    assert "bot played" in run("replay", "r.jsonl", "--game", 1).stdout
