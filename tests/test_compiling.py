"""The core gives the same compiled or not, and a stale build is never used."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import cardcli as package
from tests.support import ENV, SAMPLES, cardcli, match_file

RELEASED = SAMPLES / "released" / "29a770f"
SHOW_KINDS = """
import cardcli, cardcli.compiling, importlib
modules = map(importlib.import_module, cardcli.compiling.sources())
print(cardcli.compiled(), sum(not module.__file__.endswith(".py") for module in modules))
"""
needs_a_build = pytest.mark.skipif(not package.compiled(), reason="the core is not compiled")


@pytest.fixture
def copy():
    """A copy of the package, with its build, that `python` in this folder finds first."""
    return Path(shutil.copytree(Path(package.__file__).parent, "cardcli"))


@pytest.fixture
def plain(copy):
    for stamp in copy.glob("built.*"):
        stamp.unlink()


def python(*words):
    env = ENV | {"PYTHONPATH": str(Path.cwd())}
    return subprocess.run(
        [sys.executable, *map(str, words)], env=env, capture_output=True, text=True, check=True
    )


def test_expert_and_playouts_play_as_released():
    assert python(RELEASED / "given" / "core.py").stdout == (RELEASED / "core.txt").read_text()


@needs_a_build
def test_the_plain_core_plays_as_released_too(plain):
    assert python(RELEASED / "given" / "core.py").stdout == (RELEASED / "core.txt").read_text()


@needs_a_build
@pytest.mark.parametrize("keys", [{}, {"seats": 4}, {"rules": {"teams": True}}])
def test_a_review_is_the_same_compiled_or_not(keys, request):
    cardcli("match", match_file(["greedy", "random"], **keys), "--record", "r.jsonl")
    words = "review", "r.jsonl", "--game", 1, "--effort", 2, "--format", "csv"
    compiled = cardcli(*words).stdout
    request.getfixturevalue("plain")
    assert python("-m", "cardcli", *words).stdout == compiled


@needs_a_build
def test_a_whole_build_is_used_and_nothing_is_said(copy):
    assert python("-c", SHOW_KINDS).stdout == "True 9\n"
    assert python("-m", "cardcli", "--version").stderr == ""


@pytest.mark.parametrize("edited", ["core/board.py", "core/card_sets.pxd", "judging/outlook.py"])
def test_after_an_edit_no_module_of_the_old_build_is_used(copy, edited):
    with open(copy / "games" / "koltsina" / edited, "a") as file:
        file.write("# An edit.\n")
    assert python("-c", SHOW_KINDS).stdout == "False 0\n"


def test_the_version_says_when_the_core_is_not_compiled(plain):
    done = python("-m", "cardcli", "--version")
    assert done.stdout == f"cardcli {package.__version__}\n"
    assert "core is not compiled" in done.stderr
