import os
import re
import subprocess

import pytest

from tests.support import PATIENCE, cardcli, match_file, rows, started, write
from tests.support.faults import bad_strategy
from tests.support.matches import match_output


def test_a_missing_file_says_how_to_get_one():
    assert "cardcli new" in cardcli("match", "matches/league.yaml", code=2).stderr


def test_an_option_overrides_the_file_and_stdin_is_a_file():
    match_file(["greedy", "random"], seed=7, rules={"scoring_suit": "clubs", "must_capture": True})
    expected = rows("match", "match.yaml")
    other = "game: koltsina\nseed: 8\nrules: {must_capture: true}\nplayers: [greedy, random]"
    words = ["--seed", 7, "--games", 4, "--rule", "scoring_suit=clubs"]
    assert rows("match", "-", *words, stdin=other) == expected


def test_a_dry_run_prints_no_results_and_an_incomplete_deal_is_warned_of():
    done = cardcli("match", match_file(["greedy", "random", "random"], games=5), "--dry-run")
    assert done.stdout == ""
    assert "15 games" in done.stderr
    assert "incomplete" in done.stderr


def test_strict_stops_at_the_first_fault():
    done = cardcli(
        "match", match_file(["greedy", bad_strategy("1 / 0")], games=50), "--strict", code=1
    )
    assert [line.split()[0] for line in done.stdout.splitlines()] == ["game", "1", "2"]


def test_a_closed_pipe_ends_the_run_at_once_and_silently():
    with started("match", match_file(["greedy", "random"], games=10**8), "--quiet") as run:
        assert run.stdout.readline().split()[:2] == ["game", "deal"]
        run.stdout.close()
        assert (run.wait(PATIENCE), run.stderr.read()) == (141, "")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_stdout_is_a_failed_run():
    with open("/dev/full", "w") as full:
        run = started(
            "match", match_file(["greedy", "random"]), stdout=full, stderr=subprocess.PIPE
        )
    assert "No space left" in run.communicate()[1]
    assert run.returncode == 1


def test_a_bank_that_shuts_out_the_later_seats_is_told():
    write(
        "big.py",
        "choose = lambda view, rng: 'cut 5' if view.phase == 'cut' else f'7 {view.max_stake}'",
    )
    keys = {"game": "schtoss", "seats": 3, "rules": {"bank": 1000, "rounds": 1}}
    assert "schedule: shuffle" in cardcli("match", match_file(["big.py"] * 2, **keys)).stderr
    match_file(["big.py"] * 2, schedule="shuffle", **keys)
    assert "Warning" not in cardcli("match", "match.yaml").stderr


def test_a_made_seed_repeats_the_run():
    write("match.yaml", "game: koltsina\nplayers: [random, random]\n")
    done = cardcli("match", "match.yaml")
    assert match_output("--seed", re.search(r"--seed (\w+)", done.stderr)[1]) == done.stdout
