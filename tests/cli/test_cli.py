import re

import click
import pytest

import cardcli as package
from cardcli.cli import COMMANDS, cli
from cardcli.engine.table_setup import BOT_TIME
from cardcli.games.koltsina.game import Koltsina
from cardcli.games.schtoss.game import Schtoss
from cardcli.lobby.config import MOVE_TIME
from cardcli.match.schedule import Match
from cardcli.settings.keys import Settings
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


def help_of(*words):
    return " ".join(cardcli(*words, "--help").stdout.split())


def test_play_and_match_are_the_first_commands():
    assert re.findall(r"(?m)^  (\w+)  ", cardcli("--help").stdout)[:2] == ["play", "match"]


@pytest.mark.parametrize(
    ("name", "first"), [("play", "--level"), ("match", "--games"), ("report", "--show")]
)
def test_each_option_stands_once_under_a_heading(name, first):
    text = cardcli(name, "--help").stdout
    assert f"Common options:\n  {first} " in text
    params = cli.get_command(click.Context(cli), name).params
    options = [each.opts[0] for each in params if isinstance(each, click.Option) and each.help]
    assert sorted(re.findall(r"(?m)^  (-[-\w]+)", text)) == sorted([*options, "-h"])


def test_the_defaults_in_help_are_those_of_the_code():
    usual = Settings()
    defaults = {
        "match --games": f"{Match.games}, or all of a deck",
        "match --move-time": f"{BOT_TIME:g}s for bots, none for people",
        "serve --move-time": f"{MOVE_TIME:g}s for people, {BOT_TIME:g}s for bots",
        "serve --robot": Koltsina.opponent,
        "play --croupier": Schtoss.house,
        "check --players": "every size; with FILE, its size",
        "compare --tolerance": usual.tolerance,
        "compare --alpha": usual.alpha,
        "compare --max-games": f"{usual.max_games:,}",
    }
    for words, default in defaults.items():
        name, option = words.split()
        said = re.search(rf"{option} [A-Z]+ .*?\(default: (.*?)\)", help_of(name))
        assert said[1] == str(default), words


def test_no_help_gives_a_range_as_a_formula():
    for name in COMMANDS:
        context = click.Context(cli)
        assert not re.search("[<>]=", cli.get_command(context, name).get_help(context))


@pytest.mark.parametrize(
    ("option", "number", "fix"), [("--to", 0, "1 or more"), ("--humans", 100, "99 or less")]
)
def test_a_number_out_of_range_is_refused_in_words(option, number, fix):
    said = cardcli("play", "koltsina", option, number, code=2).stderr
    assert f"'{option}': give {fix}, not {number}." in said
