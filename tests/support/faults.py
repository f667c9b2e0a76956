"""A bot misbehaves in a real process, against an innocent opponent.

Each bad bot sins in seat 0 only, so its next game shows that it started afresh. Its opponent
remembers the game in globals, and fails if they were disturbed.
"""

from pathlib import Path
from textwrap import indent

from tests.support import PATIENCE, cardcli, match_file, record_lines, write

INNOCENT = """
made = 0
def choose(view, rng):
    global made
    made = 1 if len(view.history) < 2 else made + 1
    assert made == len(view.history) // 2 + 1, "my globals were lost"
    return rng.choice(view.moves)
"""
SINNING = "view.seat == 0 and len(view.history) == 6"


def bad_strategy(sin):
    head = "import ctypes, itertools, os, sys, threading, time\ndef choose(view, rng):\n"
    write("bad.py", f"{head}    if {SINNING}:\n{indent(sin, ' ' * 8)}\n    return view.moves[-1]\n")
    return "bad.py"


def against_innocent(bad, *words, **keys):
    write("innocent.py", INNOCENT)
    match_file([bad, "innocent.py"], **{"move_time": PATIENCE, "games": 2} | keys)
    done = cardcli("match", "match.yaml", "--record", "r.jsonl", "--jobs", 1, *words)
    done.games = record_lines("r.jsonl")[1:]
    return done


def assert_one_forfeit(done, kind):
    assert [game["faults"] for game in done.games] == [[kind, None], [None, None]]
    assert (done.games[0]["scores"][0], len(done.games[0]["moves"])) == (0, 48)
    assert f"bad forfeits game 1 ({kind})" in done.stderr
    assert len(done.stdout.splitlines()) == 3


def pids():
    return [int(path.name) for path in Path("pids").iterdir()]
