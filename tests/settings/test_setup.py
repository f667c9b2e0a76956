import pytest

from cardcli.lobby.config import read_tables
from cardcli.system import terminal
from tests.support import cardcli, match_file, write

WARNING = "Warning: `limit` stops no stake"
PLAY = "play", "schtoss", "--humans", 0


@pytest.mark.parametrize(
    ("keys", "words", "warnings"),
    [
        ({"rules": {"limit": 100}}, [], 1),
        ({"croupier": {"name": "Ivan", "strategy": "house"}}, ["--rule", "Limit=50"], 1),
        ({"rules": {"limit": 50}, "croupier": "strict"}, [], 0),
        ({"rules": {"limit": 50}, "croupier": "house.py"}, ["--in-process"], 0),
        ({"rules": {"purse": 50}}, [], 0),
    ],
)
def test_a_match_warns_of_a_limit_that_the_house_ignores(keys, words, warnings):
    write("house.py", "def choose(view, rng):\n    return 'refuse'\n")
    said = cardcli("match", match_file(["flat"], game="schtoss", **keys), *words).stderr
    assert said.count(WARNING) == said.count("set `croupier: strict`") == warnings


def test_play_warns_of_it():
    said = cardcli(*PLAY, "--rule", "limit=50", "--games", 2).stderr
    assert said.count(WARNING) == said.count("use `--croupier strict`") == 1
    assert WARNING not in cardcli(*PLAY, "--rule", "limit=50", "--croupier", "strict").stderr


def test_a_server_warns_once_for_all_its_tables(capsys):
    terminal.warn_once.cache_clear()
    write("tables.yaml", "- {game: schtoss, rules: {limit: 50}}\n" * 2)
    read_tables("tables.yaml", {}, None)
    assert capsys.readouterr().err.count(WARNING) == 1
