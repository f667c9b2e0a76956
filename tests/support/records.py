"""These make records, and change them as damage or an editor would."""

import json
from pathlib import Path

from cardcli import run_match
from tests.support import SAMPLES, match_file, record_lines, write

UNEVEN = ["random", "greedy"]
LEAST_EFFORT = "--effort", 1
FORFEITS = SAMPLES / "koltsina-v1.jsonl"


def keep_as_own(player, opponent, games, game="koltsina", **keys):
    """As if a person had played as `player` does. Returns the games, the oldest first."""
    players = [{"name": "You", "strategy": player}, *([opponent] if opponent else [])]
    match = {"game": game, "players": players, "games": games, "seed": opponent or 1}
    list(run_match(match | {"duplicate": False} | keys, jobs=1, record="all.jsonl"))
    header, *lines = record_lines("all.jsonl")
    Path("all.jsonl").unlink()
    next(each for each in header["players"] if each["name"] == "You")["fingerprint"] = "human"
    for line in lines:
        number = len(list(Path("home/games").glob("*")))
        write(
            f"home/games/2026-01-02T{number:04}.jsonl",
            f"{json.dumps(header)}\n{json.dumps(line | {'game': 1})}\n",
        )
    return lines


def record(players=UNEVEN, games=4, **keys):
    """Play a match of Koltsina, and return the name of its record."""
    match = {"game": "koltsina", "players": players, "seed": 1, "games": games}
    list(run_match(match | keys, jobs=1, record="r.jsonl"))
    return "r.jsonl"


def save(path, lines):
    return write(path, "".join(json.dumps(line) + "\n" for line in lines))


def recorded_text(players=("greedy", "random", "easy"), **keys):
    """The lines of a new record, whose match file is match.yaml."""
    list(run_match(match_file(players, **keys), record="r.jsonl", jobs=1))
    return Path("r.jsonl").read_text().splitlines(keepends=True)


def changed_record(lines):
    return write("changed.jsonl", "".join(lines))
