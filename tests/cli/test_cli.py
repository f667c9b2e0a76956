import re

import pytest

import cardcli as package
from tests.support import SAMPLES, cardcli, match_file, write


def test_version_and_a_help_that_loads_little():
    assert cardcli("--version").stdout == f"cardcli {package.__version__}\n"
    loaded = cardcli("--help", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "click" in loaded
    assert not re.search("yaml|tabulate|cardcli.games", loaded)


def test_a_match_does_not_import_the_coach():
    words = "match", match_file(["expert", "greedy"], games=2)
    loaded = cardcli(*words, env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr
    assert "cardcli.games.koltsina.expert" in loaded
    assert not re.search(r"cardcli\.coach|koltsina\.judging", loaded)


def test_an_unknown_command_gets_a_suggestion():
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


@pytest.mark.parametrize(
    ("package", "words", "extra"),
    [
        ("matplotlib", ["report", SAMPLES / "koltsina-v1.jsonl", "--plot", "p.png"], "plot"),
        ("distributed", ["match", SAMPLES / "koltsina-v1.yaml", "--cluster", "local"], "cluster"),
    ],
)
def test_a_missing_extra_gets_one_line(package, words, extra):
    write(f"hide/{package}.py", "raise ImportError")
    (line,) = cardcli(*words, env={"PYTHONPATH": "hide"}, code=2).stderr.splitlines()
    assert f'pip install ".[{extra}]"' in line
    assert "pipx" in line and "uv tool" in line
