"""These write small matches, run them and read what they print."""

from pathlib import Path

import cardcli as api
from cardcli.errors import Problems
from cardcli.match.from_file import broken_entries, from_file
from tests.support import cardcli, match_file, rows, write

MATCH = {"game": "koltsina", "games": 2, "seed": 1, "players": ["greedy", "random"]}
HEAD = "game: koltsina\nplayers: [greedy, random]\n"
SLIPS_RARELY = "import utils\ndef choose(view, rng):\n    return None if rng.random() < utils.SLIP else rng.choice(view.moves)\n"


def against_greedy(players, **options):
    return list(api.run_match(MATCH | {"players": [*players, "greedy"]}, jobs=1, **options))


def read_match(text):
    Path("m.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    match, _ = from_file("m.yaml", {})
    Problems(broken_entries(match)).check()
    match.check_size()
    return match


def small_league(games):
    write("bot.py", SLIPS_RARELY)
    write("utils.py", "SLIP = 0.001\n")
    return match_file(["bot.py", "greedy", "random"], games=games)


def faults_of(name, games):
    return [row["fault"] for row in games if row["player"] == name]


def player_names(*words):
    return sorted({row["player"] for row in rows("match", "match.yaml", *words)})


def match_output(*words):
    return cardcli("match", "match.yaml", *words).stdout


def faults_in_match(*words):
    return [row["fault"] for row in rows("match", *words) if row["fault"]]
