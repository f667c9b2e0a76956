import os
import re
from pathlib import Path

import pytest

from cardcli.match import estimate
from cardcli.match.from_file import from_file
from cardcli.match.run import Run
from cardcli.match.trial import TrialGame
from cardcli.settings.node import Node
from tests.support import cardcli, match_file, rows, write
from tests.support.course import KEEN, course, hand_in
from tests.support.simulation import outcome

MARKS = [{"against": "greedy", "from": -2, "to": 2, "points": 100}]
SLEEPS = "import time\nchoose = lambda view, rng: time.sleep({}) or view.moves[0]"


def dry_run(file, *options):
    return " ".join(cardcli("match", file, "--dry-run", *options).stderr.split())


def test_a_dry_run_writes_nothing_and_shows_no_faults_or_prints():
    hand_in(ada="def choose(view, rng):\n    print('my own words')\n    return 1 / 0")
    file = course(games=4)
    before = set(Path().rglob("*"))
    said = dry_run(file, "--record", "r.jsonl", "--logs", "logs")
    assert "The run will take about" in said
    assert "too few or too alike" in said
    assert not re.search("my own words|ZeroDivision", said)
    assert {path for path in Path().rglob("*") if "__pycache__" not in path.parts} <= before


def test_a_croupier_is_not_taken_for_a_hand_in():
    marks = [{"against": "random", "from": -9, "to": 2, "points": 100}]
    keys = {"game": "schtoss", "seats": 3, "games": 6, "sandbox": False}
    file = match_file(["flat"], against=["random"], marks=marks, **keys)
    assert "points wide" in dry_run(file, "--seed", 1)


def test_nothing_is_played_when_a_person_has_a_seat():
    write("bot.py", "choose = lambda view, rng: open('played', 'w') and view.moves[0]")
    assert dry_run(match_file(["human", "bot.py", "random"])).endswith("Nothing was played.")
    assert not os.path.exists("played")


@pytest.mark.slow
@pytest.mark.parametrize("seats", [2, 4])
def test_the_width_is_near_that_of_the_real_interval(seats):
    file = match_file(
        ["medium"], against=["greedy"], marks=MARKS, games=400, seats=seats, sandbox=False
    )
    width = float(re.search(r"about (\S+) points wide", dry_run(file))[1])
    (row,) = rows("match", file, "--show", "grades")
    assert 0.7 < width / (row["grade_high"] - row["grade_low"]) < 1.4


def trial(name, *seconds, fault=None):
    game = outcome(1, [name, "greedy"], [0, 3], (fault, None))
    return [TrialGame(game, each, False) for each in seconds]


@pytest.mark.parametrize(("max_faults", "played"), [(None, 100), (5, 5), ("25%", 6), ("100%", 100)])
def test_the_time_leaves_out_starting_and_the_games_after_retiring(max_faults, played):
    keys = {"max_faults": max_faults} if max_faults else {}
    file = match_file(["easy", "medium"], against=["greedy"], games=100, **keys)
    match, _ = from_file(str(file), {})
    trials = {0: trial("easy", 9, 1, 3), 1: trial("medium", 5, fault="timeout")}
    whole = estimate._seconds_of_play(match, trials, [100, 100], 0.1)
    assert whole == pytest.approx(200 + 5 * played + 0.1 * (100 - played))
    assert estimate._seconds_of_play(match, {0: trials[0]}, [100, 50], 0) == 300
    resumed = estimate._seconds_of_play(match, trials, [0, 90], 0)
    assert resumed == pytest.approx(5 * max(played - 10, 0))


def test_every_entry_of_a_large_league_is_tried_at_few_tables():
    match, _ = from_file(str(match_file(["random"] * 80, seed=1)), {})
    tables = estimate._tables_to_try(match)
    assert len(tables) < 80
    assert len({name for table in tables for name in estimate._entries_at(match, table)}) == 80


def test_games_that_are_resumed_or_reused_are_not_counted():
    def left(**options):
        given = {key: Node.of(value, key) for key, value in options.items()}
        with Run(*from_file(str(file), given)) as run:
            return estimate._games_left(run)

    hand_in(ada=KEEN, cy=KEEN)
    file = course(games=4, against=["greedy"], marks=MARKS)
    cardcli("match", file, "--record", "r.jsonl")
    write("r.jsonl", "".join(Path("r.jsonl").read_text().splitlines(keepends=True)[:4]))
    assert left(record="r.jsonl", resume=True) == ([2, 3], 0)
    hand_in(ben=KEEN)
    assert left(reuse="r.jsonl") == ([2, 4, 3], 3)


@pytest.mark.slow
def test_a_slow_bot_is_timed_without_playing_a_whole_game():
    write("bot.py", SLEEPS.format("print(file=open('moves', 'a')) or 0.6"))
    said = dry_run(match_file(["bot.py", "greedy"], games=100, move_time="off"), "--jobs", 1)
    assert int(re.search(r"about (\d+) minutes", said)[1]) >= 24
    assert len(Path("moves").read_text()) < 24


def test_a_bot_that_hangs_with_no_limit_is_named(monkeypatch):
    monkeypatch.setattr(estimate, "_TRIAL_TIME", 0.3)
    monkeypatch.setattr(estimate, "_GRACE", 0)
    write("bot.py", SLEEPS.format(999))
    with Run(*from_file(str(match_file(["bot.py"], move_time="off")), {})) as run:
        (said,) = estimate.estimate(run)
    assert said.startswith("A trial of bot did not end in time.")
