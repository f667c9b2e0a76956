"""The manual's examples are run as they are written, from its `console` blocks."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pexpect
import pytest

from cardcli.cli import COMMANDS, cli
from tests.support import (
    ENV,
    PATIENCE,
    ROOT,
    cardcli,
    in_terminal,
    on_linux,
    plug_ins,
    record_lines,
    rows,
    slow,
    write,
)
from tests.support.course import text_of
from tests.support.records import keep_as_own

README = (ROOT / "README.md").read_text(encoding="utf-8")
PAGES = {page.stem: page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md")}
MANUAL = "\n".join(PAGES.values())
COURSE = ["leagues", "hand-ins", "marks", "gradebook", "feedback"]  # Each goes on from the first.
# These pages are run by other tests. The one for Python is in test_api.py.
OWN_TESTS = [*COURSE, "lobby", "python", "glossary"]
NEEDS_LINUX = ["sandbox"]


def examples(page):
    """Return each command of a page, with the lines that are shown below it."""
    return re.findall(r"^\$ (.*)\n((?:(?!\$ |```).*\n)*)", page, re.MULTILINE)


def copy_the_examples():
    for folder in "matches", "strategies", "seeds", "benchmarks":
        shutil.copytree(ROOT / folder, folder)


def run_example(command, shown):
    typed = "".join(f"{move}\n" for move in re.findall(r"Your move.*\]: (.+)", shown))
    path = os.pathsep.join([str(Path(sys.executable).parent), ENV["PATH"]])
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        input=typed + "quit\n",
        capture_output=True,
        text=True,
        env=ENV | {"PATH": path, "PYTHONPATH": os.path.abspath("installed")},
        timeout=PATIENCE,
    )
    assert done.returncode == 0, f"{command}\n{done.stderr}"
    printed = " ".join((done.stdout + done.stderr).split())
    for expected in shown.splitlines():
        assert expected == "..." or " ".join(expected.split()) in printed, command


def run_page(page):
    for text, name in re.findall(r"```\w+\n(# (\S+\.\w+)\n.*?)```", page, re.DOTALL):
        write(name, text)
    assert examples(page)
    for command, shown in examples(page):
        run_example(command, shown)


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


@pytest.mark.parametrize("name", sorted(set(PAGES) - {"python", "glossary"}))
def test_a_page_starts_with_commands(name):
    assert examples(PAGES[name].split("\n## ")[0])


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_every_link_leads_somewhere_and_the_readme_has_every_page():
    for page in ROOT / "README.md", *(ROOT / "docs").glob("*.md"):
        text = page.read_text(encoding="utf-8")
        for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text):
            target = page.parent / (file or page.name)
            assert target.exists(), f"{page.name}: {file}"
            assert not anchor or anchor in anchors(target), f"{page.name}: {file}#{anchor}"
    assert [name for name in PAGES if f"(docs/{name}.md)" not in README] == []


def test_the_readmes_commands_print_what_it_shows():
    copy_the_examples()
    run_page(README)


@pytest.mark.parametrize("name", [slow(name) for name in sorted(PAGES) if name not in OWN_TESTS])
def test_a_pages_commands_print_what_it_shows(name):
    if name in NEEDS_LINUX and sys.platform != "linux":
        pytest.skip("the sandbox needs Linux")
    copy_the_examples()
    if name == "review":
        keep_as_own("random", "greedy", 1)
    if name == "games":
        plug_ins.install(folder="installed")
    run_page(PAGES[name])


@pytest.mark.slow
def test_the_lobbys_commands_seat_two_friends():
    serve, join = (shlex.split(command)[1:] for command, _ in examples(PAGES["lobby"]))
    with in_terminal(*serve, "--port", 0) as host:
        host.expect(r"cardcli join (127\.0\.0\.1:\d+)")
        with in_terminal(*join, host.match[1]) as friend:
            host.expect("Ben has arrived")
            friend.expect("waiting for friends: Ada")
            friend.sendline("quit")
            friend.expect(pexpect.EOF)


@pytest.mark.slow
@on_linux
def test_the_commands_of_a_course():
    new, *others = (example for name in COURSE for example in examples(PAGES[name]))
    run_example(*new)
    settings = re.search(r"```yaml\n(.*?)```", PAGES["marks"], re.DOTALL)[1]
    for line in settings.splitlines():
        assert line in Path("course/grades.yaml").read_text()
    for file in Path("course/grades.yaml"), Path("course/kit/practice.yaml"):
        file.write_text(file.read_text().replace("games: 2400", "games: 4"))
    for example in others:
        run_example(*example)
    assert re.search(r",\d+\.\d\d\b", Path("upload.csv").read_text())


def test_the_readmes_python_runs(monkeypatch):
    monkeypatch.chdir(ROOT)
    examples = doctest.DocTestParser().get_doctest(README.replace("```", ""), {}, "docs", None, 0)
    failed, tried = doctest.DocTestRunner().run(examples)
    assert (failed, tried > 0) == (0, True)


@pytest.mark.slow
@on_linux
def test_a_course_from_the_kit_to_the_gradebook():
    cardcli("new", "koltsina", "course", "--course")
    cardcli("match", "course/kit/practice.yaml", "--dry-run", "--games", 2)
    shutil.copytree("course/kit/bot", "hand-ins/Ann Lee_41_assignsubmission_file/bot")
    write("hand-ins/Bo_42_assignsubmission_file/hw.zip", "damaged")
    shutil.make_archive("export", "zip", "hand-ins")
    write("worksheet.csv", "Identifier,Grade\nParticipant 41,\nParticipant 42,\n")
    assert "3 players" in cardcli("match", "course/grades.yaml", "--dry-run", "--games", 2).stderr
    cardcli("unpack", "export.zip", "course/class")
    match = "match", "course/grades.yaml", "--skip-broken", "--record", "marks.jsonl"
    ann, bo = rows(*match, "--games", 2, "--show", "grades")
    assert (ann["id"], bo["grade"]) == ("41", None)
    assert bo["note"].startswith("it could not be unpacked: hw.zip is damaged")
    header = record_lines("marks.jsonl")[0]
    assert (header["version"], header["sandbox"], header["rng"]) == (3, True, "deal")
    sheet = "--gradebook", "worksheet.csv", "--column", "Grade"
    upload = cardcli("report", "marks.jsonl", "--feedback", "feedback/", *sheet).stdout
    assert upload == f"Identifier,Grade\nParticipant 41,{ann['grade']:.2f}\nParticipant 42,\n"
    assert "hw.zip is damaged" in text_of("feedback/Bo_42.html")
    assert "2 games verified" in cardcli("replay", "marks.jsonl", "--verify").stdout
