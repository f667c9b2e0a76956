import doctest
import re
import shlex
import shutil
import subprocess
import sys

import click
import pytest

from cardcli.cli import COMMANDS, cli
from tests.support import ENV, ROOT, cardcli, on_linux, record_lines, rows, write
from tests.support.course import text_of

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


@pytest.mark.slow
@on_linux
def test_the_manuals_commands():
    page = (ROOT / "docs/leagues.md").read_text(encoding="utf-8")
    new, unpack, match, report, *appeal = (
        shlex.split(line.removesuffix("> upload.csv"), comments=True)
        for line in re.findall(r"(?m)^cardcli (.*)", page)
    )
    cardcli(*new)
    cardcli("match", "course/kit/practice.yaml", "--dry-run", "--games", 2)
    shutil.copytree("course/kit/bot", "hand-ins/Ann Lee_41_assignsubmission_file/bot")
    write("hand-ins/Bo_42_assignsubmission_file/hw.zip", "damaged")
    shutil.make_archive("export", "zip", "hand-ins")
    write("worksheet.csv", "Identifier,Grade\nParticipant 41,\nParticipant 42,\n")
    assert "3 players" in cardcli("match", "course/grades.yaml", "--dry-run", "--games", 2).stderr
    cardcli(*unpack)
    ann, bo = rows(*match, "--games", 2, "--show", "grades")
    assert (ann["id"], bo["grade"]) == ("41", None)
    assert bo["note"].startswith("it could not be unpacked: hw.zip is damaged")
    header = record_lines("marks.jsonl")[0]
    assert (header["version"], header["sandbox"], header["rng"]) == (3, True, "deal")
    upload = cardcli(*report).stdout
    assert upload == f"Identifier,Grade\nParticipant 41,{ann['grade']:.2f}\nParticipant 42,\n"
    assert "hw.zip is damaged" in text_of("feedback/Bo_42.html")
    assert "2 games verified" in [cardcli(*words).stdout for words in appeal][-1]
