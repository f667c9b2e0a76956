import json
import re
import shutil
from datetime import date, timedelta
from pathlib import Path

import pytest

from cardcli import run_match
from tests.support import SAMPLES, cardcli, in_terminal, rows
from tests.support.records import keep_as_own
from tests.support.terminal import EASY, play_on, sitting, typed, worst_first


def practice(*lines, count=99):
    return " ".join(cardcli("practice", "--count", count, stdin="".join(lines)).stderr.split())


def let_a_day_pass():
    def day_before(day):
        return str(date.fromisoformat(day[0]) - timedelta(1))

    kept = Path("home/practice.jsonl")
    kept.write_text(re.sub(r"\d{4}-\d\d-\d\d", day_before, kept.read_text()))


def test_practice_sets_the_worst_first_and_on_another_day_the_missed_first():
    keep_as_own("random", "greedy", 1)
    worst, second, third, *rest = worst_first(rows("review"))
    said = practice(
        typed(worst["advice"]), typed(second["played"]), "hint\n", typed(third["advice"]), "skip\n"
    )
    assert second["reason"] in said and "You got 1 of 3 right" in said
    assert f"Position 1 of {len(rest)}." in practice()
    let_a_day_pass()
    said = practice(*(typed(each["advice"]) for each in (second, third, worst)))
    assert f"Position 1 of {len(rest) + 3}." in said and "3 of 3 right" in said
    let_a_day_pass()
    assert f"Position 1 of {len(rest) + 2}." in practice()


def test_there_is_no_score_without_an_answer():
    keep_as_own("random", "greedy", 1)
    said = practice("skip\n", "quit\n")
    assert "Position 2 of" in said and "You got" not in said


@pytest.mark.slow
@pytest.mark.parametrize("slip", ["played", "hint"])
def test_a_miss_or_a_hint_starts_the_two_days_again(slip):
    keep_as_own("random", "greedy", 1)
    worst, *rest = worst_first(rows("review"))
    right = typed(worst["advice"])
    wrong = "hint\nquit\n" if slip == "hint" else typed(worst["played"])
    for answer in right, wrong, right, right:
        assert f"Position 1 of {len(rest) + 1}." in practice(answer)
        let_a_day_pass()
    assert f"Position 1 of {len(rest)}." in practice()


@pytest.mark.slow
def test_a_position_that_took_a_hint_in_a_game_comes_up_on_a_later_day():
    with sitting("play", *EASY) as screen:
        play_on(screen, moves=2)
        screen.sendline("hint")
        play_on(screen)
    mistakes = len(worst_first(rows("review")))
    assert practice("skip\n" * 99).count("Position ") == mistakes
    let_a_day_pass()
    said = practice(typed("JD"))  # The hand is JD JC, so the game had no mistake there.
    assert f"Position 1 of {mistakes + 1}." in said and "Right. Position 2" in said


def test_damage_costs_only_its_own_positions():
    keep_as_own("random", "greedy", 2)
    before = rows("stats", "--show", "games")
    summaries = Path("home/summaries.jsonl")
    summaries.write_text(
        re.sub(r'"chance_lost": [\d.]+', '"chance_lost": "x"', summaries.read_text())
    )
    assert rows("stats", "--show", "games") == before
    first = min(Path("home/games").iterdir())
    first.write_text(first.read_text().replace('"moves"', '"mives"'))
    said = cardcli("practice", "--count", 99, stdin="skip\n" * 99).stderr
    assert f"{first.name} cannot be read" in said and "Your move" in said


def test_practice_takes_a_players_mistakes_from_a_record():
    assert "nothing to practise" in cardcli("practice").stderr
    match = {"game": "koltsina", "players": ["random", "greedy"], "games": 1, "seed": 1}
    list(run_match(match, jobs=1, record="r.jsonl"))
    count = sum(bool(row["kind"]) for row in rows("review", "r.jsonl", "--player", "random"))
    assert (
        f"Position 1 of {count}."
        in cardcli("practice", "r.jsonl", "--player", "random", "--count", 99).stderr
    )
    assert (
        "did you mean `random`"
        in cardcli("practice", "r.jsonl", "--player", "randon", code=2).stderr
    )


def test_the_stored_files_of_version_1_open():
    shutil.copytree(SAMPLES / "home-v1", "home")
    summaries = Path("home/summaries.jsonl").read_text()
    said = cardcli("practice", "--count", 99).stderr
    mistakes = json.loads(summaries.splitlines()[-1])["mistakes"]
    assert f"Position 1 of {len(mistakes)}." in said  # One was right, but only once.
    assert Path("home/summaries.jsonl").read_text() == summaries
    with in_terminal() as screen:
        screen.expect(r"like\? \[four\]")
