"""These make records, and change them as damage or an editor would."""

import json
from pathlib import Path

from cardcli import run_match
from cardcli.coach.history import History
from tests.support import SAMPLES, cardcli, match_file, record_lines, write

UNEVEN = ["random", "greedy"]
LEAST_EFFORT = "--effort", 1
FORFEITS = SAMPLES / "koltsina-v1.jsonl"


def _play(match, path):
    if any(map(callable, match["players"])):
        list(run_match(match, record=path))
    else:  # the warm command is quicker
        cardcli("match", "-", "--record", path, "--jobs", 1, stdin=json.dumps(match))


def keep_as_own(player, opponent, games, game="koltsina", **keys):
    """As if a person had played as `player` does. Returns the games, the oldest first."""
    players = [{"name": "You", "strategy": player}, *([opponent] if opponent else [])]
    match = {"game": game, "players": players, "games": games, "seed": opponent or 1}
    _play(match | {"duplicate": False} | keys, "all.jsonl")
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
    _play(match | keys, "r.jsonl")
    return "r.jsonl"


def save(path, lines):
    return write(path, "".join(json.dumps(line) + "\n" for line in lines))


def recorded_text(players=("greedy", "random", "easy"), **keys):
    """The lines of a new record, whose match file is match.yaml."""
    cardcli("match", match_file(players, **keys), "--record", "r.jsonl", "--jobs", 1)
    return Path("r.jsonl").read_text().splitlines(keepends=True)


def changed_record(lines):
    return write("changed.jsonl", "".join(lines))


def skip_the_reviews():
    """Mark a person's games as reviewed, for a test that does not look at their reviews."""
    History()  # which writes their summaries
    path = Path("home/summaries.jsonl")
    path.write_text(path.read_text().replace('"chance_lost": null', '"chance_lost": 0.0'))
